package dev.jshmem.runtime.memory;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.element.ElementType;

/**
 * How the members of a team other than the world learn where each has a new block. Use it inside the team's gate.
 *
 * <p>A new block usually lies at the same distance from the team's previous one on all members. One word in a meeting
 * shows that, whatever the team's size. Only otherwise do they gather all offsets.
 *
 * <pre>
 * word:  bits 0-7 the finding, as one set bit   bits 8-35 the distance   bits 36-63 the distance, inverted
 * </pre>
 *
 * <p>The words are combined with OR. So a bit is set in both fields of the distance exactly where two members differ.
 */
final class OffsetExchange {
    private static final int FINDING_BITS = 8;
    private static final int DISTANCE_BITS = 28;
    private static final long DISTANCE_MASK = (1L << DISTANCE_BITS) - 1;
    private static final long UNIT_BYTES = Shmem.DEFAULT_ALIGNMENT;

    /** Both fields of the distance are full, which reads as a difference. */
    private static final long NO_DISTANCE = -1L << FINDING_BITS;

    /** Each member's offset, the first member's serial, and the least finding in the {@link RoomAgreement}. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    record Outcome(long[] offsets, long serial, int leastFinding) {}

    private final int me;
    private final HeapAccount account;
    private Outcome previous;

    OffsetExchange(int me, int size, HeapAccount account) {
        this.me = me;
        this.account = account;
        previous = new Outcome(new long[size], 0, 0);
    }

    /** Collective. */
    Outcome exchange(Collectives collectives, long offset, int finding) {
        long distance = offset - previous.offsets[me];
        long expectedSerial = previous.serial + 1;
        long serial = me == 0 ? account.nextSerial() : expectedSerial;
        long own = (serial == expectedSerial ? encode(distance) : NO_DISTANCE) | 1L << finding;
        long all = collectives.combineValue(Call.REDUCE, Reduction.OR, ElementType.LONG, own, 0);
        long[] offsets = new long[previous.offsets.length];
        if (isOneDistance(all)) {
            for (int member = 0; member < offsets.length; member++) {
                offsets[member] = previous.offsets[member] + distance;
            }
        } else {
            long[] pairs = collectives.allGather(offset, serial);
            for (int member = 0; member < offsets.length; member++) {
                offsets[member] = pairs[2 * member];
            }
            serial = pairs[1];
        }
        previous = new Outcome(offsets, serial, Long.numberOfTrailingZeros(all));
        return previous;
    }

    /** A member's word, without its finding. */
    static long encode(long distanceBytes) {
        long units = distanceBytes / UNIT_BYTES + (1L << (DISTANCE_BITS - 1));
        return distanceBytes % UNIT_BYTES != 0 || units < 0 || units > DISTANCE_MASK
                ? NO_DISTANCE
                : (~units << DISTANCE_BITS | units) << FINDING_BITS;
    }

    /** Whether all members' words, of which this is the OR, hold the same distance. */
    static boolean isOneDistance(long combined) {
        return ((combined >>> FINDING_BITS) & (combined >>> (FINDING_BITS + DISTANCE_BITS))) == 0;
    }
}
