package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Atomics that one line sends to one block in a long row, with no other call between them. Their thread announces them at
 * the start, and logs their elements only at the end. Until then, whoever reads a flag in that block is taken to have
 * seen one of them, which can hide a race but not invent one.
 */
final class Burst {
    private final Origin origin;
    private final Event announcement;
    private final Map<Integer, RecordedAccess> byTarget = new HashMap<>();

    Burst(Origin origin, Event announcement) {
        this.origin = origin;
        this.announcement = announcement.copy();
    }

    /** Each PE numbers its own. */
    boolean is(int pe, long number) {
        return origin.pe == pe && announcement.word(4) == number;
    }

    /** One record stands for all its atomics on a PE. */
    RecordedAccess accessTo(int target) {
        return byTarget.computeIfAbsent(
                target, _ -> new RecordedAccess(announcement, origin, origin.stream(announcement.high(6), target)));
    }

    void seen(Origin reader, int owner, long offset) {
        RecordedAccess access = accessTo(owner);
        reader.acquire(origin.onArrival(Objects.requireNonNull(access.stream)));
        access.addWitness(reader, offset);
    }
}
