package dev.jshmem.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Access to native memory by address. Callers check bounds and lifetime.
 *
 * <p>One constant segment and constant handles let the JIT reduce each method to its instruction. A width is 1, 2, 4
 * or 8 bytes, and narrower values travel sign-extended in a {@code long}. Ordered access needs an aligned address.
 */
public final class Memory {
    /** The whole address space: an offset in it is an address. */
    @SuppressWarnings("restricted")
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** No address has more bits. A mask of these changes none, but proves to the JIT that {@link #ALL} holds it. */
    public static final long ADDRESS_BITS = (1L << 57) - 1;

    /** A copy holds up safepoints, so long ones are cut into pieces of this size. */
    public static final long PIECE_BYTES = 4 << 20;

    // For a caller that cannot rely on the JIT to inline the methods below. They take ALL and an address.
    public static final VarHandle INT = JAVA_INT.varHandle();
    public static final VarHandle LONG = JAVA_LONG.varHandle();

    private static final VarHandle BYTE = JAVA_BYTE.varHandle();
    private static final VarHandle SHORT = JAVA_SHORT.varHandle();

    private static final AtomicInteger FILE_BACKED_RANGES = new AtomicInteger();

    private Memory() {}

    public static long getLong(long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    public static void setLong(long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    public static int getInt(long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    public static void setInt(long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    public static long getLongAcquire(long address) {
        return (long) LONG.getAcquire(ALL, address);
    }

    public static void setLongRelease(long address, long value) {
        LONG.setRelease(ALL, address, value);
    }

    public static long get(int width, long address) {
        return switch (width) {
            case 8 -> getLong(address);
            case 4 -> getInt(address);
            case 2 -> ALL.get(JAVA_SHORT_UNALIGNED, address);
            default -> ALL.get(JAVA_BYTE, address);
        };
    }

    public static void set(int width, long address, long value) {
        switch (width) {
            case 8 -> setLong(address, value);
            case 4 -> setInt(address, (int) value);
            case 2 -> ALL.set(JAVA_SHORT_UNALIGNED, address, (short) value);
            default -> ALL.set(JAVA_BYTE, address, (byte) value);
        }
    }

    public static long getAcquire(int width, long address) {
        return switch (width) {
            case 8 -> getLongAcquire(address);
            case 4 -> (int) INT.getAcquire(ALL, address);
            case 2 -> (short) SHORT.getAcquire(ALL, address);
            default -> (byte) BYTE.getAcquire(ALL, address);
        };
    }

    public static void setRelease(int width, long address, long value) {
        switch (width) {
            case 8 -> setLongRelease(address, value);
            case 4 -> INT.setRelease(ALL, address, (int) value);
            case 2 -> SHORT.setRelease(ALL, address, (short) value);
            default -> BYTE.setRelease(ALL, address, (byte) value);
        }
    }

    // The read-modify-write operations take widths 4 and 8, and are sequentially consistent.

    public static long getAndSet(int width, long address, long value) {
        return width == 8 ? (long) LONG.getAndSet(ALL, address, value) : (int) INT.getAndSet(ALL, address, (int) value);
    }

    public static long getAndAdd(int width, long address, long value) {
        return width == 8 ? (long) LONG.getAndAdd(ALL, address, value) : (int) INT.getAndAdd(ALL, address, (int) value);
    }

    public static long compareAndExchange(int width, long address, long expected, long value) {
        return width == 8
                ? (long) LONG.compareAndExchange(ALL, address, expected, value)
                : (int) INT.compareAndExchange(ALL, address, (int) expected, (int) value);
    }

    /** Copies as {@code memmove} does. */
    public static void copy(long from, long to, long bytes) {
        copy(ALL, from, ALL, to, bytes);
    }

    /** Copies between segments as {@code memmove} does, in pieces. */
    public static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        if (from.isMapped() || to.isMapped()) {
            copyFileBacked(from, fromOffset, to, toOffset, bytes);
        } else if (bytes < Memmove.MIN_BYTES) {
            MemorySegment.copy(from, fromOffset, to, toOffset, bytes);
        } else if (Memmove.suits(bytes)
                && from.isNative()
                && to.isNative()
                && !to.isReadOnly()
                && FILE_BACKED_RANGES.get() == 0) {
            Memmove.copy(from, fromOffset, to, toOffset, bytes);
        } else {
            copyInPieces(from, fromOffset, to, toOffset, bytes);
        }
    }

    /**
     * Copies from or to a mapped file, which may have been cut short. The JVM survives that only in its own code, so
     * the C library is not used.
     *
     * @throws InternalError if a page has no part of the file behind it
     */
    public static void copyFileBacked(
            MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        copyInPieces(from, fromOffset, to, toOffset, bytes);
        throwPendingFault();
    }

    /** Counts the mapped files that are accessed by address. While there is one, no copy uses the C library. */
    public static void addFileBackedRanges(int change) {
        FILE_BACKED_RANGES.addAndGet(change);
    }

    /**
     * After an access to a mapped file: throws the {@link InternalError} of a fault now. Compiled code goes on after a
     * fault, and the JVM throws the error when it next gets control, as on the return from any native method.
     */
    @SuppressWarnings("ReturnValueIgnored")
    public static void throwPendingFault() {
        Thread.holdsLock(ALL);
    }

    private static void copyInPieces(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long bytes) {
        long distance = to.address() + toOffset - from.address() - fromOffset;
        boolean backwards = distance > 0 && distance < bytes;
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            long piece = Math.min(PIECE_BYTES, bytes - done);
            long at = backwards ? bytes - done - piece : done;
            MemorySegment.copy(from, fromOffset + at, to, toOffset + at, piece);
        }
    }

    public static void zero(long address, long bytes) {
        for (long done = 0; done < bytes; done += Zeros.BYTES.length) {
            int piece = (int) Math.min(Zeros.BYTES.length, bytes - done);
            MemorySegment.copy(Zeros.BYTES, 0, ALL, JAVA_BYTE, address + done, piece);
        }
    }

    /** Rounds up to a multiple of a power of two. */
    public static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    /** Copying from these needs no slice object, as {@code fill} would. */
    private static final class Zeros {
        static final byte[] BYTES = new byte[16 << 10];
    }
}
