package dev.jshmem.runtime.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Hashes a format's shape: the tree of its kinds, unrolled as deep as a value may be. So it does not matter which parts
 * share a class, nor where a recursive type closes its cycle.
 */
final class Shapes {
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private Shapes() {}

    static long of(Format outermost) {
        List<Format> formats = new ArrayList<>(List.of(outermost));
        IdentityHashMap<Format, Integer> numbers = new IdentityHashMap<>();
        numbers.put(outermost, 0);
        List<int[]> parts = new ArrayList<>();
        for (int i = 0; i < formats.size(); i++) {
            List<Format> own = formats.get(i).parts();
            int[] numbered = new int[own.size()];
            for (int k = 0; k < numbered.length; k++) {
                if (numbers.putIfAbsent(own.get(k), formats.size()) == null) {
                    formats.add(own.get(k));
                }
                numbered[k] = numbers.getOrDefault(own.get(k), 0);
            }
            parts.add(numbered);
        }
        long[] kinds = new long[formats.size()];
        for (int i = 0; i < kinds.length; i++) {
            for (char letter : formats.get(i).kind().toCharArray()) {
                kinds[i] = mix(kinds[i], letter);
            }
        }
        return unroll(kinds, parts);
    }

    /** Each round takes in one more level. Without recursion, the hashes soon stop changing. */
    private static long unroll(long[] kinds, List<int[]> parts) {
        long[] hashes = kinds;
        for (int depth = 0; depth < RuntimeCodec.MAX_DEPTH; depth++) {
            long[] deeper = kinds.clone();
            for (int i = 0; i < deeper.length; i++) {
                for (int part : parts.get(i)) {
                    deeper[i] = mix(deeper[i], hashes[part]);
                }
            }
            if (Arrays.equals(deeper, hashes)) {
                break;
            }
            hashes = deeper;
        }
        return hashes[0];
    }

    private static long mix(long hash, long next) {
        long product = (hash * ODD_MULTIPLIER + next) * ODD_MULTIPLIER;
        return product ^ (product >>> Integer.SIZE);
    }
}
