package dev.jshmem.suite.model;

import dev.jshmem.suite.model.Schedule.Channel;
import dev.jshmem.suite.model.Schedule.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Finds calls that a generated program surely needs. The schedule cannot tell, since it errs on the safe side.
 *
 * <p>By the standard, only a fence or a quiet of its own PE and context orders a plain put before anything. So if just
 * one lies between a put and another access to its bytes, the program races without that one.
 */
final class Necessity {
    /** {@code orderings} are the calls that have fenced or completed it so far. */
    private record Put(int origin, Channel channel, int target, Range range, List<Integer> orderings) {}

    /** Places in the list of calls. */
    final SortedSet<Integer> needed = new TreeSet<>();

    private final List<Put> puts = new ArrayList<>();

    /** After an access to every element of the range has been admitted. */
    void touched(int owner, Range range) {
        for (Put put : puts) {
            if (put.target == owner && range.length() > 0 && put.range.overlaps(range) && put.orderings.size() == 1) {
                needed.add(put.orderings.getFirst());
            }
        }
    }

    /** The same, for a put with no signal. */
    void put(int origin, Channel channel, int target, Range range) {
        touched(target, range);
        if (range.length() > 0) {
            puts.add(new Put(origin, channel, target, range, new ArrayList<>()));
        }
    }

    /** The PE's latest call is or implies a fence or a quiet. */
    void ordered(int pe, Channel channel, List<Call> calls) {
        int latest = calls.size() - 1;
        while (calls.get(latest).pe() != pe) {
            latest--;
        }
        for (Put put : puts) {
            if (put.origin == pe && put.channel.equals(channel)) {
                put.orderings.add(latest);
            }
        }
        puts.removeIf(put -> put.orderings.size() > 1);
    }
}
