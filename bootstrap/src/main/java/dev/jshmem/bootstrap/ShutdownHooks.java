package dev.jshmem.bootstrap;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The program's shutdown hooks: how long they may take, and which still run. */
public final class ShutdownHooks {
    static final long DEFAULT_MILLIS = 700;

    /** The profiler saves in a hook, on all PEs of a host at once. */
    private static final long PROFILE_MILLIS = 5000;

    private ShutdownHooks() {}

    /** The time that hooks get when a job is ended. */
    public static long allowedMillis(Parameters parameters) {
        return parameters.isSet(Parameter.ODLS_BASE_SIGKILL_TIMEOUT)
                ? 1000 * Math.min(parameters.number(Parameter.ODLS_BASE_SIGKILL_TIMEOUT), Integer.MAX_VALUE)
                : parameters.flag(Parameter.PROFILE) ? PROFILE_MILLIS : DEFAULT_MILLIS;
    }

    /**
     * The JVM lists its hooks to nobody. But they are the threads that were made before the thread that runs the
     * shutdown, and started after it. That holds if this thread is new, as a signal's is. It has started all hooks once
     * it waits. Ids count up as threads are made, and HotSpot lists threads in the order of their start.
     */
    static List<Thread> stillRunning(Thread shutdown) {
        List<Thread> hooks = new ArrayList<>();
        boolean after = false;
        for (Thread thread : liveThreads()) {
            if (after && thread.threadId() < shutdown.threadId() && !isJdksWorker(thread)) {
                hooks.add(thread);
            }
            after |= thread.equals(shutdown);
        }
        return hooks;
    }

    /** The JVM handles a signal in a thread that is named after it. Returns the status that it will exit with, or 0. */
    public static int signalStatus() {
        for (Thread thread : liveThreads()) {
            int signal = switch (thread.getName()) {
                case "SIGHUP handler" -> 1;
                case "SIGINT handler" -> 2;
                case "SIGTERM handler" -> 15;
                default -> 0;
            };
            if (signal != 0) {
                return 128 + signal;
            }
        }
        return 0;
    }

    /** One that was being started as the shutdown began looks like a hook, and may stay idle for a minute. */
    private static boolean isJdksWorker(Thread thread) {
        return thread.getClass() != Thread.class
                && thread.getClass().getModule().equals(Thread.class.getModule());
    }

    private static List<Thread> liveThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 256; ; room *= 4) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }
}
