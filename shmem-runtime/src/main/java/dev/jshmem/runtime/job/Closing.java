package dev.jshmem.runtime.job;

import org.jspecify.annotations.Nullable;

/** One call of {@code close()}. If it waits for long, it looks whether an exception is held up behind it. */
final class Closing implements Runnable {
    /** Most closes are over by then, and are spared the cost of looking. */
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
            pe.spml.notices().fail(pe.number, "PE " + pe.number + " is ending with an exception.");
        }
    }

    /** For the closing thread only. */
    boolean holdsUpFatalException() {
        if (unwinding == null) {
            unwinding = Unwinding.ofThisThread();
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
