package dev.jshmem.tools.profile.recording;

import dev.jshmem.tools.profile.data.TrafficSums;
import org.jspecify.annotations.Nullable;

/** What the profile knows of one thread. Only that thread writes it, apart from its phases, which any thread may close. */
final class ThreadRecord {
    static final int NOT_DRAWN = -1;
    static final int NOT_YET_DRAWN = -2;

    final Thread thread;
    final boolean isMain;
    final Stopwatch stopwatch = new Stopwatch();

    /** Its number in the timeline, if it is not negative. */
    int track;

    // A phase takes the difference between these at its end and at its start.
    long waitedNanos;

    /** Without the main thread's {@link ElementCounts}. */
    final TrafficSums traffic = new TrafficSums();

    PhaseTimes.@Nullable Open innermost;

    /** Up to when its time has been counted, on the {@link RecordedClock}. */
    long countedUntil;

    /** The first named array of the collective in progress. */
    int operand = NamedArrays.UNNAMED;

    int locksHeld;
    boolean lockedAlone;
    long lockedAtNanos;

    ThreadRecord(Thread thread, boolean isMain, long recordedNanos) {
        this.thread = thread;
        this.isMain = isMain;
        track = isMain ? 0 : NOT_YET_DRAWN;
        countedUntil = recordedNanos;
    }
}
