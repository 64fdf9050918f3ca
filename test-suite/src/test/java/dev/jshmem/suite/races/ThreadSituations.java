package dev.jshmem.suite.races;

import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The suite's "hybrid", with Java's nearest match for each construct of OpenMP. */
final class ThreadSituations {
    /** Runs two steps on the threads of a PE. */
    private interface Construct {
        void run(Scene.Step first, Scene.Step second) throws Exception;
    }

    private ThreadSituations() {}

    static List<Situation> all() {
        Situation.Category category = new Situation.Category("hybrid");
        category.race(s -> onABuffer(s, ThreadSituations::loop));
        category.clean(s -> onABuffer(s, ThreadSituations::orderedLoop));
        addPairs(category, ThreadSituations::onABuffer);
        category.clean(s -> onAnElement(s, ThreadSituations::orderedLoop));
        category.race(s -> onAnElement(s, ThreadSituations::loop));
        addPairs(category, ThreadSituations::onAnElement);
        category.race(s -> besideTheWriter(s, s.shmem::quiet, s.shmem::syncAll, s.shmem::syncAll));
        category.race(s -> besideTheWriter(s, s.shmem::fence, () -> s.raise(1), () -> s.on(1, s::awaitFlag)));
        return category.situations;
    }

    private static void addPairs(Situation.Category category, BiConsumer<Scene, Construct> program) {
        List<Function<Boolean, Construct>> constructs = List.of(
                waits -> (first, second) -> team(waits, member -> member == 0, first, second),
                waits -> (first, second) -> {
                    AtomicBoolean taken = new AtomicBoolean();
                    team(waits, _ -> !taken.getAndSet(true), first, second);
                },
                waits -> (first, second) -> sections(waits, first, second),
                waits -> (first, second) -> task(waits, first, second));
        for (Function<Boolean, Construct> construct : constructs) {
            category.clean(s -> program.accept(s, construct.apply(true)));
            category.race(s -> program.accept(s, construct.apply(false)));
        }
    }

    private static void onABuffer(Scene s, Construct construct) {
        s.on(
                0,
                () -> construct.run(
                        () -> s.first(() -> s.shared.getIntoNbi(0, s.local, 1), s.shmem::quiet),
                        () -> s.second(() -> System.out.println("it holds " + s.local[0]))));
    }

    private static void onAnElement(Scene s, Construct construct) {
        s.on(0, () -> s.shared.putNbi(0, s.local, 1), s.shmem::quiet);
        if (s.me != 1) {
            s.shmem.syncAll();
        }
        s.on(1, () -> construct.run(() -> s.first(s.shmem::syncAll), () -> s.second(() -> s.shared.getLocal(0))));
    }

    /** One thread of PE 0 puts. Another one synchronizes later, but by no rule. */
    private static void besideTheWriter(Scene s, Scene.Step afterPut, Scene.Step beside, Scene.Step elsewhere) {
        Handshake done = new Handshake();
        s.on(
                0,
                () -> Scene.together(
                        () -> s.first(() -> s.shared.put(0, s.local, 1), afterPut, done::give),
                        () -> s.second(done::await, beside)));
        if (s.me != 0) {
            Scene.run(elsewhere);
        }
        s.on(1, () -> s.shared.getLocal(0));
    }

    private static void loop(Scene.Step first, Scene.Step second) {
        IntStream.range(0, 2).parallel().forEach(i -> Scene.run(i == 0 ? first : second));
    }

    private static void orderedLoop(Scene.Step first, Scene.Step second) {
        IntStream.range(0, 2).parallel().forEachOrdered(i -> Scene.run(i == 0 ? first : second));
    }

    /** The chosen one of two threads takes the first step, and both the second. */
    private static void team(boolean waits, Predicate<Integer> isChosen, Scene.Step first, Scene.Step second) {
        CyclicBarrier barrier = new CyclicBarrier(2);
        Function<Integer, Scene.Step> member = number -> () -> {
            if (isChosen.test(number)) {
                first.run();
            }
            if (waits) {
                barrier.await();
            }
            second.run();
        };
        Scene.together(member.apply(0), member.apply(1));
    }

    private static void sections(boolean waits, Scene.Step first, Scene.Step second) throws Exception {
        try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
            Future<?> firstDone = pool.submit(() -> Scene.run(first));
            if (waits) {
                firstDone.get();
            }
            pool.submit(() -> Scene.run(second)).get();
            firstDone.get();
        }
    }

    private static void task(boolean waits, Scene.Step first, Scene.Step second) throws Exception {
        Handshake started = new Handshake();
        try (ForkJoinPool pool = new ForkJoinPool(1)) {
            ForkJoinTask<?> task = pool.submit(() -> Scene.run(started::give, first));
            started.await();
            if (waits) {
                task.join();
            }
            second.run();
            task.join();
        }
    }
}
