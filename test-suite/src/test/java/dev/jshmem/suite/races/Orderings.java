package dev.jshmem.suite.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.suite.races.Scene.Step;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ways to run one step and then another on two threads, one to a method. Those named {@code by} order the two under Java's
 * rules. Those named {@code notBy} only seem to.
 */
@SuppressWarnings({"FutureReturnValueIgnored", "ThreadPriorityCheck", "JdkObsolete", "LockNotBeforeTry"})
final class Orderings {
    private static final VarHandle FLAG = flagHandle();
    private static final AtomicIntegerFieldUpdater<Orderings> UPDATER =
            AtomicIntegerFieldUpdater.newUpdater(Orderings.class, "flag");
    private static volatile Object latest = "";

    private final Runnable first;
    private final Runnable second;
    private final Handshake handshake = new Handshake();
    private volatile int flag;
    private volatile int otherFlag;
    private boolean done;

    Orderings(Runnable first, Runnable second) {
        this.first = first;
        this.second = second;
    }

    /** The first step and what follows it, and only then on another thread what precedes the second. */
    private void inTurn(Step afterFirst, Step beforeSecond) {
        Scene.together(
                () -> Scene.run(first::run, afterFirst, handshake::give),
                () -> Scene.run(handshake::await, beforeSecond, second::run));
    }

    /** The same, where the second thread's wait is the only thing that holds it back. */
    private void signalled(Step afterFirst, Step beforeSecond) {
        Scene.together(() -> Scene.run(first::run, afterFirst), () -> Scene.run(beforeSecond, second::run));
    }

    private static Step until(BooleanSupplier condition) {
        return () -> {
            while (!condition.getAsBoolean()) {
                Thread.yield();
            }
        };
    }

    // Threads.

    void byStart() throws Exception {
        first.run();
        Thread.ofPlatform().start(second).join();
    }

    void byJoinOfAVirtualThread() throws Exception {
        Thread.ofVirtual().start(first).join();
        second.run();
    }

    void byIsAlive() {
        Thread thread = Thread.ofPlatform().start(first);
        Scene.run(until(() -> !thread.isAlive()), second::run);
    }

    void byInterrupt() throws Exception {
        Thread sleeper = Thread.ofPlatform().start(() -> {
            try {
                Thread.sleep(600_000);
            } catch (InterruptedException e) {
                second.run();
            }
        });
        Scene.run(first::run, sleeper::interrupt, sleeper::join);
    }

    void byAnInterruptOfThisThread() {
        Thread own = Thread.currentThread();
        Thread worker = Thread.ofPlatform().start(() -> Scene.run(first::run, own::interrupt));
        Scene.run(until(Thread::interrupted), second::run, worker::join);
    }

    void notByAJoinThatTimesOut() throws Exception {
        Handshake over = new Handshake();
        Thread thread = Thread.ofPlatform().start(() -> Scene.run(first::run, handshake::give, over::await));
        Scene.run(handshake::await, () -> thread.join(1), second::run, over::give, thread::join);
    }

    void notByPrinting() {
        inTurn(() -> System.out.printf("%d %s%n", 1, "and"), () -> System.out.printf("%d %s%n", 2, "and"));
    }

    // Monitors.

    private synchronized void exclusively(Runnable step) {
        step.run();
    }

    private static synchronized void exclusivelyInTheClass(Runnable step) {
        step.run();
    }

    void byABlock() {
        Step block = () -> {
            synchronized (this) {
                done = !done;
            }
        };
        inTurn(block, block);
    }

    void byABlockThatThrows() {
        Step block = () -> assertThrows(IllegalStateException.class, () -> {
            synchronized (this) {
                throw new IllegalStateException();
            }
        });
        inTurn(block, block);
    }

    void byAMethodThatThrows() {
        Step method = () -> assertThrows(
                IllegalStateException.class,
                () -> exclusively(() -> {
                    throw new IllegalStateException();
                }));
        inTurn(method, method);
    }

