package dev.jshmem.tools.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How often something happened, and how many bytes or nanoseconds that came to: in all, and at most. */
final class Tally {
    /** The most phases, or arrays, that are told apart. */
    static final int MAX_NAMES = 200;

    long count;
    long sum;
    long most;

    /** The tally of a name, which is added to the map if it is new. */
    static Tally of(Map<String, Tally> tallies, String name) {
        Tally tally = tallies.get(name);
        if (tally == null) {
            tally = new Tally();
            tallies.put(name, tally);
        }
        return tally;
    }

    /** The same for a name that the program gives. Those past the limit are lumped together as {@code overflow}. */
    static Tally of(Map<String, Tally> tallies, String name, String overflow) {
        return of(tallies, tallies.size() < MAX_NAMES || tallies.containsKey(name) ? name : overflow);
    }

    static void addAll(Map<String, Tally> to, Map<String, Tally> from, String overflow) {
        for (Map.Entry<String, Tally> entry : from.entrySet()) {
            of(to, entry.getKey(), overflow).add(entry.getValue());
        }
    }

    static void addAll(Map<String, Tally> to, Map<String, Tally> from) {
        for (Map.Entry<String, Tally> entry : from.entrySet()) {
            of(to, entry.getKey()).add(entry.getValue());
        }
    }

    static Tally total(Map<String, Tally> tallies) {
        Tally total = new Tally();
        for (Tally tally : tallies.values()) {
            total.add(tally);
        }
        return total;
    }

    static List<Map.Entry<String, Tally>> largestFirst(Map<String, Tally> tallies) {
        List<Map.Entry<String, Tally>> entries = new ArrayList<>(tallies.entrySet());
        entries.sort((a, b) -> Long.compare(b.getValue().sum, a.getValue().sum));
        return entries;
    }

    void add(long moreCount, long moreSum, long otherMost) {
        count += moreCount;
        sum += moreSum;
        most = Math.max(most, otherMost);
    }

    void add(Tally other) {
        add(other.count, other.sum, other.most);
    }
}
