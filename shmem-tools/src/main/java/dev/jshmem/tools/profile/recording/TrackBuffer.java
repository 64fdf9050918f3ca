package dev.jshmem.tools.profile.recording;

import dev.jshmem.tools.profile.data.Stretch;
import java.util.ArrayList;
import java.util.List;

/**
 * The events of one track, in bounded memory. For one thread at a time.
 *
 * <p>Until it is full it keeps each event. Then it cuts time into slots, and merges the events of one name that start in
 * one slot and are shorter than it. The slots double whenever it is full again. So a long event stays exact, and the
 * count and the time of each name always add up.
 */
final class TrackBuffer {
    /** The name of short events where the names alone would fill the buffer. */
    static final String SEVERAL = "several kinds";

    /** With fewer slots than this, a track would say nothing of when things happened. */
    private static final int MIN_SLOTS = 4;

    private final int capacity;

    /** Those past {@link #size} are spare. */
    private final List<Stretch> stretches = new ArrayList<>();

    private int size;

    /** A power of two, or 0 while nothing is merged. */
    private long slotNanos;

    private boolean mergesNames;

    TrackBuffer(int capacity) {
        this.capacity = capacity;
    }

    /** Copies an event that starts no earlier than the last one. */
    void add(Stretch event) {
        place(event);
        if (size >= capacity) {
            coarsen();
        }
    }

    List<Stretch> copy() {
        List<Stretch> copy = new ArrayList<>(size + 1);
        for (int i = 0; i < size; i++) {
            copy.add(new Stretch().set(stretches.get(i)));
        }
        return copy;
    }

    private void place(Stretch event) {
        if (isShort(event)) {
            long slotStart = event.start & -slotNanos;
            for (int i = size - 1; i >= 0 && stretches.get(i).start >= slotStart; i--) {
                Stretch earlier = stretches.get(i);
                boolean alike = earlier.name.equals(event.name);
                if (isShort(earlier) && (alike || mergesNames)) {
                    earlier.merge(event);
                    earlier.name = alike ? earlier.name : SEVERAL;
                    return;
                }
            }
        }
        if (size == stretches.size()) {
            stretches.add(new Stretch());
        }
        Stretch next = stretches.get(size++);
        if (!next.equals(event)) {
            next.set(event);
        }
    }

    private boolean isShort(Stretch stretch) {
        return slotNanos > 0 && (stretch.count > 1 || stretch.end - stretch.start < slotNanos);
    }

    private void coarsen() {
        long extent = stretches.get(size - 1).end - stretches.getFirst().start;
        while (size > capacity * 3 / 4) {
            if (!mergesNames && 2 * slotNanos > extent / MIN_SLOTS) {
                mergesNames = true;
            } else {
                slotNanos = Math.max(2 * slotNanos, Long.highestOneBit(extent / capacity / 2 + 1));
            }
            int old = size;
            size = 0;
            for (int i = 0; i < old; i++) {
                place(stretches.get(i));
            }
        }
    }
}
