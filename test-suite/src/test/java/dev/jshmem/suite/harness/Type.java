package dev.jshmem.suite.harness;

import dev.jshmem.Reduction;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;

/** The element types. A value travels as the bits of a long, and a run of elements as bytes in native order. */
public enum Type {
    BYTES("Bytes", byte.class, 1),
    SHORTS("Shorts", short.class, 2),
    INTS("Ints", int.class, 4),
    LONGS("Longs", long.class, 8),
    FLOATS("Floats", float.class, 4),
    DOUBLES("Doubles", double.class, 8);

    public final String allocator;
    public final int width;
    private final Class<?> element;

    Type(String plural, Class<?> element, int width) {
        this.allocator = "allocate" + plural;
        this.element = element;
        this.width = width;
    }

    public boolean isFloating() {
        return this == FLOATS || this == DOUBLES;
    }

    public boolean hasAtomics() {
        return width >= 4;
    }

    /** The value as the API takes and returns it. */
    public Object box(long bits) {
        return switch (this) {
            case BYTES -> Byte.valueOf((byte) bits);
            case SHORTS -> Short.valueOf((short) bits);
            case INTS -> Integer.valueOf((int) bits);
            case LONGS -> Long.valueOf(bits);
            case FLOATS -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case DOUBLES -> Double.valueOf(Double.longBitsToDouble(bits));
        };
    }

    public long bits(double number) {
        return switch (this) {
            case FLOATS -> Float.floatToRawIntBits((float) number);
            case DOUBLES -> Double.doubleToRawLongBits(number);
            default -> (long) number;
        };
    }

    public Object value(double number) {
        return box(bits(number));
    }

    public double number(long bits) {
        return ((Number) box(bits)).doubleValue();
    }

    public long get(byte[] bytes, int index) {
        MemorySegment memory = MemorySegment.ofArray(bytes);
        return switch (width) {
            case 1 -> bytes[index];
            case 2 -> memory.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index);
            case 4 -> memory.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index);
            default -> memory.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
        };
    }

    public void set(byte[] bytes, int index, long bits) {
        MemorySegment memory = MemorySegment.ofArray(bytes);
        switch (width) {
            case 1 -> bytes[index] = (byte) bits;
            case 2 -> memory.setAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index, (short) bits);
            case 4 -> memory.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index, (int) bits);
            default -> memory.setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index, bits);
        }
    }

    /** A Java array of this type, of zeros. */
    public Object newArray(int length) {
        return Array.newInstance(element, length);
    }

    /** A Java array of this type that holds the numbers. */
    public Object arrayOf(double... numbers) {
        Object array = newArray(numbers.length);
        for (int i = 0; i < numbers.length; i++) {
            Array.set(array, i, value(numbers[i]));
        }
        return array;
    }

    public static MemorySegment memoryOf(Object array) {
        return switch (array) {
            case byte[] a -> MemorySegment.ofArray(a);
            case short[] a -> MemorySegment.ofArray(a);
            case int[] a -> MemorySegment.ofArray(a);
            case long[] a -> MemorySegment.ofArray(a);
            case float[] a -> MemorySegment.ofArray(a);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }

    public boolean supports(Reduction op) {
        return switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case COMPLEX_SUM, COMPLEX_PROD -> isFloating();
            default -> !isFloating();
        };
    }

    /** Sign extension keeps the unsigned order, so one comparison serves every width. */
    public long combine(Reduction op, long a, long b) {
        return switch (op) {
            case SUM, COMPLEX_SUM -> isFloating() ? bits(number(a) + number(b)) : a + b;
            case PROD -> isFloating() ? bits(number(a) * number(b)) : a * b;
            case MIN -> isFloating() ? bits(Math.min(number(a), number(b))) : Math.min(a, b);
            case MAX -> isFloating() ? bits(Math.max(number(a), number(b))) : Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case UNSIGNED_MIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case UNSIGNED_MAX -> Long.compareUnsigned(a, b) > 0 ? a : b;
            case COMPLEX_PROD -> throw new IllegalArgumentException("a complex product takes pairs");
        };
    }

    public byte[] combine(Reduction op, byte[] a, byte[] b) {
        byte[] result = new byte[a.length];
        for (int i = 0; i < a.length / width; i++) {
            if (op != Reduction.COMPLEX_PROD) {
                set(result, i, combine(op, get(a, i), get(b, i)));
            } else if (i % 2 == 1) {
                double realA = number(get(a, i - 1));
                double realB = number(get(b, i - 1));
                set(result, i - 1, bits(realA * realB - number(get(a, i)) * number(get(b, i))));
                set(result, i, bits(realA * number(get(b, i)) + number(get(a, i)) * realB));
            }
        }
        return result;
    }

    public byte[] identity(Reduction op, int length) {
        long least = -1L << (8 * width - 1);
        byte[] result = new byte[length * width];
        for (int i = 0; i < length; i++) {
            long identity = switch (op) {
                case SUM, COMPLEX_SUM, OR, XOR, UNSIGNED_MAX -> 0;
                case PROD -> bits(1);
                case COMPLEX_PROD -> bits(1 - i % 2);
                case AND, UNSIGNED_MIN -> -1;
                case MIN -> isFloating() ? bits(Double.POSITIVE_INFINITY) : ~least;
                case MAX -> isFloating() ? bits(Double.NEGATIVE_INFINITY) : least;
            };
            set(result, i, identity);
        }
        return result;
    }
}
