package dev.jshmem.suite.races;

import dev.jshmem.Cmp;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLongs;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** What a small program works with on one PE. The arrays are allocated, and a barrier follows it. */
final class Scene {
    private static final long DELAY_NANOS = 10_000_000;

    /** Which of a program's two accesses is held back. A verdict must not depend on that. */
    enum Delay {
        NONE,
        FIRST,
        SECOND
    }

    /** A step that may throw anything. */
    interface Step {
        void run() throws Exception;
    }

    interface Script {
        void play(Scene scene) throws Exception;
    }

    final Shmem shmem;
    final int me;
    final SymmetricInts shared;
    final SymmetricInts other;
    final SymmetricLongs flags;
    final SymmetricBytes raw;

    /** The local buffer. */
    final int[] local = new int[2];

    private final Delay delay;

    private Scene(Shmem shmem, Delay delay) {
        this.shmem = shmem;
        this.delay = delay;
        me = shmem.myPe();
        shared = shmem.allocateInts(2);
        other = shmem.allocateInts(2);
        flags = shmem.allocateLongs(4);
        raw = shmem.allocateBytes(8);
    }

    static Program program(Delay delay, Script script) {
        return shmem -> {
            script.play(new Scene(shmem, delay));
            shmem.barrierAll();
        };
    }

    void on(int pe, Step... steps) {
        if (me == pe) {
            run(steps);
        }
    }

    void first(Step... steps) {
        LockSupport.parkNanos(delay == Delay.FIRST ? DELAY_NANOS : 0);
        run(steps);
    }

    void second(Step... steps) {
        LockSupport.parkNanos(delay == Delay.SECOND ? DELAY_NANOS : 0);
        run(steps);
    }

    void raise(int pe) {
        flags.atomicSet(0, 1, pe);
    }

    void awaitFlag() {
        flags.waitUntil(0, Cmp.EQ, 1);
    }

    /** Runs each on a thread of its own, and waits for all. */
    static void together(Step... steps) {
        List<FutureTask<Void>> results = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        for (Step step : steps) {
            results.add(new FutureTask<>(() -> run(step), null));
            threads.add(Thread.ofPlatform().start(results.getLast()));
        }
        for (int i = 0; i < steps.length; i++) {
            run(threads.get(i)::join, results.get(i)::get);
        }
    }

    static void run(Step... steps) {
        try {
            for (Step step : steps) {
                step.run();
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