    void byAStaticMethod() {
        Scene.together(
                () -> Scene.run(() -> exclusivelyInTheClass(first), handshake::give),
                () -> Scene.run(handshake::await, () -> exclusivelyInTheClass(second)));
    }

    void byWaitAndNotify() {
        Scene.together(
                () -> Scene.run(
                        handshake::await,
                        first::run,
                        () -> exclusively(() -> {
                            done = true;
                            notifyAll();
                        })),
                () -> {
                    synchronized (this) {
                        for (handshake.give(); !done; ) {
                            wait();
                        }
                        second.run();
                    }
                });
    }

    void notByTwoMonitors() {
        inTurn(() -> exclusively(() -> {}), () -> exclusivelyInTheClass(() -> {}));
    }

    // Volatiles and handles.

    void byAVolatile() {
        signalled(() -> flag = 1, until(() -> flag == 1));
    }

    void byAStaticVolatile() {
        signalled(() -> latest = this, until(() -> latest.equals(this)));
    }

    void byAVarHandleAndItsField() {
        signalled(() -> FLAG.setRelease(this, 1), until(() -> flag == 1));
    }

    void byAFieldAndItsUpdater() {
        signalled(() -> flag = 1, until(() -> UPDATER.compareAndSet(this, 1, 2)));
    }

    void byFences() {
        inTurn(VarHandle::releaseFence, VarHandle::acquireFence);
    }

    void notByTwoVolatiles() {
        inTurn(() -> flag = 1, () -> System.out.println(otherFlag));
    }

    void notByTwoReadsOfAVolatile() {
        inTurn(() -> System.out.println(flag), () -> System.out.println(flag));
    }

    // Concurrent objects.

    void byAnAtomic() {
        AtomicLong count = new AtomicLong();
        signalled(count::incrementAndGet, until(() -> count.get() == 1));
    }

    void byALatch() {
        CountDownLatch latch = new CountDownLatch(1);
        signalled(latch::countDown, latch::await);
    }

    void byASemaphore() {
        Semaphore semaphore = new Semaphore(0);
        signalled(semaphore::release, semaphore::acquire);
    }

    void byACondition() {
        ReentrantLock lock = new ReentrantLock();
        Condition changed = lock.newCondition();
        Scene.together(
                () -> Scene.run(
                        handshake::await, first::run, lock::lock, () -> done = true, changed::signal, lock::unlock),
                () -> {
                    lock.lock();
                    for (handshake.give(); !done; ) {
                        changed.await();
                    }
                    Scene.run(second::run, lock::unlock);
                });
    }

    void byAWriteLockAndItsReadLock() {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        inTurn(() -> Scene.run(lock.writeLock()::lock, lock.writeLock()::unlock), lock.readLock()::lock);
    }

    void byAQueueSeenAsACollection() {
        Collection<String> queue = new ConcurrentLinkedQueue<>();
        signalled(() -> queue.add("go"), until(() -> !new ArrayList<>(queue).isEmpty()));
    }

    void byAViewOfAMap() {
        Map<String, String> map = new ConcurrentHashMap<>();
        Set<String> keys = Collections.unmodifiableMap(map).keySet();
        signalled(() -> map.put("go", ""), until(() -> keys.contains("go")));
    }

    void byASynchronizedList() {
        List<String> list = Collections.synchronizedList(new ArrayList<>());
        signalled(() -> list.add("go"), until(() -> !list.isEmpty()));
    }

    void byTheFunctionOfAMap() {
        Map<String, String> map = new ConcurrentHashMap<>();
        Scene.together(
                () -> map.computeIfAbsent("go", key -> {
                    first.run();
                    return key;
                }),
                () -> Scene.run(until(() -> map.containsKey("go")), second::run));
    }

