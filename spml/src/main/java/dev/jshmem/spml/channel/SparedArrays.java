package dev.jshmem.spml.channel;

import org.jspecify.annotations.Nullable;

/**
 * The few Java arrays that count against the {@link QueueLimits} only by the parts that are transferred. An operation
 * keeps its whole array alive, so any other counts in full. That bounds a flood of new arrays, and still lets a program
 * send the edges of its large, long-lived ones.
 */
@SuppressWarnings("ReferenceEquality")
final class SparedArrays {
    static final int MOST = 4;

    private final @Nullable Object[] arrays = new Object[MOST];
    private final int[] operations = new int[MOST];

    /** Returns false if other arrays have all the places. Otherwise {@link #remove} must follow. */
    synchronized boolean tryAdd(Object array) {
        int place = placeOf(array);
        place = place >= 0 ? place : placeOf(null);
        if (place >= 0) {
            arrays[place] = array;
            operations[place]++;
        }
        return place >= 0;
    }

    synchronized void remove(Object array) {
        int place = placeOf(array);
        if (--operations[place] == 0) {
            arrays[place] = null;
        }
    }

    private int placeOf(@Nullable Object array) {
        int place = MOST - 1;
        while (place >= 0 && arrays[place] != array) {
            place--;
        }
        return place;
    }
}
