package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.threads.SyncObject;
import dev.jshmem.tools.check.threads.SyncPoint;
import dev.jshmem.tools.check.threads.WeakIdentityMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the {@link ProgramThread} of a thread, and knows how much of the threads' order can be seen. */
public final class ThreadRegistry {
    private static final int SLOTS = 1024;
    private static final WeakIdentityMap<ProgramThread> ALL = new WeakIdentityMap<>();

    /** By the low bits of their ids. It is much faster than a {@link ThreadLocal}, and pools cannot clear it. */
    private static final @Nullable ProgramThread[] RECENT = new ProgramThread[SLOTS];

    // Under the agent this is the main thread. As constants, they let the JIT fold its lookups away.
    private static final Thread FIRST_THREAD = Thread.currentThread();
    private static final ProgramThread FIRST =
            ALL.putIfAbsent(FIRST_THREAD, new ProgramThread(FIRST_THREAD, Clock.START));

    /** What the class initializers did that used the library. Any thread may rely on them. */
    static final SyncPoint INITIALIZERS = new SyncPoint();

    /** Null while all of Java's synchronization is seen. */
    private static volatile @Nullable String blindness =
            "this JVM has no agent of the checker, so the threads of a PE count as one, and loads and stores of Java arrays"
                    + " and segments are not seen. oshrun --check adds it. Elsewhere, start Java with"
                    + " -javaagent: and the jar of dev.jshmem:jshmem, as docs/checking.md shows.";

    /** Set before the program's second thread starts. Until then there is nothing to order, and no hook does anything. */
    static boolean hasSeveral;

    private static final Set<String> GAPS = ConcurrentHashMap.newKeySet();
    private static volatile int gapCount;

    private ThreadRegistry() {}

    @SuppressWarnings("ReferenceEquality")
    public static ProgramThread current() {
        Thread thread = Thread.currentThread();
        if (thread == FIRST_THREAD) {
            return FIRST;
        }
        ProgramThread recent = RECENT[(int) thread.threadId() & (SLOTS - 1)];
        return recent != null && recent.id == thread.threadId() ? recent : lookUp(thread);
    }

    static boolean isOnFirstThread() {
        return Thread.currentThread().threadId() == FIRST.id;
    }

    public static void agentStarted() {
        SyncObject.of(FIRST_THREAD); // others may interrupt it or wait for it, though no hook has seen it start
        blindness = null;
    }

    /** Whether threads can be told apart with no false alarm. */
    public static boolean seesOrder() {
        return blindness == null;
    }

    public static @Nullable String blindness() {
        return blindness;
    }

    /** Some synchronization will not be seen, so from now on the threads of a PE count as one. */
    public static void loseOrder(String reason) {
        if (seesOrder()) {
            blindness = reason + ", so the threads of a PE count as one, and not every access is seen.";
        }
    }

    /** Some accesses will not be seen. Each PE that is checked says so. */
    public static void addGap(String text) {
        GAPS.add(text);
        gapCount = GAPS.size();
    }

    public static int gapCount() {
        return gapCount;
    }

    public static List<String> gaps() {
        return List.copyOf(GAPS);
    }

    /** What every thread may rely on. */
    public static Clock initializers() {
        return INITIALIZERS.clock();
    }

    static @Nullable ProgramThread find(Thread thread) {
        return ALL.get(thread);
    }

    static void expectSeveral() {
        if (!hasSeveral) {
            hasSeveral = true;
            ProgramBuffers.watchAll();
        }
    }

    static boolean isOfLibrary(Thread thread) {
        return thread.getName().startsWith("jshmem-");
    }

    private static ProgramThread lookUp(Thread thread) {
        ProgramThread found = ALL.get(thread);
        if (found == null) {
            found = ALL.putIfAbsent(thread, create(thread));
        }
        RECENT[(int) thread.threadId() & (SLOTS - 1)] = found;
        return found;
    }

    private static ProgramThread create(Thread thread) {
        SyncObject start = SyncObject.find(thread);
        if (start != null && start.employer != null) {
            ProgramThread started = new ProgramThread(thread, start.monitor.clock());
            started.employer = start.employer instanceof Employer employer ? employer : null;
            return started;
        }
        Clock known = Clock.START;
        if (seesOrder() && !isOfLibrary(thread)) {
            // The JVM or native code has started it, as for a signal or a cleaner, so anything may have come before.
            expectSeveral();
            SyncObject.of(thread);
            for (ProgramThread other : ALL.values()) {
                known = known.join(other.strand().release());
            }
        }
        return new ProgramThread(thread, known);
    }
}
