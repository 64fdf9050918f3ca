package dev.jshmem.tools.profile.recording;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The threads that have called the library on one PE, in bounded memory however many come and go. */
final class ThreadRecords {
    /** Of further threads, a profile has only the waits and phases that have ended. */
    private static final int MAX_LISTED = 1024;

    /** Looking for threads that have ended takes long, so a full list does it only for every so many new ones. */
    private static final int SWEEP_INTERVAL = 256;

    final ThreadRecord main = new ThreadRecord(Thread.currentThread(), true, 0);

    private final RecordedClock clock;

    @SuppressWarnings("ThreadLocalUsage") // a thread of a pool may serve several embedded PEs
    private final ThreadLocal<@Nullable ThreadRecord> ofThread = new ThreadLocal<>();

    private final List<ThreadRecord> listed = new ArrayList<>(List.of(main));
    private final @Nullable ThreadRecord[] drawn = new ThreadRecord[TrackSet.OTHER_THREADS];
    private final AtomicLong otherNanos = new AtomicLong();
    private long others;

    ThreadRecords(RecordedClock clock) {
        this.clock = clock;
    }

    ThreadRecord current() {
        if (Thread.currentThread().equals(main.thread)) {
            return main;
        }
        ThreadRecord record = ofThread.get();
        return record != null ? record : register();
    }

    /** The same, for a thread that is about to wait or to begin a phase, and so needs its place in the timeline. */
    ThreadRecord currentDrawn() {
        ThreadRecord record = current();
        if (record.track == ThreadRecord.NOT_YET_DRAWN) {
            record.track = takeTrack(record);
        }
        return record;
    }

    /** Counts the time of a thread up to now. The main thread's is the PE's. */
    void countTime(ThreadRecord record, long now) {
        if (!record.isMain) {
            long recorded = clock.at(now);
            otherNanos.addAndGet(recorded - record.countedUntil);
            record.countedUntil = recorded;
        }
    }

    synchronized List<ThreadRecord> listed() {
        return List.copyOf(listed);
    }

    synchronized long otherThreads() {
        return others;
    }

    /** With the time of those that are in a wait or a phase. */
    synchronized long otherNanos(long now) {
        long nanos = otherNanos.get();
        for (ThreadRecord record : listed) {
            if (!record.isMain && (record.innermost != null || record.stopwatch.isRunning())) {
                nanos += Math.max(0, clock.at(now) - record.countedUntil);
            }
        }
        return nanos;
    }

    private synchronized ThreadRecord register() {
        ThreadRecord record = new ThreadRecord(Thread.currentThread(), false, clock.at(System.nanoTime()));
        ofThread.set(record);
        if (++others % SWEEP_INTERVAL == 0) {
            listed.removeIf(old -> !old.isMain && !old.thread.isAlive() && old.innermost == null);
        }
        if (listed.size() < MAX_LISTED) {
            listed.add(record);
        }
        return record;
    }

    /** A thread that has ended passes its track on, unless it has left a phase open there. */
    private synchronized int takeTrack(ThreadRecord record) {
        for (int i = 0; i < drawn.length; i++) {
            ThreadRecord owner = drawn[i];
            if (owner == null || (!owner.thread.isAlive() && owner.innermost == null)) {
                drawn[i] = record;
                return i + 1;
            }
        }
        return ThreadRecord.NOT_DRAWN;
    }
}
