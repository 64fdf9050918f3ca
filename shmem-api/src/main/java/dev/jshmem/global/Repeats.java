package dev.jshmem.global;

import java.util.Arrays;

/**
 * Finds the repeats in a list of indices. One hash table for a long list would miss the cache twice for each value. So the
 * values are first sorted by their hash into groups, each with a table that fits in a core's cache.
 */
final class Repeats {
    private static final int GROUP_LENGTH = 1 << 14;

    private Repeats() {}

    /** For each value, the position of the first that equals it. */
    static int[] firstOccurrences(long[] values) {
        int[] firsts = new int[values.length];
        Arrays.setAll(firsts, position -> position);
        if (rises(values)) {
            return firsts; // the usual list
        }
        int groups = Math.ceilDiv(values.length, GROUP_LENGTH);
        int[] starts = new int[groups + 1];
        for (long value : values) {
            starts[groupOf(Fingerprints.mix(value), groups) + 1]++;
        }
        for (int group = 0; group < groups; group++) {
            starts[group + 1] += starts[group];
        }
        // Only equal values have equal hashes.
        long[] hashes = new long[values.length];
        int[] positions = new int[values.length];
        int[] next = starts.clone();
        for (int position = 0; position < values.length; position++) {
            long hash = Fingerprints.mix(values[position]);
            int place = next[groupOf(hash, groups)]++;
            hashes[place] = hash;
            positions[place] = position;
        }
        int[] slots = new int[0];
        for (int group = 0; group < groups; group++) {
            int size = (int) Math.min(2L * (starts[group + 1] - starts[group]), Integer.MAX_VALUE - 8);
            slots = size > slots.length ? new int[size] : slots;
            findInGroup(hashes, positions, starts[group], starts[group + 1], slots, size, firsts);
        }
        return firsts;
    }

    private static boolean rises(long[] values) {
        for (int i = 1; i < values.length; i++) {
            if (values[i - 1] >= values[i]) {
                return false;
            }
        }
        return true;
    }

    private static int groupOf(long hash, int groups) {
        return (int) Math.unsignedMultiplyHigh(hash, groups);
    }

    /** Open addressing. A slot holds a place plus 1. It is free unless that place is in this group, so none is cleared. */
    private static void findInGroup(
            long[] hashes, int[] positions, int from, int to, int[] slots, int size, int[] firsts) {
        for (int place = from; place < to; place++) {
            // By the hash's low half, since its high bits have chosen the group.
            int slot = (int) Math.unsignedMultiplyHigh(hashes[place] << Integer.SIZE, size);
            while (slots[slot] > from && hashes[slots[slot] - 1] != hashes[place]) {
                slot = slot + 1 == size ? 0 : slot + 1;
            }
            if (slots[slot] > from) {
                firsts[positions[place]] = positions[slots[slot] - 1];
            } else {
                slots[slot] = place + 1;
            }
        }
    }
}
