package dev.jshmem.btl;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells the progress thread when to stand back, because the program's threads poll the transport themselves. If it
 * slept on the transport's events, it would be woken for every message, and take the core from the thread that waits
 * for that message.
 *
 * <p>Nobody wakes it when the polling ends, as that would cost each wait a system call. So it naps, briefly at first and
 * longer as the polling goes on, and a peer's request is late by one nap at most.
 */
public final class PollLease {
    private static final long FIRST_NAP_NANOS = 25_000;
    private static final long USUAL_MAX_NAP_NANOS = 400_000;

    /** Waits that begin at least this often count as one long wait. A wake-up between them would take a tenth of the core. */
    private static final long WAIT_INTERVAL_NANOS = 200_000;

    private static final long ONE_WAIT = 1L << 32;

    private final long maxNapNanos;

    /** The waits ever begun in the high half, and the threads that poll now in the low half: one atomic add for both. */
    private final AtomicLong polls = new AtomicLong();

    /** The count of waits at the last extension. A hint, which any thread may overwrite. */
    private int waitsAtExtension;

    // The progress thread's own.
    private long napNanos;
    private int waitsBeforeNap;

    public PollLease() {
        this(USUAL_MAX_NAP_NANOS);
    }

    /** Each nap ends by taking a core from a thread that polls, so longer ones make its waits shorter. */
    public PollLease(long maxNapNanos) {
        this.maxNapNanos = maxNapNanos;
    }

    public void beginPolling() {
        polls.addAndGet(ONE_WAIT + 1);
    }

    /**
     * As {@link #beginPolling()}, for a short call that serves nobody. It succeeds once after each wait, since a loop of
     * such calls would otherwise keep the progress thread back for ever, and leave the peers unserved.
     */
    public boolean tryExtend() {
        if ((int) (polls.get() >>> 32) == waitsAtExtension) {
            return false;
        }
        waitsAtExtension = (int) (polls.addAndGet(ONE_WAIT + 1) >>> 32);
        return true;
    }

    public void endPolling() {
        polls.decrementAndGet();
    }

    public boolean isPolled() {
        return (int) polls.get() > 0;
    }

    /** How long the progress thread should nap now, or 0 if it must watch the transport's events. */
    public long nextNapNanos() {
        long now = polls.get();
        int waits = (int) (now >>> 32);
        boolean busy = napNanos > 0 && waits - waitsBeforeNap > napNanos / WAIT_INTERVAL_NANOS;
        napNanos = (int) now > 0 || busy ? Math.clamp(2 * napNanos, FIRST_NAP_NANOS, maxNapNanos) : 0;
        waitsBeforeNap = waits;
        return napNanos;
    }
}
