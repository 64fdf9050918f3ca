package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.analysis.Reports;
import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.threads.Strand;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What the checker keeps for one of the JVM's threads. */
public final class ProgramThread implements Strand.Runner {
    /** So many element calls between two other calls get a line of their own, where no agent announces it. */
    private static final int EXACT_GUESSES = 16;

    private static final int GUESSES = 8;
    private static final WeakReference<Object> NO_STREAM = new WeakReference<>(null);

    final long id;
    final Marks marks = new Marks(this);
    public final UpdateBurst burst = new UpdateBurst(this);
    private final WeakReference<Thread> thread;

    /** The line of the library call that it is in, as the agent announces it. */
    public int location;

    /** The PE that it last called, or else that of the thread that gave it its work. */
    public @Nullable Employer employer;

    /** Its own, or that of the stream's task which it is running. */
    private volatile Strand strand;

    /** Those that the running tasks have interrupted, innermost first. */
    private final Deque<Task> tasks = new ArrayDeque<>(0);

    /** What the tasks that it has run to their end did. */
    private Clock endedTasks = Clock.START;

    /** The last stream for which it began to order the tasks. */
    WeakReference<Object> orderedStream = NO_STREAM;

    /** How many class initializers it is in. */
    int initializers;

    /** Grows with each of its events. */
    public long steps;

    long stepsBeforeInitializer;

    /** By location: the array or segment that it last used there. */
    @Nullable
    BufferVisit[] visits = BufferVisit.NONE;

    /** By address. */
    @Nullable
    SegmentMarks[] segments = SegmentMarks.NONE;

    // By watch: the line that was last found for it, in which interval, and how often.
    private final @Nullable Watch[] guessedWatches = new Watch[GUESSES];
    private final int[] guessedLocations = new int[GUESSES];
    private final int[] guessedIntervals = new int[GUESSES];
    private final int[] guessCounts = new int[GUESSES];

    private record Task(
            Object task, Strand interrupted, @Nullable Employer employer) {}

    ProgramThread(Thread thread, Clock known) {
        this.thread = new WeakReference<>(thread);
        id = thread.threadId();
        String name = thread.getName();
        strand = new Strand(name.isEmpty() ? "thread #" + id : "thread " + Reports.quoted(name), this, known);
    }

    public Strand strand() {
        return strand;
    }

    @Override
    public void logAccesses() {
        // A virtual thread keeps its carrier in an initializer. The log's holder may need that carrier to go on.
        if (initializers == 0 || !isCurrent() || !Thread.currentThread().isVirtual()) {
            marks.log();
        }
    }

    /** For a call of the library, which may wait in any case. */
    public void logNow() {
        marks.log();
    }

    @Override
    public boolean hasEnded() {
        Thread alive = thread.get();
        return (alive == null || alive.getThreadGroup() == null) && !marks.hasUnlogged();
    }

    boolean isCurrent() {
        return Thread.currentThread().threadId() == id;
    }

    /** A stream's tasks are unordered even if one thread happens to run them, so each gets a strand of its own. */
    void beginTask(Object task, Clock known) {
        logAccesses();
        tasks.push(new Task(task, strand, employer));
        strand = new Strand("a task of a parallel stream", this, known);
    }

    @SuppressWarnings("ReferenceEquality") // the program's equals must not run
    void endTask(Object task) {
        Task running = tasks.peek();
        if (running != null && running.task == task) {
            tasks.pop();
            endedTasks = endedTasks.join(strand.end());
            strand = running.interrupted;
            employer = running.employer;
        }
    }

    /** The program asks which thread it is on, so it may rely on all that this thread has done. */
    void followOwnPast() {
        strand.acquire(endedTasks);
        for (Task task : tasks) {
            strand.acquire(task.interrupted.release());
        }
    }

    /** The line of an element call on a watch, from a walk of the stack or from the last one. */
    int guessed(Watch watch) {
        int slot = watch.serial & (GUESSES - 1);
        boolean same = watch.equals(guessedWatches[slot]) && guessedIntervals[slot] == marks.interval();
        if (!same || guessCounts[slot] <= EXACT_GUESSES) {
            AccessLog log = watch.memory.employer.log();
            guessedLocations[slot] = log == null ? 1 : log.guessLocation(this, watch);
            guessedWatches[slot] = watch;
            guessedIntervals[slot] = marks.interval();
            guessCounts[slot] = same ? guessCounts[slot] + 1 : 1;
        }
        return guessedLocations[slot];
    }
}
