package dev.jshmem.global;

import dev.jshmem.SymmetricArray;

/** Copies a global array into one of another distribution. Each member moves one range of indices, piece by piece. */
final class Redistribution {
    private static final int PIECE_BYTES = 1 << 20;

    private Redistribution() {}

    /** Collective. */
    static <A extends SymmetricArray<A>, J> SpreadArray<A, J> copy(SpreadArray<A, J> source, Distribution wanted) {
        String operation = "redistribute";
        Member member = source.member;
        source.checkTeamOpen(operation);
        SpreadArray.checkFits(operation, member, wanted);
        if (wanted.length != source.distribution.length) {
            throw new IllegalArgumentException(member.message(
                    operation,
                    "the distribution " + wanted + " has " + wanted.length + " elements, and the array has "
                            + source.distribution.length + ". Make it with the array's length()."));
        }
        source.enter(operation);
        member.team.barrier();
        SpreadArray<A, J> target = SpreadArray.allocate(operation, source.calls, member, wanted);

        // Where a member's range is its own part, one side of the copy is local.
        Distribution shares =
                source.distribution instanceof ContiguousDistribution ? source.distribution : wanted.contiguousShares();
        long start = shares.start(member.number);
        long count = shares.length(member.number);
        int pieceLength = (int) Math.min(count, PIECE_BYTES / source.calls.width());
        J piece = source.calls.newArray(pieceLength);
        RangeTransfers<A, J> from = new RangeTransfers<>(source);
        RangeTransfers<A, J> to = new RangeTransfers<>(target);
        for (long done = 0; done < count; done += pieceLength) {
            int length = (int) Math.min(pieceLength, count - done);
            from.getInto(start + done, piece, 0, length);
            to.put(start + done, piece, 0, length);
        }
        member.team.barrier();
        return target;
    }
}
