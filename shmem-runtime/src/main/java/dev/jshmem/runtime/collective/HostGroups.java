package dev.jshmem.runtime.collective;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * A team's members, in groups of those that load and store each other's memory. A group is usually the members on one
 * host. Its first member is its leader, and only leaders exchange data between groups.
 */
public final class HostGroups {
    /** The members of this PE's group, in order. */
    final int[] local;
    /** Every group's leader, in order. */
    final int[] leaders;
    /** For each member, its group's index in {@link #leaders}. */
    final int[] groupOf;
    /** The size of the largest group. */
    final int largest;

    /** Members are in one group if {@code keyOfPe} gives the same for their numbers in the world. */
    public HostGroups(int[] worldPes, int me, IntUnaryOperator keyOfPe) {
        int size = worldPes.length;
        groupOf = new int[size];
        int[] firsts = new int[size];
        int[] sizes = new int[size];
        int[] own = new int[size];
        Map<Integer, Integer> indices = new HashMap<>();
        int ownKey = keyOfPe.applyAsInt(worldPes[me]);
        int most = 0;
        for (int member = 0; member < size; member++) {
            int key = keyOfPe.applyAsInt(worldPes[member]);
            Integer known = indices.putIfAbsent(key, indices.size());
            int index = known == null ? indices.size() - 1 : known;
            if (known == null) {
                firsts[index] = member;
            }
            if (key == ownKey) {
                own[sizes[index]] = member;
            }
            groupOf[member] = index;
            most = Math.max(most, ++sizes[index]);
        }
        largest = most;
        leaders = Arrays.copyOf(firsts, indices.size());
        local = Arrays.copyOf(own, sizes[groupOf[me]]);
    }

    boolean isSingle() {
        return leaders.length == 1;
    }

    /** Whether there are several groups, and some member is not a leader. */
    boolean hasTwoLevels() {
        return !isSingle() && largest > 1;
    }
}
