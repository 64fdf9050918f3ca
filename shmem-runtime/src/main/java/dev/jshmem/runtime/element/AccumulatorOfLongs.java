package dev.jshmem.runtime.element;

import dev.jshmem.Reduction;
import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;
import java.lang.foreign.ValueLayout;

/** The reduction loops of one element type. Each has its own method, so that each is compiled for what it does. */
@SuppressWarnings({"cast", "lossy-conversions"}) // the narrow types need the casts
final class AccumulatorOfLongs implements Accumulator {
    private static final int WIDTH = (int) ValueLayout.JAVA_LONG.byteSize();

    /** Up to this many elements, a loop is quicker than a bulk copy's checks. */
    private static final int FEW = 4;

    /** The JIT does not vectorize a loop that it has seen run this briefly, so such runs stay out of the real loops. */
    private static final int SHORT_RUN = 32;

    /** The JIT reads a float from native memory as an int, and does not vectorize the conversion. */
    private static final boolean COPIES_OPERANDS = ElementType.LONG.isFloating();

    private @Typed long[] elements = new @Typed long[FEW];
    private @Typed long[] operands = new @Typed long[0];
    private int count;

    @Override
    public int bytes() {
        return count * WIDTH;
    }

    @Override
    public void load(long address, int bytes) {
        count = bytes / WIDTH;
        if (count <= FEW) {
            for (int i = 0; i < count; i++) {
                elements[i] = at(address, i);
            }
            return;
        }
        makeRoom();
        Buffers.write(address, elements, 0, bytes);
    }

    @Override
    public void store(long address) {
        if (count <= FEW) {
            for (int i = 0; i < count; i++) {
                Memory.set(WIDTH, address + (long) i * WIDTH, Bits.of(elements[i]));
            }
        } else {
            Buffers.read(elements, 0, address, bytes());
        }
    }

    @Override
    public void loadArray(Object array, long offset, int bytes) {
        count = bytes / WIDTH;
        makeRoom();
        System.arraycopy((@Typed long[]) array, (int) (offset / WIDTH), elements, 0, count);
    }

    @Override
    public void storeArray(Object array, long offset) {
        System.arraycopy(elements, 0, (@Typed long[]) array, (int) (offset / WIDTH), count);
    }

    private void makeRoom() {
        if (count > elements.length) {
            elements = new @Typed long[Math.min(2 * count, MAX_BYTES / WIDTH)];
        }
    }

    @Override
    public void fold(Reduction op, long address) {
        if (count > SHORT_RUN || op == Reduction.COMPLEX_PROD) {
            foldRun(op, address);
            return;
        }
        for (int i = 0; i < count; i++) {
            elements[i] = combine(op, elements[i], at(address, i));
        }
    }

    private static @Typed long combine(Reduction op, @Typed long a, @Typed long b) {
        return (@Typed long)
                switch (op) {
                    case SUM, COMPLEX_SUM -> a + b;
                    case PROD -> a * b;
                    case MIN -> Math.min(a, b);
                    case MAX -> Math.max(a, b);
                    // Only for: Bytes Shorts Ints Longs
                    case AND -> a & b;
                    case OR -> a | b;
                    case XOR -> a ^ b;
                    case UNSIGNED_MIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
                    case UNSIGNED_MAX -> Long.compareUnsigned(a, b) > 0 ? a : b;
                    // End of only.
                    default -> throw new IllegalArgumentException(op.name());
                };
    }

    private void foldRun(Reduction op, long address) {
        if (COPIES_OPERANDS) {
            operands = operands.length < count ? new @Typed long[elements.length] : operands;
            Buffers.write(address, operands, 0, bytes());
        }
        switch (op) {
            case SUM, COMPLEX_SUM -> sum(elements, address, count);
            case PROD -> product(elements, address, count);
            case COMPLEX_PROD -> complexProduct(elements, address, count);
            case MIN -> min(elements, address, count);
            case MAX -> max(elements, address, count);
            // Only for: Bytes Shorts Ints Longs
            case AND -> and(elements, address, count);
            case OR -> or(elements, address, count);
            case XOR -> xor(elements, address, count);
            case UNSIGNED_MIN -> unsignedMin(elements, address, count);
            case UNSIGNED_MAX -> unsignedMax(elements, address, count);
            // End of only.
            default -> throw new IllegalArgumentException(op.name());
        }
    }

    @Override
    public void unifyNaNs() {
        if (ElementType.LONG.isFloating()) {
            for (int i = 0; i < count; i++) {
                if (Double.isNaN((double) elements[i])) {
                    elements[i] = (@Typed long) Double.NaN;
                }
            }
        }
    }

    private static @Typed long at(long address, int index) {
        return Memory.ALL.get(Layouts.LONG, address + (long) index * WIDTH);
    }

    private @Typed long operand(long address, int index) {
        return COPIES_OPERANDS ? operands[index] : at(address, index);
    }

    private void sum(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] += operand(address, i);
        }
    }

    private void product(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] *= operand(address, i);
        }
    }

    private void complexProduct(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i += 2) {
            @Typed long real = into[i];
            @Typed long imaginary = into[i + 1];
            into[i] = (@Typed long) (real * operand(address, i) - imaginary * operand(address, i + 1));
            into[i + 1] = (@Typed long) (real * operand(address, i + 1) + imaginary * operand(address, i));
        }
    }

    private void min(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = (@Typed long) Math.min(into[i], operand(address, i));
        }
    }

    private void max(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = (@Typed long) Math.max(into[i], operand(address, i));
        }
    }

    // Only for: Bytes Shorts Ints Longs

    /** Flipping the sign bit turns unsigned order into signed order. */
    private static final @Typed long SIGN = (@Typed long) (1L << (Byte.SIZE * WIDTH - 1));

    private void and(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] &= operand(address, i);
        }
    }

    private void or(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] |= operand(address, i);
        }
    }

    private void xor(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] ^= operand(address, i);
        }
    }

    private void unsignedMin(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = (@Typed long) (Math.min(into[i] ^ SIGN, operand(address, i) ^ SIGN) ^ SIGN);
        }
    }

    private void unsignedMax(@Typed long[] into, long address, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = (@Typed long) (Math.max(into[i] ^ SIGN, operand(address, i) ^ SIGN) ^ SIGN);
        }
    }

    // End of only.
}
