package dev.jshmem.oshrun.base;

import java.util.concurrent.atomic.AtomicBoolean;

/** Passes a scheduler's warnings on to a job, and stops and continues the job together with oshrun. */
public final class SignalRelay implements Signal.Listener {
    /** The way to a job's PEs. */
    public interface Job {
        /** Takes SIGUSR1, SIGUSR2, SIGTSTP or SIGCONT. */
        void pass(Signal signal);
    }

    /** Each signal is heard on a thread of its own, so a later one may be heard this much before an earlier one. */
    private static final long DISORDER_NANOS = 100_000_000;

    private final Job job;

    /** Whether oshrun has stopped, and the SIGCONT that ends this has not been heard yet. */
    private final AtomicBoolean stopped = new AtomicBoolean();

    /** When any other SIGCONT was last heard. */
    private volatile long continuedNanos = System.nanoTime() - 2 * DISORDER_NANOS;

    private SignalRelay(Job job) {
        this.job = job;
    }

    public static void start(Job job) {
        SignalRelay relay = new SignalRelay(job);
        Signal.USR1.listen(relay);
        Signal.USR2.listen(relay);
        Signal.CONT.listen(relay);
        Signal.TSTP.listen(relay);
    }

    @Override
    public void heard(Signal signal) {
        if (signal == Signal.CONT) {
            if (!stopped.getAndSet(false)) {
                continuedNanos = System.nanoTime();
            }
        } else if (signal == Signal.TSTP) {
            suspend(System.nanoTime());
        } else {
            job.pass(signal);
        }
    }

    /** Stopping the job takes a while. After a SIGCONT in that time, nothing would continue oshrun if it stopped. */
    private synchronized void suspend(long heardNanos) {
        job.pass(Signal.TSTP);
        if (heardNanos - continuedNanos > DISORDER_NANOS) {
            stopped.set(true);
            Signal.stopThisProcess();
        }
        job.pass(Signal.CONT);
    }
}
