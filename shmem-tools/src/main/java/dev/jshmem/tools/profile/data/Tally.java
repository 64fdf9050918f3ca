package dev.jshmem.tools.profile.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How often something happened, and how many bytes or nanoseconds that came to: in all, and at most. */
public final class Tally {
    public long count;
    public long sum;
    public long most;

    /** The tally of a name, which is added to the map if it is new. */
    public static Tally of(Map<String, Tally> tallies, String name) {
        Tally tally = tallies.get(name);
        if (tally == null) {
            tally = new Tally();
            tallies.put(name, tally);
        }
        return tally;
    }

    /** The sum of a name's tally, or 0. */
    public static long sumOf(Map<String, Tally> tallies, String name) {
        Tally tally = tallies.get(name);
        return tally == null ? 0 : tally.sum;
    }

    public static void addAll(Map<String, Tally> to, Map<String, Tally> from) {
        for (Map.Entry<String, Tally> entry : from.entrySet()) {
            of(to, entry.getKey()).add(entry.getValue());
        }
    }

    public static Tally total(Map<String, Tally> tallies) {
        Tally total = new Tally();
        for (Tally tally : tallies.values()) {
            total.add(tally);
        }
        return total;
    }

    public static List<Map.Entry<String, Tally>> largestFirst(Map<String, Tally> tallies) {
        List<Map.Entry<String, Tally>> entries = new ArrayList<>(tallies.entrySet());
        entries.sort((a, b) -> Long.compare(b.getValue().sum, a.getValue().sum));
        return entries;
    }

    /** For one event of this size. */
    public void add(long amount) {
        add(1, amount, amount);
    }

    public void add(long moreCount, long moreSum, long otherMost) {
        count += moreCount;
        sum += moreSum;
        most = Math.max(most, otherMost);
    }

    public void add(Tally other) {
        add(other.count, other.sum, other.most);
    }

    public Tally copy() {
        Tally copy = new Tally();
        copy.add(this);
        return copy;
    }
}
