package dev.jshmem.tools.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** One PE's copy of one block: for each range of bytes, the accesses that a later one could race with; and its flags. */
final class Shadow {
    interface Races {
        void found(RecordedAccess earlier, long start, long end);
    }

    /** Ranges that are split share their list, so it never changes. */
    private record Range(long end, List<RecordedAccess> accesses) {}

    final Map<Long, Flag> flags = new HashMap<>();
    private final NavigableMap<Long, Range> ranges = new TreeMap<>();

    int size() {
        return ranges.size() + flags.size();
    }

    void add(RecordedAccess access, long start, long end, Clock clock, Races races) {
        split(start);
        split(end);
        List<RecordedAccess> alone = List.of(access);
        long covered = start;
        for (Map.Entry<Long, Range> entry; (entry = ranges.ceilingEntry(covered)) != null && entry.getKey() < end; ) {
            long from = entry.getKey();
            Range range = entry.getValue();
            List<RecordedAccess> kept = new ArrayList<>(range.accesses.size() + 1);
            for (RecordedAccess earlier : range.accesses) {
                if (earlier.conflictsWith(access) && !earlier.precedes(access, clock)) {
                    races.found(earlier, from, range.end);
                }
                if (!isSuperseded(earlier, access)) {
                    kept.add(earlier);
                }
            }
            if (kept.isEmpty()) { // it joins the gap before it
                ranges.remove(from);
                continue;
            }
            if (covered < from) {
                ranges.put(covered, new Range(from, alone));
            }
            kept.add(access);
            ranges.put(from, new Range(range.end, kept));
            covered = range.end;
        }
        if (covered < end) {
            ranges.put(covered, new Range(end, alone));
        }
    }

    /** Drops what every PE knows to be complete, since it can race with nothing. */
    void sweep(Clock knownToAll) {
        ranges.replaceAll((_, range) -> new Range(
                range.end,
                range.accesses.stream()
                        .filter(access -> !access.isKnownTo(knownToAll))
                        .toList()));
        ranges.values().removeIf(range -> range.accesses.isEmpty());
        flags.values().removeIf(flag -> flag.isSpent(knownToAll));
    }

    /**
     * A plain write stands for all before it, which it either follows or has been reported with. Any other access stands
     * for its origin's earlier ones of the same sort.
     */
    private static boolean isSuperseded(RecordedAccess earlier, RecordedAccess later) {
        return (later.is(RecordedAccess.WRITE) && !later.is(RecordedAccess.ATOMIC))
                || (earlier.origin == later.origin
                        && earlier.traits == later.traits
                        && Objects.equals(earlier.stream, later.stream));
    }

    private void split(long at) {
        Map.Entry<Long, Range> entry = ranges.lowerEntry(at);
        if (entry != null && entry.getValue().end > at) {
            ranges.put(entry.getKey(), new Range(at, entry.getValue().accesses));
            ranges.put(at, entry.getValue());
        }
    }
}
