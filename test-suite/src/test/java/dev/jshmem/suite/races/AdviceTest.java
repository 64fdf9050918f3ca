package dev.jshmem.suite.races;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Context;
import dev.jshmem.Mailbox;
import dev.jshmem.Pending;
import dev.jshmem.Reduction;
import dev.jshmem.SymmetricLock;
import dev.jshmem.suite.races.Scene.Step;
import dev.jshmem.tools.check.analysis.Advice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/** Each kind of advice is given for a race, and each way to follow it comes out clean. */
@Timeout(600)
class AdviceTest implements Trials {
    /** A program, with way 0 for the race and the others for the remedies. */
    private interface Ways {
        void play(Scene s, int way) throws Exception;
    }

    private record Example(int remedies, Ways ways) {}

    private static Example example(Advice advice) {
        return switch (advice) {
            case SAME_TYPE ->
                new Example(1, (s, way) -> {
                    s.on(0, () -> s.raw.asLongs().atomicAdd(0, 1, 1));
                    s.on(
                            1,
                            pick(
                                    way,
                                    () -> s.raw.asDoubles().atomicAdd(0, 1, 1),
                                    () -> s.raw.asLongs().atomicAdd(0, 1, 1)));
                });
            case AWAIT ->
                new Example(1, (s, way) -> {
                    Pending sum = s.shmem.world().reduceNb(Reduction.SUM, s.local);
                    Scene.run(remedy(way, sum::await), () -> System.out.println(s.local[0]), sum::await);
                });
            case AWAIT_AND_SYNCHRONIZE ->
                new Example(1, (s, way) -> {
                    Pending sum = s.shmem.world().reduceNb(Reduction.SUM, s.other, s.shared);
                    s.on(0, remedy(way, sum::await), () -> s.raise(1), sum::await);
                    s.on(1, s::awaitFlag, () -> s.other.get(0, 0), sum::await);
                });
            case AWAIT_BARRIER ->
                new Example(1, (s, way) -> {
                    s.on(0, () -> s.shared.put(0, 1, 1));
                    Pending barrier = s.shmem.world().barrierNb();
                    s.on(0, () -> s.raise(1));
                    s.on(1, s::awaitFlag, remedy(way, barrier::await), () -> s.shared.getLocal(0));
                    barrier.await();
                });
            case FENCE_OR_QUIET ->
                new Example(
                        2,
                        (s, way) -> s.on(
                                0,
                                () -> s.shared.put(0, 1, 1),
                                remedy(way, s.shmem::fence, s.shmem::quiet),
                                () -> s.shared.put(0, 2, 1)));
            case QUIET ->
                new Example(1, (s, way) -> {
                    try (Context context = s.shmem.createContext()) {
                        s.shared.with(context).getIntoNbi(0, s.local, 1);
                        Scene.run(remedy(way, context::quiet), () -> System.out.println(s.local[0]));
                    }
                });
            case ORDER_THREADS ->
                new Example(
                        3,
                        (s, way) -> s.on(
                                0, () -> onTwoThreads(way, () -> s.shared.setLocal(0, 1), () -> s.shared.getLocal(0))));
            case QUIET_AND_ORDER_THREADS ->
                new Example(
                        3,
                        (s, way) -> s.on(
                                0,
                                () -> onTwoThreads(
                                        way,
                                        () -> Scene.run(
                                                () -> s.shared.put(0, 1, 1), remedy(Math.min(way, 1), s.shmem::quiet)),
                                        () -> s.shared.get(0, 1))));
            case ORDER_WITH_THREADS ->
                new Example(1, (s, way) -> {
                    Handshake read = new Handshake();
                    Thread reader = Thread.ofPlatform()
                            .start(() -> Scene.run(() -> s.on(1, () -> s.shared.getLocal(0)), read::give));
                    Scene.run(
                            pick(way, read::await, reader::join),
                            s.shmem::barrierAll,
                            () -> s.on(0, () -> s.shared.put(0, 1, 1)));
                    reader.join();
                });
            case FENCE_STORE ->
                new Example(1, (s, way) -> {
                    s.on(0, () -> s.shared.setLocal(0, 1), remedy(way, s.shmem::fence), () -> s.raise(1));
                    s.on(1, s::awaitFlag, () -> s.shared.get(0, 0));
                });
            case FENCE_OR_QUIET_FIRST ->
                new Example(2, (s, way) -> {
                    s.on(0, () -> s.shared.put(0, 1, 1), remedy(way, s.shmem::fence, s.shmem::quiet), () -> s.raise(1));
                    s.on(1, s::awaitFlag, () -> s.shared.getLocal(0));
                });
            case QUIET_FIRST ->
                new Example(1, (s, way) -> {
                    s.on(0, () -> s.shared.getIntoNbi(0, s.local, 1), remedy(way, s.shmem::quiet));
                    s.shmem.syncAll();
                    s.on(1, () -> s.shared.setLocal(0, 1));
                });
            case QUIET_ON_ITS_THREAD ->
                new Example(2, (s, way) -> {
                    Step put =
                            () -> Scene.run(() -> s.shared.put(0, 1, 1), pick(way, () -> {}, s.shmem::quiet, () -> {}));
                    s.on(0, () -> Scene.together(put), pick(way, () -> {}, () -> {}, s.shmem::quiet));
                    s.shmem.syncAll();
                    s.on(1, () -> s.shared.getLocal(0));
                });
            case ORDER_BY_MESSAGE ->
                new Example(2, (s, way) -> {
                    try (Mailbox mailbox = s.shmem.world().createMailbox((_, _) -> s.shared.getLocal(0))) {
                        Step put = () -> s.on(0, () -> s.shared.put(0, 1, 1), s.shmem::quiet);
                        Step send = () -> s.on(0, () -> mailbox.send(0, 1));
                        Scene.run(
                                way == 2 ? put : send,
                                remedy(way % 2, mailbox::finish),
                                way == 2 ? send : put,
                                mailbox::finish);
                    }
                });
            case ORDER -> new Example(2, (s, way) -> onTwoPes(s, way, () -> s.shared.put(0, s.local, 0)));
            case ORDER_OR_ATOMICS ->
                new Example(
                        3,
                        (s, way) -> onTwoPes(
                                s,
                                way,
                                way == 3 ? () -> s.shared.atomicSet(0, s.me, 0) : () -> s.shared.put(0, s.me, 0)));
            case QUIET_AND_ORDER ->
                new Example(2, (s, way) -> {
                    try (Context context = s.shmem.createContext()) {
                        Step put = () -> s.shared.with(context).put(0, 1, 0);
                        onTwoPes(s, way, () -> Scene.run(put, remedy(Math.min(way, 1), context::quiet)));
                    }
                });
        };
    }

