package dev.jshmem.runtime.job;

import org.jspecify.annotations.Nullable;

/**
 * One call of {@code close()}. If it waits for long while an exception that will end the job is on its way out, this
 * fails the job, so that the close returns and the exception shows.
 */
final class Closing implements Runnable {
    /** Reading the callers' bytecode is slow, and most closes are over before this time. */
    private static final long PATIENCE_NANOS = 200_000_000;

    private final Pe pe;
    private final Thread thread = Thread.currentThread();
    private final long startNanos = System.nanoTime();
    private volatile @Nullable Unwinding unwinding;

    Closing(Pe pe) {
        this.pe = pe;
    }

    /** Called by every thread of the PE that is in a long wait. Failing the job ends the wait. */
    @Override
    public void run() {
        if (unwinding == null
                && thread.equals(Thread.currentThread())
                && System.nanoTime() - startNanos > PATIENCE_NANOS
                && holdsUpFatalException()) {
            pe.spml.health().fail(pe.number, "PE " + pe.number + " is ending with an exception.");
        }
    }

    /** For the closing thread only. */
    boolean holdsUpFatalException() {
        if (unwinding == null) {
            unwinding = Unwinding.ofThisThread(UncaughtFailures.coverThisThread());
        }
        return unwinding == Unwinding.FATAL;
    }

    /** What a report says after the place where {@code waiting} waits. */
    String remark(Thread waiting) {
        return waiting.equals(thread) && unwinding == Unwinding.CATCHABLE
                ? ". An exception is leaving the try block, and shows only when close() returns; Shmem.run shows it at once"
                : "";
    }
}
