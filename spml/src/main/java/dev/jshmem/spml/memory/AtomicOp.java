package dev.jshmem.spml.memory;

import static dev.jshmem.linux.Memory.ALL;
import static dev.jshmem.linux.Memory.INT;
import static dev.jshmem.linux.Memory.LONG;

import dev.jshmem.Protection;
import dev.jshmem.linux.Memory;
import java.lang.invoke.VarHandle;

/**
 * The indivisible operations on one aligned element. The target host's CPU does every one, directly or for a message,
 * so they exclude each other whatever the route.
 *
 * <p>Each constant has its own body, which the JIT inlines where the constant is known. A shared caller may inline a body
 * before it has a profile, and C2 then never inlines an ordinary call in it (JDK-8325681). So the atomics, whose width is
 * 4 or 8, use the handles themselves.
 */
public enum AtomicOp {
    /** A single-element get. */
    LOAD {
        @Override
        public long apply(int width, long address, long operand, long expected) {
            return Memory.getAcquire(width, address);
        }
    },
    /** A single-element put. It returns nothing of use. */
    STORE {
        @Override
        public long apply(int width, long address, long operand, long expected) {
            Memory.setRelease(width, address, operand);
            return 0;
        }
    },
    /** An atomic fetch: a load that needs an atomic's protection, and that a fence orders. */
    FETCH {
        @Override
        public long apply(int width, long address, long operand, long expected) {
            // A fence only orders stores, and even x86 lets a load pass an earlier store. Paying for the full fence
            // here keeps it out of the far commoner put, fence, put.
            VarHandle.fullFence();
            return width == 8 ? (long) LONG.getAcquire(ALL, address) : (int) INT.getAcquire(ALL, address);
        }
    },
    /** An atomic set or a signal: a store that needs an atomic's protection. */
    SET {
        @Override
        public long apply(int width, long address, long operand, long expected) {
            if (width == 8) {
                LONG.setRelease(ALL, address, operand);
            } else {
                INT.setRelease(ALL, address, (int) operand);
            }
            return 0;
        }
    },
    SWAP {
        @Override
        public long apply(int width, long address, long operand, long expected) {
            return width == 8
                    ? (long) LONG.getAndSet(ALL, address, operand)
                    : (int) INT.getAndSet(ALL, address, (int) operand);
        }
    },
    COMPARE_SWAP {
        @Override
        public long apply(int width, long address, long operand, long expected) {
            return width == 8
                    ? (long) LONG.compareAndExchange(ALL, address, expected, operand)
                    : (int) INT.compareAndExchange(ALL, address, (int) expected, (int) operand);
        }
    },
    ADD {
        @Override
        public long apply(int width, long address, long operand, long expected) {
            return width == 8
                    ? (long) LONG.getAndAdd(ALL, address, operand)
                    : (int) INT.getAndAdd(ALL, address, (int) operand);
        }
    },
    FLOAT_ADD {
        @Override
        long combine(int width, long old, long operand) {
            return width == Double.BYTES
                    ? Double.doubleToRawLongBits(Double.longBitsToDouble(old) + Double.longBitsToDouble(operand))
                    : Float.floatToRawIntBits(Float.intBitsToFloat((int) old) + Float.intBitsToFloat((int) operand));
        }
    },
    AND {
        @Override
        long combine(int width, long old, long operand) {
            return old & operand;
        }
    },
    OR {
        @Override
        long combine(int width, long old, long operand) {
            return old | operand;
        }
    },
    XOR {
        @Override
        long combine(int width, long old, long operand) {
            return old ^ operand;
        }
    },
    MIN {
        @Override
        long combine(int width, long old, long operand) {
            return Math.min(old, operand);
        }
    },
    MAX {
        @Override
        long combine(int width, long old, long operand) {
            return Math.max(old, operand);
        }
    },
    FLOAT_MIN {
        @Override
        long combine(int width, long old, long operand) {
            return width == Double.BYTES
                    ? Double.doubleToRawLongBits(
                            Math.min(Double.longBitsToDouble(old), Double.longBitsToDouble(operand)))
                    : Float.floatToRawIntBits(
                            Math.min(Float.intBitsToFloat((int) old), Float.intBitsToFloat((int) operand)));
        }
    },
    FLOAT_MAX {
        @Override
        long combine(int width, long old, long operand) {
            return width == Double.BYTES
                    ? Double.doubleToRawLongBits(
                            Math.max(Double.longBitsToDouble(old), Double.longBitsToDouble(operand)))
                    : Float.floatToRawIntBits(
                            Math.max(Float.intBitsToFloat((int) old), Float.intBitsToFloat((int) operand)));
        }
    };

    /** Does the operation and returns the old bits. {@code expected} matters to {@link #COMPARE_SWAP} alone. */
    public long apply(int width, long address, long operand, long expected) {
        long old = width == 8 ? (long) LONG.getAcquire(ALL, address) : (int) INT.getAcquire(ALL, address);
        while (true) {
            long value = combine(width, old, operand);
            long seen = width == 8
                    ? (long) LONG.compareAndExchange(ALL, address, old, value)
                    : (int) INT.compareAndExchange(ALL, address, (int) old, (int) value);
            if (seen == old) {
                return old;
            }
            old = seen;
        }
    }

    long combine(int width, long old, long operand) {
        return operand;
    }

    boolean readsAndWrites() {
        return this != LOAD && this != STORE && this != FETCH && this != SET;
    }

    /** The least that a region must allow. */
    public Protection access() {
        return this == LOAD ? Protection.READ : this == STORE ? Protection.WRITE : Protection.READ_WRITE;
    }
}
