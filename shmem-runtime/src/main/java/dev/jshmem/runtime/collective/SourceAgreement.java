package dev.jshmem.runtime.collective;

import dev.jshmem.Reduction;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;

/**
 * The first meeting of a large reduction or scan. Those read the other members' sources, at the place of their own. But
 * each member may pass a source anywhere, so the meeting also finds out whether all lie at one place of one array.
 */
final class SourceAgreement {
    /** Stands for a source that the other members cannot read. It is no place's code. */
    private static final long UNREADABLE = -1;

    private static final long PLACE_MASK = -1L >>> Byte.SIZE;

    private final CheckedBarrier barrier;
    private final Accumulator words;
    private final long word;

    SourceAgreement(TeamChannel team, CheckedBarrier barrier, Accumulator words) {
        this.barrier = barrier;
        this.words = words;
        word = team.own + team.layout.sourceCode();
    }

    /**
     * A Berger code: the place, and the number of its zero bits. No code has all the one bits of another. So the OR of
     * several codes equals one of them only if they are all the same.
     */
    static long code(long place) {
        long bits = place & PLACE_MASK;
        return bits << Byte.SIZE | Long.bitCount(~bits);
    }

    /**
     * Meets, and returns an operand that holds every member's source at one place. That is the source, or else the
     * destination, to which each member has then copied its source.
     */
    Operand meet(Operand destination, Operand source, long bytes) {
        long own = source.isMappable() ? code(source.place()) : UNREADABLE;
        Memory.setLong(word, own);
        words.load(word, Long.BYTES);
        barrier.meet(words, Reduction.OR);
        words.store(word);
        if (own != UNREADABLE && Memory.getLong(word) == own) {
            return source;
        }
        if (source.bufferOffset() != destination.bufferOffset()) {
            Memory.copy(source.bufferOffset(), destination.bufferOffset(), bytes);
        }
        barrier.meet();
        return destination;
    }
}