    void byTwoFunctionsOfAMap() {
        Map<String, String> map = new ConcurrentHashMap<>();
        Function<Runnable, Step> merge = step -> () -> map.compute("key", (key, _) -> {
            step.run();
            return key;
        });
        Scene.together(
                merge.apply(() -> Scene.run(handshake::give, () -> Thread.sleep(20), first::run)),
                () -> Scene.run(handshake::await, merge.apply(second)));
    }

    void notByAFunctionThatThrewEarlier() {
        Map<String, String> map = new ConcurrentHashMap<>();
        Scene.together(
                () -> {
                    try {
                        map.computeIfAbsent("key", key -> key.substring(9));
                    } catch (IndexOutOfBoundsException e) {
                        Scene.run(first::run, handshake::give);
                    }
                },
                () -> Scene.run(handshake::await, () -> assertNull(map.get("key")), second::run));
    }

    void byAnAdditionThatTheJdkMakes() {
        Collection<String> queue = new ConcurrentLinkedQueue<>();
        signalled(() -> Collections.addAll(queue, "go"), until(() -> !queue.isEmpty()));
    }

    void byAConvertedStamp() {
        StampedLock lock = new StampedLock();
        inTurn(() -> lock.tryConvertToReadLock(lock.writeLock()), lock::readLock);
    }

    void byATreeOfPhasers() {
        Phaser root = new Phaser();
        signalled(new Phaser(root, 1)::arriveAndAwaitAdvance, new Phaser(root, 1)::arriveAndAwaitAdvance);
    }

    void byAnExchanger() {
        Exchanger<String> exchanger = new Exchanger<>();
        signalled(() -> exchanger.exchange("a"), () -> exchanger.exchange("b"));
    }

    void byAPhaser() {
        Phaser phaser = new Phaser(2);
        signalled(phaser::arrive, phaser::arriveAndAwaitAdvance);
    }

    void byTheActionOfABarrier() {
        CyclicBarrier barrier = new CyclicBarrier(2, first);
        Scene.together(
                () -> Scene.run(until(() -> barrier.getNumberWaiting() == 1), barrier::await),
                () -> Scene.run(barrier::await, second::run));
    }

    void notByTheNextRoundOfABarrier() {
        CyclicBarrier barrier = new CyclicBarrier(2);
        Scene.together(
                () -> Scene.run(handshake::await, () -> Thread.sleep(5), barrier::await, first::run, barrier::await),
                () -> Scene.run(handshake::give, barrier::await, second::run, barrier::await));
    }

    void notByTwoCountDowns() {
        CountDownLatch latch = new CountDownLatch(2);
        inTurn(latch::countDown, latch::countDown);
    }

    void notByAnOrdinaryList() {
        List<String> list = new ArrayList<>();
        inTurn(() -> list.add("go"), () -> assertTrue(list.contains("go")));
    }

    // Tasks.