    private static Step pick(int way, Step... steps) {
        return steps[way];
    }

    private static Step remedy(int way, Step... remedies) {
        return way == 0 ? () -> {} : remedies[way - 1];
    }

    /** Way 1 has a barrier between the two PEs' steps, and way 2 a lock around each. */
    private static void onTwoPes(Scene s, int way, Step step) {
        SymmetricLock lock = s.shmem.allocateLock();
        Step own = way == 2 ? () -> lock.withLock(() -> Scene.run(step)) : step;
        s.on(0, own);
        Scene.run(remedy(way == 1 ? 1 : 0, s.shmem::barrierAll));
        s.on(1, own);
    }

    /** The ways are a join, a latch and a lock. */
    private static void onTwoThreads(int way, Step first, Step second) throws InterruptedException {
        CountDownLatch latch = new CountDownLatch(1);
        Handshake done = new Handshake();
        ReentrantLock lock = new ReentrantLock();
        Thread thread = Thread.ofPlatform()
                .start(() -> Scene.run(lock::lock, first, lock::unlock, latch::countDown, done::give));
        Scene.run(done::await, remedy(way, thread::join, latch::await, lock::lock), second);
        thread.join();
    }

    @Override
    public List<Trial> list() {
        List<Trial> trials = new ArrayList<>();
        for (Advice advice : Advice.values()) {
            IntStream.rangeClosed(0, example(advice).remedies)
                    .forEach(way -> trials.add(new Trial(
                            advice + " " + way,
                            2,
                            Trial.TCP,
                            Scene.program(
                                    Scene.Delay.NONE, s -> example(advice).ways.play(s, way)))));
        }
        return trials;
    }

    @TestFactory
    Stream<DynamicTest> followingItMendsTheRace() {
        Map<String, Outcome> outcomes = Trials.run(AdviceTest.class);
        return Arrays.stream(Advice.values())
                .map(advice -> DynamicTest.dynamicTest(advice.name(), () -> {
                    String text = outcomes.get(advice + " 0").assertRace();
                    String wording = Pattern.quote(advice.text()).replaceAll("%\\d\\$s", "\\\\E[^\n]+\\\\Q");
                    assertTrue(
                            Pattern.compile("To mend it: " + wording + "\n")
                                    .matcher(text)
                                    .find(),
                            text);
                    for (int way = 1; way <= example(advice).remedies; way++) {
                        outcomes.get(advice + " " + way).assertClean();
                    }
                }));
    }
}
