package dev.jshmem.spml.send;

/**
 * Finds out, with no help from a launcher, that every PE has waited for long.
 *
 * <p>Along the tree of {@link Notices}, a PE that has waited for long tells its parent so again and again, as long as
 * its children tell it the same. When that reaches the root, a call to report goes back down.
 */
public final class Stalls {
    private static final long FRESH_NANOS = 2_000_000_000;

    private final int me;
    private final int children;
    private final Notices notices;
    private final long[] heardNanos = new long[2];
    private boolean wasStalled;
    private boolean calledToReport;
    private boolean stopped;

    Stalls(int me, int size, Notices notices) {
        this.me = me;
        this.notices = notices;
        children = Math.clamp(size - (2L * me + 1), 0, 2);
        heardNanos[0] = heardNanos[1] = System.nanoTime() - FRESH_NANOS;
    }

    /** To be called about twice a second. Returns true once for each stall of the whole job. */
    public synchronized boolean update(boolean waitedLong) {
        boolean stalled = waitedLong && !stopped;
        for (int child = 0; child < children; child++) {
            stalled &= System.nanoTime() - heardNanos[child] < FRESH_NANOS;
        }
        if (stalled && me != 0) {
            notices.sendUnlessQueued(Notices.parent(me), Notices.STALLED);
        } else if (stalled && !wasStalled) {
            callToReport();
        }
        wasStalled = stalled;
        boolean due = calledToReport;
        calledToReport = false;
        return due;
    }

    /** After this, {@link #update} leaves the transports alone, so they may close. */
    public synchronized void stop() {
        stopped = true;
    }

    synchronized void heardFrom(int child) {
        heardNanos[(child + 1) & 1] = System.nanoTime();
    }

    synchronized void callToReport() {
        calledToReport = true;
        for (int child = 0; child < children; child++) {
            notices.sendUnlessQueued(2 * me + 1 + child, Notices.REPORT);
        }
    }
}
