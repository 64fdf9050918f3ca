package dev.jshmem.spml.progress;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads of this PE that have waited for more than a moment, for reports of who waits for what.
 *
 * <p>Thousands of threads that each woke up to look at a word would fill a core. So when there are many, one of them,
 * the <i>watcher</i>, tests the {@linkplain Condition#isPassive() passive} conditions of the others, which sleep.
 * Platform threads have a watcher of their own, since a virtual one may find no free carrier.
 */
public final class LongWaits {
    /** Up to this many threads look for themselves. */
    private static final int FEW = 16;

    /** One thread's wait. */
    public static final class Wait {
        private final Thread thread = Thread.currentThread();
        private final Condition condition;
        private final long subject;
        private final long value;

        /** The wait during which this one began, as when a check asks a peer. */
        private @Nullable Wait outer;

        private Wait(Condition condition, long subject, long value) {
            this.condition = condition;
            this.subject = subject;
            this.value = value;
        }

        public Thread thread() {
            return thread;
        }

        /** Completes the sentence "PE 3 waits for ...". */
        public String describe() {
            return condition.describeWait(subject, value);
        }

        private int kind() {
            return thread.isVirtual() ? 1 : 0;
        }
    }

    private final Map<Thread, Wait> waits = new ConcurrentHashMap<>();

    /** For platform threads and for virtual ones. */
    private final AtomicReferenceArray<@Nullable Wait> watchers = new AtomicReferenceArray<>(2);

    private volatile long changeNanos;
    private volatile @Nullable Runnable check;

    LongWaits() {}

    /** The time since a long wait last began or ended, or 0 if there is none now. */
    public long unchangedNanos() {
        return waits.isEmpty() ? 0 : System.nanoTime() - changeNanos;
    }

    public List<Wait> current() {
        return List.copyOf(waits.values());
    }

    /** Has each thread in a long wait run this between its naps, until it is replaced by null. */
    public void checkWith(@Nullable Runnable newCheck) {
        check = newCheck;
    }

    Wait begin(Condition condition, long subject, long value) {
        Wait wait = new Wait(condition, subject, value);
        if (wait.thread instanceof BackgroundThread) { // it says nothing of whether the program is stalled
            return wait;
        }
        changeNanos = System.nanoTime();
        wait.outer = waits.put(wait.thread, wait);
        if (condition.isPassive()) {
            watchers.set(wait.kind(), wait); // the newest wait has the shortest naps
        }
        return wait;
    }

    /** The checks between two naps. Returns whether a watcher will wake this thread, so that it may sleep for long. */
    @SuppressWarnings("ReferenceEquality")
    boolean check(Wait wait) {
        Runnable current = check;
        if (current != null) {
            current.run();
        }
        wait.condition.checkPossible(wait.subject, wait.value);
        if (!wait.condition.isPassive() || wait.thread instanceof BackgroundThread) {
            return false;
        }
        if (watchers.get(wait.kind()) != wait && !watchers.compareAndSet(wait.kind(), null, wait)) {
            return waits.size() > FEW;
        }
        for (Wait other : waits.values()) {
            if (isWatchedWith(wait, other) && other.condition.isMet(other.subject, other.value)) {
                LockSupport.unpark(other.thread);
            }
        }
        return false;
    }

    /** If the watcher leaves, it wakes a successor. That also passes a failure of the job on to every sleeper. */
    void end(Wait wait) {
        if (wait.thread instanceof BackgroundThread) {
            return;
        }
        changeNanos = System.nanoTime();
        if (wait.outer == null) {
            waits.remove(wait.thread);
        } else {
            waits.put(wait.thread, wait.outer);
        }
        watchers.compareAndSet(wait.kind(), wait, null);
        if (watchers.get(wait.kind()) == null && !waits.isEmpty()) {
            for (Wait other : waits.values()) {
                if (isWatchedWith(wait, other)) {
                    LockSupport.unpark(other.thread);
                    return;
                }
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isWatchedWith(Wait wait, Wait other) {
        return other != wait && other.kind() == wait.kind() && other.condition.isPassive();
    }
}
