package dev.jshmem.tools.profile;

import dev.jshmem.tool.Blocking;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Times one thread's blocking call, for the profile and for Flight Recorder. */
final class Stopwatch {
    static final long NOT_STARTED = -1;

    final PhaseTimes.Stack phases = new PhaseTimes.Stack();

    private boolean running;
    private long startNanos;
    private @Nullable FlightEvents events;

    void start(boolean collective) {
        if (FlightRecorder.isInitialized()) { // until then, its classes need not be loaded
            events = events == null ? new FlightEvents() : events;
            events.begin(collective);
        }
        running = true;
        startNanos = System.nanoTime();
    }

    /** Returns the nanoseconds since the start, or {@link #NOT_STARTED}. */
    long stop(String operation, Blocking.@Nullable Collective collective, int peer) {
        if (!running) {
            return NOT_STARTED;
        }
        long nanos = System.nanoTime() - startNanos;
        running = false;
        phases.waitedNanos += nanos;
        if (events != null) {
            events.commit(operation, collective, peer);
        }
        return nanos;
    }
}
