package dev.jshmem.runtime.access;

import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.spml.Routes;

/**
 * What the PE numbers of an array's operations stand for: whose numbers they are, and which of those PEs the direct path
 * reaches, and where.
 *
 * <p>The direct path adds an offset in this PE's copy to a base. The world's arrays lie at one offset on all PEs, so they
 * share their context's bases, which are those of the heaps. A team's array has its own, each moved by the distance
 * between that member's offset and this PE's. So both take the same instructions.
 */
public final class Targets {
    private static final long[] CLOSED = {};

    public final RuntimeContext context;
    public final Members members;
    /** False if the array is on a context of a team with members that have no copy of it. */
    public final boolean allHaveCopies;

    /** Each member's base, or 0 if it is not mapped. Empty once the context is closed, so one bounds check tests both. */
    public long[] bases;
    /** With a tool, {@link #bases} are all 0. These stand in for them if the tool only counts. */
    public long[] countedBases;

    Targets(RuntimeContext context, Members members, long[] mapped, boolean allHaveCopies) {
        this.context = context;
        this.members = members;
        this.allHaveCopies = allHaveCopies;
        bases = context.access.directBases(mapped);
        countedBases = context.access.countedBases(mapped);
    }

    /** For one allocation, with the numbers of {@code members}. */
    static Targets of(RuntimeContext context, Members members, SymmetricAllocation allocation) {
        Routes routes = members.pe.spml.routes();
        long[] mapped = new long[members.size()];
        for (int member = 0; member < mapped.length; member++) {
            int worldPe = members.worldPes[member];
            if (allocation.members.includes(worldPe)) {
                long distance = allocation.offsetOn(worldPe) - allocation.offset;
                mapped[member] = routes.shortcut(allocation.region, distance, worldPe);
            }
        }
        return new Targets(context, members, mapped, allocation.members.firstOutsider(members) < 0);
    }

    void end() {
        bases = CLOSED;
        countedBases = CLOSED;
    }
}
