package dev.jshmem.tools.check.threads;

import dev.jshmem.tools.check.log.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An index of the JVM's clocks, with its current tick. There is a fixed number, which strands take over in turn. */
public final class Sequence {
    /** How many strands are told apart at one time. */
    public static final int LIMIT = 256;

    private static final List<Sequence> ALL = new ArrayList<>();
    private static int nextShared;

    public final int number;
    final AtomicLong tick = new AtomicLong(1);

    /** The latest that took it. Guarded by the class. */
    private @Nullable Strand holder;

    Sequence(int number) {
        this.number = number;
    }

    /** A sequence's current tick. */
    public record Latest(int sequence, long tick) {}

    public static synchronized List<Latest> latest() {
        return ALL.stream()
                .map(sequence -> new Latest(sequence.number, sequence.tick.get()))
                .toList();
    }

    /** Returns null if every sequence has a strand that may still act, or that the taker does not follow. */
    static synchronized @Nullable Sequence takeFree(Strand taker, Clock known) {
        for (Sequence sequence : ALL) {
            Strand holder = Objects.requireNonNull(sequence.holder);
            if (holder.isEnded() && known.get(sequence.number) >= holder.usedTick()) {
                sequence.tick.incrementAndGet();
                return sequence.heldBy(taker);
            }
        }
        if (ALL.size() == LIMIT) {
            return null;
        }
        ALL.add(new Sequence(ALL.size()));
        return ALL.getLast().heldBy(taker);
    }

    /** Strands that share a sequence count as ordered, which can hide a race but not invent one. */
    static synchronized Sequence takeShared(Strand taker) {
        for (int tried = 0; tried < LIMIT; tried++) {
            nextShared = (nextShared + 1) % LIMIT;
            if (Objects.requireNonNull(ALL.get(nextShared).holder).isEnded()) {
                return ALL.get(nextShared).heldBy(taker);
            }
        }
        nextShared = (nextShared + 1) % LIMIT;
        return ALL.get(nextShared);
    }

    private Sequence heldBy(Strand taker) {
        holder = taker;
        return this;
    }
}
