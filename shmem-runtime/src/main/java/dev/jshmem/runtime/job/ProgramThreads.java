package dev.jshmem.runtime.job;

import java.util.Arrays;
import java.util.Set;

/**
 * The program's threads in one PE: the one that called init, and the platform threads of a group. The JDK lists no
 * virtual threads.
 */
record ProgramThreads(Thread main, ThreadGroup group) {
    private static final String LIBRARY_PREFIX = "jshmem-";

    /** An embedded PE has a group of its own. Otherwise all threads of the process count. */
    static ProgramThreads ofCaller(boolean embedded) {
        Thread main = Thread.currentThread();
        ThreadGroup group = main.getThreadGroup();
        while (!embedded && group.getParent() != null) {
            group = group.getParent();
        }
        return new ProgramThreads(main, group);
    }

    /** Whether a thread other than those that wait in the library is at work at this moment. It walks stacks. */
    boolean anyWorks(Set<Thread> waiting) {
        if (!waiting.contains(main) && works(main)) {
            return true;
        }
        Thread[] threads = new Thread[group.activeCount() + 1];
        return Arrays.stream(threads, 0, group.enumerate(threads))
                .filter(thread -> !waiting.contains(thread) && !thread.getName().startsWith(LIBRARY_PREFIX))
                .anyMatch(this::works);
    }

    /**
     * A thread works if it computes or sleeps, but not if it waits for another thread. Servers and monitors live as
     * long as the process and would hide every deadlock. So native calls, such as reads, count in the main thread only,
     * and a daemon's sleep does not count unless the main thread is a daemon too, whose children inherit that.
     */
    private boolean works(Thread thread) {
        return switch (thread.getState()) {
            case RUNNABLE -> thread.equals(main) || runsJava(thread.getStackTrace());
            case TIMED_WAITING -> (main.isDaemon() || !thread.isDaemon()) && sleeps(thread.getStackTrace());
            default -> false;
        };
    }

    private static boolean runsJava(StackTraceElement[] stack) {
        return stack.length > 0 && !stack[0].isNativeMethod();
    }

    private static boolean sleeps(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .anyMatch(frame -> frame.getClassName().equals("java.lang.Thread")
                        && frame.getMethodName().equals("sleep"));
    }
}
