package dev.jshmem.runtime.collective;

import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.spml.progress.Condition;

/**
 * Keeps an allocation from being freed under a pending collective of another team, which would then write into memory
 * that has been given out again. That free is the program's mistake, which the checker reports.
 */
public final class PendingUses implements Condition {
    private final SymmetricAllocation allocation;

    private PendingUses(SymmetricAllocation allocation) {
        this.allocation = allocation;
    }

    /** Returns when no pending collective uses it. */
    public static void awaitNone(SymmetricAllocation allocation) {
        if (allocation.pendingUses.get() > 0) {
            allocation.members.pe.spml.waiter().await(new PendingUses(allocation), 0, 0);
        }
    }

    /** Counts a call's arguments in, with 1, or out, with -1. */
    static void add(NonblockingCall call, int change) {
        if (call.arguments() instanceof NonblockingCall.SymmetricArguments arrays) {
            arrays.destination().allocation().pendingUses.addAndGet(change);
            arrays.source().allocation().pendingUses.addAndGet(change);
        }
    }

    @Override
    public boolean isMet(long unused, long alsoUnused) {
        return allocation.pendingUses.get() == 0;
    }

    @Override
    public String describeWait(long unused, long alsoUnused) {
        return "a pending collective that uses " + allocation.called("the array") + " which is being freed";
    }
}
