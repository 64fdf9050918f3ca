package dev.jshmem.btl.ofi;

import dev.jshmem.btl.nic.DescriptorSleep;
import dev.jshmem.btl.nic.NicEvents;
import dev.jshmem.btl.ofi.fabric.FabricEndpoint;
import dev.jshmem.linux.TimerDescriptor;

/**
 * The progress thread's sleep on one endpoint. It ends at the provider's event if there is one, and in time to send a
 * request that waits to be packed.
 */
final class OfiSleep implements NicEvents {
    /** The longest that a request waits to be packed, and so the longest nap while other threads poll. */
    static final long PACKING_NANOS = 900_000;

    // Where no event announces work, naps grow from the first length to the second while none is found.
    private static final long MIN_NAP_NANOS = 20_000;
    private static final long MAX_NAP_NANOS = 1_000_000;

    /** A request is late by about this fraction of the time without work. */
    private static final int NAP_GROWTH = 8;

    private static final int TIMER = 0;

    private final FabricEndpoint endpoint;
    private final TimerDescriptor timer = new TimerDescriptor();
    private final DescriptorSleep sleep;

    /** Whether a request has been held back since the last sleep ended. The round after a sleep sends it. */
    private volatile boolean packing;

    /** Whether the progress thread may be in a sleep that outlasts {@link #PACKING_NANOS}. */
    private volatile boolean sleepsLong;

    private volatile boolean napIsExtensible;

    /** Under the transport's polling lock. */
    private long extendedNanos = System.nanoTime();

    private boolean retryDue;

    /** A hint, which any thread may overwrite. */
    private long napNanos = MIN_NAP_NANOS;

    OfiSleep(FabricEndpoint endpoint) {
        this.endpoint = endpoint;
        try {
            sleep = new DescriptorSleep(timer.descriptor(), endpoint.waitDescriptor);
        } catch (RuntimeException e) {
            timer.close();
            throw e;
        }
    }

    /** Nothing may come between {@code fi_trywait} and the sleep, so {@link #await} does the arming. */
    @Override
    public void arm() {}

    @Override
    public boolean await(long timeoutNanos, boolean forEvent) {
        if (!forEvent && timeoutNanos >= PACKING_NANOS) {
            napUntilPollingEnds();
        } else {
            sleepForWork(timeoutNanos, forEvent);
        }
        packing = false;
        return false;
    }

    @Override
    public void wake() {
        sleep.wake();
    }

    /** Says whether the next sleep must be short, to repeat a post that was refused. For the progress thread. */
    void expectRetry(boolean due) {
        retryDue = due;
    }

    /** Makes the next naps short again. */
    void noteWork() {
        napNanos = MIN_NAP_NANOS;
    }

    /** Ends the sleep in time to send what is being packed. It wakes nobody now, and makes no system call during naps. */
    void startPackingTimer() {
        if (!packing) {
            packing = true;
            if (sleepsLong) {
                timer.start(PACKING_NANOS);
            }
        }
    }

    /**
     * For a thread that is about to poll and push. It puts the end of the progress thread's nap off, which costs a
     * fraction of what that thread's waking would take from this core.
     */
    void extendNap(long nowNanos) {
        if (napIsExtensible && nowNanos - extendedNanos > PACKING_NANOS * 3 / 4) {
            extendedNanos = nowNanos;
            timer.start(PACKING_NANOS);
        }
    }

    void close() {
        sleep.close();
        timer.close();
    }

    private void napUntilPollingEnds() {
        timer.start(PACKING_NANOS);
        napIsExtensible = true;
        sleepOn(Long.MAX_VALUE, 1);
        napIsExtensible = false;
    }

    private void sleepForWork(long timeoutNanos, boolean forEvent) {
        boolean hasEvents = endpoint.waitDescriptor != FabricEndpoint.NO_DESCRIPTOR && !endpoint.queues.isClosed();
        boolean watches = forEvent && hasEvents;
        long nanos = timeoutNanos;
        if (forEvent && (retryDue || !hasEvents)) {
            nanos = Math.min(nanos, napNanos);
            napNanos = Math.min(napNanos + napNanos / NAP_GROWTH, MAX_NAP_NANOS);
        }
        sleepsLong = nanos > PACKING_NANOS; // first, so that either this thread or the sender sees the other's flag
        nanos = packing ? Math.min(nanos, PACKING_NANOS) : nanos;
        if (!watches || mayWait()) {
            sleepOn(nanos, watches ? 2 : 1);
        }
        sleepsLong = false;
    }

    private void sleepOn(long nanos, int descriptors) {
        if (sleep.await(nanos, descriptors) && sleep.isReady(TIMER)) {
            timer.acknowledge();
        }
    }

    private boolean mayWait() {
        endpoint.lock.lock();
        try {
            return endpoint.queues.mayWait();
        } finally {
            endpoint.lock.unlock();
        }
    }
}
