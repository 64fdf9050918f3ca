package dev.jshmem.tools.check.analysis;

import dev.jshmem.tool.Blocking;
import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Event;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The collectives in progress: checks that their members agree, and orders what the standard says they order. */
final class Meetings {
    private static final class Meeting {
        final @Nullable Clock[] entries;
        final int[] pes;
        final long[] arguments;
        final int firstPe;
        final int firstSite;

        @Nullable
        Clock all;

        int entered;
        int left;

        Meeting(Event first) {
            entries = new Clock[first.low(2)];
            pes = new int[entries.length];
            Arrays.fill(pes, -1);
            arguments = arguments(first);
            firstPe = first.pe();
            firstSite = first.site();
        }
    }

    private final Reports reports;
    private final Map<Long, Meeting> meetings = new HashMap<>();

    Meetings(Reports reports) {
        this.reports = reports;
    }

    void entered(Origin origin, Event event) {
        Meeting meeting = meetings.computeIfAbsent(event.word(1), _ -> new Meeting(event));
        if (!Arrays.equals(meeting.arguments, arguments(event))) {
            reports.mismatch(meeting.firstPe, meeting.firstSite, event.pe(), event.site());
        }
        origin.publishStores();
        origin.afterMessage = false;
        meeting.entries[event.high(2)] =
                event.type() == Event.Type.BARRIER_STARTED ? origin.startBarrier() : origin.clock();
        meeting.pes[event.high(2)] = event.pe();
        meeting.entered++;
    }

    @SuppressWarnings("EnumOrdinal") // all PEs run one release
    void left(Origin origin, Event event) {
        Meeting meeting = meetings.get(event.word(1));
        if (meeting == null) {
            return;
        }
        int size = meeting.entries.length;
        Clock learned = switch (Blocking.Order.values()[event.low(3)]) {
            case NONE -> Clock.START;
            case ROOT -> join(meeting, event.low(4), event.low(4) + 1);
            case PREFIX -> join(meeting, 0, event.low(2));
            case ALL -> {
                meeting.all = meeting.all == null ? join(meeting, 0, size) : meeting.all;
                yield meeting.all;
            }
        };
        origin.acquire(learned);
        if (++meeting.left == size) {
            meetings.remove(event.word(1));
        }
    }

    /** Whether every member has entered, so that it will end by itself. */
    boolean isComplete(long key) {
        Meeting meeting = meetings.get(key);
        return meeting == null || meeting.entered == meeting.entries.length;
    }

    boolean hasEntered(long key, int pe) {
        Meeting meeting = meetings.get(key);
        return meeting != null && Arrays.stream(meeting.pes).anyMatch(member -> member == pe);
    }

    private static Clock join(Meeting meeting, int from, int to) {
        Clock joined = Clock.START;
        for (int member = from; member < to; member++) {
            Clock entry = meeting.entries[member];
            joined = entry == null ? joined : joined.join(entry);
        }
        return joined;
    }

    private static long[] arguments(Event event) {
        return new long[] {event.word(3), event.word(4), event.word(5), event.word(6)};
    }
}
