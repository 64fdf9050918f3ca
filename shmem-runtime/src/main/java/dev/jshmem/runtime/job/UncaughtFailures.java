package dev.jshmem.runtime.job;

import dev.jshmem.bootstrap.Bootstrap;

/**
 * Makes an exception that ends a thread of a PE end the job too, and be reported once like any other. Peers would
 * otherwise wait for ever for what that thread was to do.
 */
final class UncaughtFailures implements Thread.UncaughtExceptionHandler {
    private final Bootstrap bootstrap;
    private final Lifecycle lifecycle;

    private UncaughtFailures(Bootstrap bootstrap, Lifecycle lifecycle) {
        this.bootstrap = bootstrap;
        this.lifecycle = lifecycle;
    }

    /** Leaves the program's own handlers in place, and gives way to those that it sets later. */
    static void reportTo(Bootstrap bootstrap, Lifecycle lifecycle) {
        if (Thread.getDefaultUncaughtExceptionHandler() == null) {
            Thread.setDefaultUncaughtExceptionHandler(new UncaughtFailures(bootstrap, lifecycle));
        }
    }

    /** Whether an exception that ends the current thread ends the job. */
    static boolean coverThisThread() {
        return Thread.currentThread().getUncaughtExceptionHandler() instanceof ThreadGroup
                && Thread.getDefaultUncaughtExceptionHandler() instanceof UncaughtFailures;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        if (lifecycle.isInitialized() || lifecycle.wasInitializedBy(thread)) {
            lifecycle.failing(failure);
            bootstrap.failJob(failure);
        } else { // as the JVM would
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            failure.printStackTrace(System.err);
        }
    }
}
