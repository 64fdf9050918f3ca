package dev.jshmem.btl.nic;

import dev.jshmem.btl.PollLease;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Decides how the progress thread sleeps. While other threads poll, it naps, because an event for each completion would
 * slow them. Otherwise it waits for the device's event, but only after a whole round of its own, begun after the
 * arming, has found no work. From then on, new work comes with a completion or with {@link #requestRound()}.
 */
public final class ProgressSleep {
    /** The nap after a round that another thread's lock kept from running. */
    private static final long RETRY_NANOS = 25_000;

    public final PollLease lease;

    private final NicEvents device;
    private final AtomicBoolean awaitsEvent = new AtomicBoolean();
    private volatile boolean roundDue;

    /** The progress thread's own. */
    private boolean armed;

    public ProgressSleep(NicEvents device, PollLease lease) {
        this.lease = lease;
        this.device = device;
    }

    /** For the progress thread alone. */
    public void sleep(long timeoutNanos) {
        long napNanos = lease.nextNapNanos();
        if (napNanos == 0 && !armed) {
            device.arm();
            armed = true;
            return; // to poll once more: what completed before the arming raises no event
        }
        boolean forEvent = napNanos == 0;
        awaitsEvent.set(forEvent);
        if (roundDue) {
            roundDue = false;
            napNanos = Math.max(napNanos, RETRY_NANOS);
        }
        try {
            if (device.await(napNanos == 0 ? timeoutNanos : Math.min(napNanos, timeoutNanos), forEvent)) {
                armed = false;
            }
        } finally {
            awaitsEvent.set(false);
        }
    }

    /** Says that a round found a lock taken, and so may have missed work. */
    public void roundWasSkipped() {
        if (!roundDue) {
            roundDue = true;
        }
    }

    /** Says that there is work that no completion will announce. */
    public void requestRound() {
        roundWasSkipped();
        if (awaitsEvent.get() && awaitsEvent.getAndSet(false)) {
            device.wake();
        }
    }
}
