package dev.jshmem.global;

import java.util.SplittableRandom;

/** Hashes of 64 bits, by which members compare their arguments without sending them. */
final class Fingerprints {
    private Fingerprints() {}

    static long of(long... words) {
        long hash = words.length;
        for (long word : words) {
            hash = mix(hash ^ word);
        }
        return hash;
    }

    /** One to one, and each bit of the word changes about half of the result's. */
    static long mix(long word) {
        return new SplittableRandom(word).nextLong();
    }

    static long of(String text) {
        return of(text.chars().asLongStream().toArray());
    }
}
