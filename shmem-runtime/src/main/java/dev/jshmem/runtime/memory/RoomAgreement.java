package dev.jshmem.runtime.memory;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Reduction;
import dev.jshmem.mca.Sizes;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.element.ElementType;
import dev.jshmem.runtime.memory.OffsetExchange.Outcome;
import dev.jshmem.spml.memory.SymmetricHeap;
import org.jspecify.annotations.Nullable;

/**
 * Gives a block zeroed pages on all members of a team, or on none. Each member finds out what it can do, and the least
 * of those findings decides. Use it inside the team's gate.
 */
final class RoomAgreement {
    private static final int OVER_LIMIT = 0;
    private static final int NO_ADDRESSES = 1;
    private static final int NO_MEMORY = 2;
    private static final int NEEDS_PAGES = 3;
    private static final int COMMITTED = 4;

    // The words that each member contributes to a refusal.
    private static final int FINDING = 0;
    private static final int USED = 1;
    private static final int AVAILABLE = 2;
    private static final int WORDS = 3;

    private final CollectiveGate gate;
    private final SymmetricHeap heap;
    private final HeapAccount account;

    /** Null in the world team. */
    private final @Nullable OffsetExchange offsets;

    RoomAgreement(CollectiveGate gate, SymmetricHeap heap, HeapAccount account) {
        this.gate = gate;
        this.heap = heap;
        this.account = account;
        offsets = heap.isAlikeOnAllPes() ? null : new OffsetExchange(gate.members.me, gate.members.size(), account);
    }

    /**
     * Commits a reserved block beyond its first {@code keptBytes}, and then meets, so that no put comes before the zeros.
     * If any member has no room, all give that part back and throw.
     *
     * @param offset where this member has reserved it, or {@link SymmetricHeap#NO_ROOM}
     * @param countedBytes what it adds to the bytes that count against the limit
     * @return where the members have it, or null if all have it at {@code offset}
     */
    @Nullable
    Outcome commit(Collectives collectives, Call call, long offset, long keptBytes, long bytes, long countedBytes) {
        gate.completeDefaultContext();
        long start = offset + keptBytes;
        long length = bytes - keptBytes;
        boolean counted = account.tryTake(countedBytes);
        int own = counted ? prepare(offset == SymmetricHeap.NO_ROOM, start, length) : OVER_LIMIT;
        if (own == COMMITTED && heap.isAlikeOnAllPes() && !account.isLimited()) {
            collectives.meet(); // all have found the same
            return null;
        }
        // No member takes pages before all have looked, or it would seem to take them from another's share.
        Outcome exchanged = exchange(collectives, offset, own);
        long least = exchanged == null ? least(collectives, own) : exchanged.leastFinding();
        if (least == NEEDS_PAGES) {
            own = own == COMMITTED || heap.commit(start, length) ? COMMITTED : NO_MEMORY;
            least = least(collectives, own);
        }
        if (least != COMMITTED) {
            account.giveBack(counted ? countedBytes : 0);
            if (offset != SymmetricHeap.NO_ROOM) {
                heap.shrink(offset, bytes, keptBytes);
            }
            throw refusal(call, bytes, least, collectives.allGather(own, account.used(), heap.availableBytes()));
        }
        return exchanged;
    }

    /** As {@link #commit}, for what is left of a block that has been shortened. In the world team it is not collective. */
    @Nullable
    Outcome keep(Collectives collectives, long offset) {
        return exchange(collectives, offset, COMMITTED);
    }

    private @Nullable Outcome exchange(Collectives collectives, long offset, int finding) {
        return offsets == null ? null : offsets.exchange(collectives, offset, finding);
    }

    /** Commits at once if that takes no new pages. */
    private int prepare(boolean unreserved, long start, long length) {
        if (unreserved) {
            return NO_ADDRESSES;
        }
        long fresh = heap.freshBytes(start, length);
        if (fresh == 0) {
            heap.commit(start, length);
            return COMMITTED;
        }
        if (!heap.claim(start, length)) {
            return NO_ADDRESSES;
        }
        return heap.availableBytes() < fresh ? NO_MEMORY : NEEDS_PAGES;
    }

    /** All members word it alike, with the figures of the first whose finding has decided. */
    private HeapExhaustedException refusal(Call call, long bytes, long finding, long[] reports) {
        Members members = gate.members;
        int culprit = 0;
        while (reports[culprit * WORDS + FINDING] != finding) {
            culprit++;
        }
        long used = reports[culprit * WORDS + USED];
        boolean sameOnAll = heap.isAlikeOnAllPes();
        long available = Long.MAX_VALUE;
        for (int member = 0; member < members.size(); member++) {
            sameOnAll &= reports[member * WORDS + USED] == used;
            available = Math.min(available, reports[member * WORDS + AVAILABLE]);
        }
        return new HeapExhaustedException(members.pe.mistakes.message(
                call.method(),
                "no room for " + (bytes == Long.MAX_VALUE ? "2^63 bytes or more" : Sizes.format(bytes))
                        + (heap.isAlikeOnAllPes() ? " on every PE: " : " on every member of " + members + ": ")
                        + Sizes.format(used) + " are in use" + (sameOnAll ? "" : " on PE " + members.worldPes[culprit])
                        + ", and " + limitText(finding, available)));
    }

    private String limitText(long finding, long available) {
        if (finding == OVER_LIMIT) {
            return "the parameter symmetric_size, or SHMEM_SYMMETRIC_SIZE, fixes the heap at "
                    + Sizes.format(account.limit)
                    + ". Raise it, or unset it so that the heap grows on demand. SHMEM_INFO=1 shows where it is set.";
        }
        if (finding == NO_ADDRESSES) {
            return "the heap's address space is " + Sizes.format(heap.capacity())
                    + ", which follows from the machine's memory and ulimit -v. Ask for less, or spread the data over more hosts.";
        }
        return "the fullest host has " + Sizes.format(available) + " left for each of its PEs, by its free"
                + " memory and the cgroup's limit. Ask for less, free other arrays, or run fewer PEs per host.";
    }

    private static long least(Collectives collectives, long value) {
        return collectives.combineValue(Call.REDUCE, Reduction.MIN, ElementType.LONG, value, 0);
    }
}
