package dev.jshmem.global;

import java.math.BigInteger;

/**
 * Divides by a fixed number with one multiplication, since a 64-bit division can take longer than a whole get. The
 * method is Granlund and Montgomery's, and is exact for every dividend from 0 to {@link Long#MAX_VALUE}.
 *
 * @param multiplier 2^(63 + shift) / divisor, rounded up and unsigned
 * @param shift the divisor's binary logarithm, rounded up
 */
record Divisor(long multiplier, int shift) {
    /** Stands for any divisor that is greater than {@link Long#MAX_VALUE}. */
    static final Divisor BEYOND_RANGE = new Divisor(0, 0);

    static Divisor of(long divisor) {
        int shift = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1);
        BigInteger roundedUp = BigInteger.ONE.shiftLeft(63 + shift).add(BigInteger.valueOf(divisor - 1));
        return new Divisor(roundedUp.divide(BigInteger.valueOf(divisor)).longValue(), shift);
    }

    long divide(long dividend) {
        return Math.unsignedMultiplyHigh(multiplier, dividend << 1) >>> shift;
    }
}