    void byAPoolsClose() {
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            pool.execute(first);
        }
        second.run();
    }

    void byASubmissionToAThreadThatIsThere() throws Exception {
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            pool.submit(() -> {}).get();
            first.run();
            pool.execute(second);
        }
    }

    void byAFutureThatFails() {
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            Future<?> future = pool.submit(() -> {
                first.run();
                throw new IllegalStateException();
            });
            assertThrows(ExecutionException.class, future::get);
            second.run();
        }
    }

    void byACompletionService() throws Exception {
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            ExecutorCompletionService<String> service = new ExecutorCompletionService<>(pool);
            service.submit(first, "");
            service.take();
            second.run();
        }
    }

    void byASchedule() throws Exception {
        try (ScheduledExecutorService pool = Executors.newScheduledThreadPool(1)) {
            pool.submit(() -> {}).get();
            first.run();
            pool.schedule(second, 1, TimeUnit.MILLISECONDS).get();
        }
    }

    void byAPoolOfVirtualThreads() {
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            pool.execute(() -> Scene.run(() -> Thread.sleep(1), first::run));
        }
        second.run();
    }

    void byTheFirstResultOfVirtualThreads() throws Exception {
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            pool.invokeAny(List.of(Executors.callable(first, "")));
            second.run();
        }
    }

    void byADependentFuture() {
        CompletableFuture<String> start = new CompletableFuture<>();
        CompletableFuture<Void> end = start.thenRunAsync(second);
        Scene.together(() -> Scene.run(first::run, () -> start.complete("")));
        end.join();
    }

    void byAllOfSomeFutures() {
        CompletableFuture.allOf(CompletableFuture.runAsync(first), CompletableFuture.runAsync(() -> {}))
                .join();
        second.run();
    }

    void byAPoolsQuiescence() {
        try (ForkJoinPool pool = new ForkJoinPool(2)) {
            pool.execute(() -> Scene.run(handshake::give, first::run));
            Scene.run(handshake::await, until(() -> pool.awaitQuiescence(1, TimeUnit.MINUTES)), second::run);
        }
    }

    void byATimer() {
        Timer timer = new Timer();
        CountDownLatch ran = new CountDownLatch(1);
        first.run();
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        Scene.run(second::run, ran::countDown);
                    }
                },
                1);
        Scene.run(ran::await, timer::cancel);
    }

    void byAPublisher() {
        CompletableFuture<Void> consumed;
        try (SubmissionPublisher<String> publisher = new SubmissionPublisher<>()) {
            consumed = publisher.consume(_ -> second.run());
            first.run();
            publisher.submit("go");
        }
        consumed.join();
    }

    void byTheStartOfAStream() {
        first.run();
        IntStream.range(0, 64).parallel().filter(i -> i == 17).forEach(_ -> second.run());
    }

    void byTheEndOfAStream() {
        assertEquals(
                64,
                IntStream.range(0, 64).parallel().map(i -> runFirstAt(17, i)).sum());
        second.run();
    }

    void byTheOrderOfAStream() {
        IntStream.range(0, 64).parallel().map(i -> i).forEachOrdered(i -> {
            runFirstAt(3, i);
            if (i == 60) {
                second.run();
            }
        });
    }

    void byAConcurrentCollector() {
        IntStream.range(0, 64)
                .parallel()
                .boxed()
                .collect(Collectors.toConcurrentMap(_ -> 0, _ -> 1, (count, _) -> {
                    Scene.run(count == 3 ? first::run : count == 60 ? second::run : () -> {});
                    return count + 1;
                }))
                .clear();
    }

    private int runFirstAt(int at, int i) {
        if (i == at) {
            first.run();
        }
        return 1;
    }

    /** A pool of one runs all tasks on one thread, which a thread's own values may rely on. */
    void byTheThreadOfAStreamsTasks() {
        ThreadLocal<AtomicBoolean> used = ThreadLocal.withInitial(AtomicBoolean::new);
        inAPoolOfOne(_ -> {
            AtomicBoolean own = used.get();
            (own.getPlain() ? second : first).run();
            own.setPlain(true);
        });
    }

    void notByTheLuckOfAStreamsTasks() {
        inAPoolOfOne(i -> (i == 0 ? first : second).run());
    }

    private void inAPoolOfOne(IntConsumer element) {
        try (ForkJoinPool pool = new ForkJoinPool(1)) {
            pool.execute(() -> Scene.run(() -> IntStream.range(0, 2).parallel().forEach(element), handshake::give));
            handshake.await(); // a wait for the pool could run a task here
        }
    }

    void notByThePoolsQueue() {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
        Handshake over = new Handshake();
        pool.prestartAllCoreThreads();
        pool.execute(() -> Scene.run(first::run, () -> pool.execute(handshake::give), over::await));
        Scene.run(handshake::await, () -> pool.execute(() -> {}), second::run, over::give, pool::close);
    }

    private static VarHandle flagHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(Orderings.class, "flag", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no flag", e);
        }
    }
}
