package dev.jshmem.runtime.collective;

import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;

/**
 * The layout of the block of control memory that each member has for a team. All members work out the same one.
 *
 * <pre>
 * +0    meetings entered, plus one; the owner writes it when it closes the team or finalizes, and negates
 *       it while it still has arrays or locks of the team
 * +8    on member 0: how many members have closed with such memory, and in the upper half how many have left
 * +16   1 once all have left; the last to leave writes it
 * +64   the signature of the call in progress; the owner writes it
 * +128  on a group's leader: arrivals at the central counter
 * +256  counters that peers add to, one for each {@link TeamChannel} signal
 * +768  slots of the {@link CheckedBarrier}: the group's result, two for each step, one for each member of the group
 *       a line for each round, which this member shares with that round's partner
 *       the owner's word for the {@link SourceAgreement}, and its own words in a gather
 *       the stage, through which memory passes that peers cannot reach
 *       scratch space that only the owner uses
 * </pre>
 */
public final class BlockLayout {
    static final int ENTERED = 0;
    static final int CLOSERS = 8;
    static final int RELEASED = 16;
    static final int SIGNATURE = 64;
    static final int ARRIVALS = 128;
    static final int COUNTERS = 256;
    static final int RESULT_SLOT = 768;

    static final int SLOT_HEADER_BYTES = 32;
    static final int OWN_WORDS_BYTES = 1024;
    static final int SCRATCH_BYTES = 256 << 10;

    /** Among PEs that map each other, more than this is quicker to read in place than to send. */
    private static final int MAPPED_SLOT_BYTES = 256;

    private static final int SLOTS_BUDGET_BYTES = 80 << 10;
    private static final int MIN_STAGE_BYTES = 128 << 10;
    private static final int MEMBER_STAGE_BYTES = 32;
    private static final int LINE_PAIR = 128;

    /** The levels of the tree by which a group's members reach their leader. */
    final int fanInLevels;
    /** The rounds of recursive doubling: among the members of a single group, or else among the leaders. */
    final int rounds;

    final int slotBytes;
    final int stageBytes;
    private final int largestGroup;

    public BlockLayout(HostGroups groups) {
        int size = groups.groupOf.length;
        largestGroup = groups.largest;
        fanInLevels = groups.isSingle() ? 0 : Integer.SIZE - Integer.numberOfLeadingZeros(groups.largest - 1);
        rounds = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(groups.isSingle() ? size : groups.leaders.length);
        slotBytes = groups.isSingle()
                ? MAPPED_SLOT_BYTES
                : Math.min(Accumulator.MAX_BYTES + LINE_PAIR, SLOTS_BUDGET_BYTES / (2 * steps()) & -LINE_PAIR);
        stageBytes = (int) Memory.alignUp(Math.max(MIN_STAGE_BYTES, (long) size * MEMBER_STAGE_BYTES), LINE_PAIR);
    }

    public long blockBytes() {
        return scratch() + SCRATCH_BYTES;
    }

    /** The most data that travels inside a meeting's own messages. */
    int eagerBytes() {
        return Math.min(Accumulator.MAX_BYTES, slotBytes - SLOT_HEADER_BYTES);
    }

    /** The levels of the fan-in, one for the members beyond a power of two, the rounds, and the release. */
    int steps() {
        return fanInLevels + 1 + rounds + 1;
    }

    /** The first of a step's two slots, which meetings use in turn. */
    long stepSlot(int step) {
        return RESULT_SLOT + (1 + 2L * step) * slotBytes;
    }

    long arrivalSlot(int member) {
        return stepSlot(steps()) + (long) member * slotBytes;
    }

    long pairLine(int round) {
        return arrivalSlot(largestGroup) + (long) round * LINE_PAIR;
    }

    long sourceCode() {
        return pairLine(rounds);
    }

    long ownWords() {
        return sourceCode() + LINE_PAIR;
    }

    long stage() {
        return ownWords() + OWN_WORDS_BYTES;
    }

    public long scratch() {
        return stage() + stageBytes;
    }
}
