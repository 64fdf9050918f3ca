package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The threads of all PEs. It gives out the indices of clocks. */
final class Origins implements IntSupplier {
    /** The ticks that all threads' histories may hold together. */
    private static final int HISTORY_TICKS = 1 << 21;

    private static final int LONGEST_HISTORY = 4096;

    private final List<List<Origin>> byPe = new ArrayList<>();
    private final @Nullable Origin[][] bySequence;
    private int count;
    private int indices;
    private int historyLength = LONGEST_HISTORY;

    Origins(int pes) {
        bySequence = new Origin[pes][0];
        for (int pe = 0; pe < pes; pe++) {
            byPe.add(new ArrayList<>());
        }
    }

    /** The thread of an event, moved on to the event's tick. */
    Origin of(Event event) {
        Origin origin = get(event.pe(), event.sequence());
        origin.advance(event.tick());
        return origin;
    }

    Origin get(int pe, int sequence) {
        if (sequence >= bySequence[pe].length) {
            bySequence[pe] = Arrays.copyOf(bySequence[pe], sequence + 1);
        }
        Origin origin = bySequence[pe][sequence];
        if (origin == null) {
            origin = new Origin(pe, this, byPe.get(pe));
            bySequence[pe][sequence] = origin;
            byPe.get(pe).add(origin);
            count++;
        }
        return origin;
    }

    /** What some thread of a PE knows. */
    Clock knownOn(int pe) {
        return byPe.get(pe).stream().map(Origin::clock).reduce(Clock.START, Clock::join);
    }

    /** What some thread of every PE knows. */
    Clock knownEverywhere() {
        return IntStream.range(0, byPe.size())
                .mapToObj(this::knownOn)
                .reduce(Clock::meet)
                .orElseThrow();
    }

    /** What any thread knows. */
    Clock knownAnywhere() {
        return IntStream.range(0, byPe.size()).mapToObj(this::knownOn).reduce(Clock.START, Clock::join);
    }

    int historyLength() {
        return historyLength;
    }

    /** A new index. */
    @Override
    public int getAsInt() {
        historyLength = Math.clamp(HISTORY_TICKS / ((indices + 1L) * count), 2, LONGEST_HISTORY);
        return indices++;
    }
}
