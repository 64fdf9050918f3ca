package dev.jshmem.oshrun.base;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The arrivals of one signal, by which a user speaks to the launcher. */
public final class SignalCounter implements Signal.Listener {
    private final Semaphore arrivals = new Semaphore(0);

    @Override
    public void heard(Signal signal) {
        arrivals.release();
    }

    /** Whether the signal has come since the last call, or comes within this time. */
    public boolean take(long millis) throws InterruptedException {
        return arrivals.drainPermits() > 0 || arrivals.tryAcquire(millis, TimeUnit.MILLISECONDS);
    }
}
