package dev.jshmem.runtime.element;

import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import java.util.Locale;

/** The six element types, and what comparisons and operators mean for their {@link Bits}. */
public enum ElementType {
    BYTE(1),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    private final int width;

    ElementType(int width) {
        this.width = width;
    }

    public int width() {
        return width;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Such as "3 longs". */
    public String count(long count) {
        return count + " " + name().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
    }

    public boolean supports(Cmp cmp) {
        return !isFloating() || !isUnsigned(cmp);
    }

    public boolean supports(Reduction op) {
        return switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case AND, OR, XOR, UNSIGNED_MIN, UNSIGNED_MAX -> !isFloating();
            case COMPLEX_SUM, COMPLEX_PROD -> isFloating();
        };
    }

    /** Whether {@code seen cmp value} holds. Sign extension keeps the unsigned order too. */
    public boolean holds(Cmp cmp, long seen, long value) {
        int order;
        if (isFloating()) {
            double left = toDouble(seen);
            double right = toDouble(value);
            if (Double.isNaN(left) || Double.isNaN(right)) {
                return cmp == Cmp.NE;
            }
            order = left < right ? -1 : left > right ? 1 : 0;
        } else {
            order = isUnsigned(cmp) ? Long.compareUnsigned(seen, value) : Long.compare(seen, value);
        }
        return switch (cmp) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case GT, UNSIGNED_GT -> order > 0;
            case GE, UNSIGNED_GE -> order >= 0;
            case LT, UNSIGNED_LT -> order < 0;
            case LE, UNSIGNED_LE -> order <= 0;
        };
    }

    /** The bits of element {@code index} of an operator's identity. */
    public long identity(Reduction op, long index) {
        long greatest = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * width);
        return switch (op) {
            case SUM, COMPLEX_SUM, OR, XOR, UNSIGNED_MAX -> 0;
            case AND, UNSIGNED_MIN -> -1;
            case PROD -> isFloating() ? fromDouble(1) : 1;
            case COMPLEX_PROD -> fromDouble(index % 2 == 0 ? 1 : 0);
            case MIN -> isFloating() ? fromDouble(Double.POSITIVE_INFINITY) : greatest;
            case MAX -> isFloating() ? fromDouble(Double.NEGATIVE_INFINITY) : ~greatest;
        };
    }

    private static boolean isUnsigned(Cmp cmp) {
        return cmp == Cmp.UNSIGNED_GT || cmp == Cmp.UNSIGNED_GE || cmp == Cmp.UNSIGNED_LT || cmp == Cmp.UNSIGNED_LE;
    }

    private double toDouble(long bits) {
        return this == FLOAT ? Bits.toFloat(bits) : Bits.toDouble(bits);
    }

    private long fromDouble(double value) {
        return this == FLOAT ? Bits.of((float) value) : Bits.of(value);
    }
}
