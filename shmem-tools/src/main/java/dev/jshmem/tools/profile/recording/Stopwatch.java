package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Blocking;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Times one thread's blocking call, for the profile and for Flight Recorder. */
final class Stopwatch {
    static final long STOPPED = Long.MIN_VALUE;

    // A thread that saves the profile reads these with no lock. At worst it misses a wait that has just begun.
    String operation = "";
    long startNanos = STOPPED;

    private @Nullable FlightEvents events;

    void start(String newOperation, boolean collective) {
        if (FlightRecorder.isInitialized()) { // until then, its classes need not be loaded
            events = events == null ? new FlightEvents() : events;
            events.begin(collective);
        }
        operation = newOperation;
        startNanos = System.nanoTime();
    }

    boolean isRunning() {
        return startNanos != STOPPED;
    }

    void stop(Blocking.@Nullable Collective collective, int peer) {
        startNanos = STOPPED;
        if (events != null) {
            events.commit(operation, collective, peer);
        }
    }
}
