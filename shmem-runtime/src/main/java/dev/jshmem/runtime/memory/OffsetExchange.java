package dev.jshmem.runtime.memory;

import dev.jshmem.runtime.collective.Collectives;

/** What the members of a team other than the world tell each other of a new block, in one exchange. */
final class OffsetExchange {
    private static final int FINDING_BITS = 8;
    private static final int FINDING_MASK = (1 << FINDING_BITS) - 1;

    /** Each member's. */
    final long[] offsets;

    /** The first member's. */
    final long serial;

    /** The least of the members' findings in the {@link RoomAgreement}. */
    final int leastFinding;

    /** Collective, inside the team's gate. */
    OffsetExchange(Collectives collectives, long ownOffset, long ownSerial, int ownFinding) {
        long[] pairs = collectives.allGather(ownOffset, ownSerial << FINDING_BITS | ownFinding);
        offsets = new long[pairs.length / 2];
        int least = ownFinding;
        for (int member = 0; member < offsets.length; member++) {
            offsets[member] = pairs[2 * member];
            least = Math.min(least, (int) pairs[2 * member + 1] & FINDING_MASK);
        }
        serial = pairs[1] >>> FINDING_BITS;
        leastFinding = least;
    }
}
