package dev.jshmem.oshrun.base;

import java.util.concurrent.atomic.AtomicInteger;

/** Passes a scheduler's warnings on to a job, and stops and continues the job together with oshrun. */
public final class SignalRelay implements Signal.Listener {
    /** The way to a job's PEs. */
    public interface Job {
        /** Takes SIGUSR1, SIGUSR2, SIGTSTP or SIGCONT. */
        void pass(Signal signal);
    }

    private final Job job;
    private final AtomicInteger continuations = new AtomicInteger();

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
            continuations.incrementAndGet();
        } else if (signal == Signal.TSTP) {
            suspend(continuations.get());
        } else {
            job.pass(signal);
        }
    }

    /** Stopping the job takes a while. After a SIGCONT in that time, nothing would continue oshrun if it stopped. */
    private synchronized void suspend(int earlierContinuations) {
        job.pass(Signal.TSTP);
        if (continuations.get() == earlierContinuations) {
            Signal.stopThisProcess();
        }
        job.pass(Signal.CONT);
    }
}
