package dev.jshmem.global;

import java.util.SplittableRandom;

/** Hashes of 64 bits, by which members compare their arguments without sending them. */
final class Fingerprints {
    private Fingerprints() {}

    static long of(long... words) {
        long hash = words.length;
        for (long word : words) {
            hash = new SplittableRandom(hash ^ word).nextLong(); // it mixes its seed one to one
        }
        return hash;
    }

    static long of(String text) {
        return of(text.chars().asLongStream().toArray());
    }
}
