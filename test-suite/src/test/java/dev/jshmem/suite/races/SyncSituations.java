package dev.jshmem.suite.races;

import dev.jshmem.Context;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLock;
import dev.jshmem.Team;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Each kind of synchronization, where it suffices and where it does not. */
final class SyncSituations {
    private SyncSituations() {}

    static List<Situation> all() {
        Situation.Category category = new Situation.Category("sync");
        category.race(s -> getAndLoad(s, () -> {}));
        category.clean(s -> getAndLoad(s, s.shmem::barrierAll));
        category.race(s -> getAndLoad(s, s.shmem::fence));
        category.clean(s -> getAndLoad(s, s.shmem::quiet));
        category.clean(s -> reuseAfterAnswer(s, s::awaitFlag));
        category.race(s -> reuseAfterAnswer(s, () -> {}));
        category.race(s -> putAndGet(s, 0, () -> {}));
        category.clean(s -> putAndGet(s, 0, s.shmem::barrierAll));
        category.clean(s -> putAndGet(s, 1, s.shmem::quiet, s.shmem.world()::sync));
        category.race(s -> putAndGet(s, 1, s.shmem::quiet));
        category.clean(s -> s.on(0, () -> put(s, 1), s.shmem::fence, () -> put(s, 1)));
        category.race(s -> s.on(0, () -> s.shared.getIntoNbi(0, new int[1], 1), s.shmem::fence, () -> put(s, 1)));
        category.clean(s -> {
            SymmetricLock lock = s.shmem.allocateLock();
            s.on(0, () -> s.first(() -> lock.withLock(() -> put(s, 1))));
            s.on(1, () -> s.second(() -> lock.withLock(() -> put(s, 1))));
        });
        category.race(s -> {
            SymmetricLock lock = s.shmem.allocateLock(); // the flag only settles who takes it first
            s.on(0, s::awaitFlag, () -> s.first(() -> lock.withLock(() -> put(s, 1))));
            s.on(1, lock::lock, lock::unlock, () -> s.raise(0), () -> s.second(() -> put(s, 1)));
        });
        category.race(s -> announce(s, () -> s.second(() -> s.shared.getLocal(0), s::awaitFlag)));
        category.clean(s -> announce(s, () -> s.second(s::awaitFlag, () -> s.shared.getLocal(0))));
        category.clean(s -> pollSignal(s, () -> s.flags.signalFetch(0) == 1));
        category.race(s -> pollSignal(s, () -> {
            VarHandle.acquireFence();
            return s.flags.getLocal(0) == 1;
        }));
        category.clean(s -> twoPutsOnAContext(s, Context::quiet));
        category.race(s -> twoPutsOnAContext(s, _ -> s.shmem.quiet()));
        category.clean(s -> putAfterReduction(s, s.shared, s.shmem::barrierAll));
        category.race(s -> putAfterReduction(s, s.other, () -> {}));
        category.race(s -> syncEvenPes(s, 2, 3));
        category.clean(s -> syncEvenPes(s, 0, 2));
        return category.situations;
    }

    private static void put(Scene s, int pe) {
        s.shared.put(0, s.local, 0, 1, pe);
    }

    private static void getAndLoad(Scene s, Scene.Step between) {
        s.on(0, () -> s.first(() -> s.shared.getIntoNbi(0, s.local, 1)));
        Scene.run(between);
        s.on(0, () -> s.second(() -> System.out.println(s.local[0])));
    }

    /** If PE 1 answers only once it has seen the signal, the data has arrived, and so its source has been read. */
    private static void reuseAfterAnswer(Scene s, Scene.Step beforeAnswer) {
        s.on(
                0,
                () -> s.first(() -> s.shared.putSignalNbi(0, s.local, s.flags, 0, 1, SignalOp.SET, 1)),
                s::awaitFlag,
                () -> s.local[0] = 7);
        s.on(1, () -> s.second(beforeAnswer, () -> s.shared.putSignal(0, s.local, s.flags, 0, 1, SignalOp.SET, 0)));
    }

    private static void putAndGet(Scene s, int reader, Scene.Step... between) {
        s.on(0, () -> s.first(() -> put(s, 1)));
        Scene.run(between);
        s.on(reader, () -> s.second(() -> s.shared.getInto(0, s.local, 1)));
    }

    private static void announce(Scene s, Scene.Step reader) {
        s.on(0, () -> s.first(() -> put(s, 1), s.shmem::fence, () -> s.raise(1)));
        s.shmem.quiet();
        s.on(1, reader);
    }

    private static void pollSignal(Scene s, BooleanSupplier arrived) {
        s.on(1, () -> s.first(() -> s.shared.putSignal(0, s.local, s.flags, 0, 1, SignalOp.ADD, 0)));
        s.on(
                0,
                () -> s.second(() -> {
                    while (!arrived.getAsBoolean()) {
                        LockSupport.parkNanos(100_000);
                    }
                    s.shared.getLocal(0);
                }));
    }

    private static void twoPutsOnAContext(Scene s, Consumer<Context> between) {
        try (Context context = s.shmem.createContext()) {
            Scene.Step put = () -> s.shared.with(context).put(0, s.local, 1);
            s.on(0, put, () -> between.accept(context), () -> s.local[0]++, put);
        }
    }

    private static void putAfterReduction(Scene s, SymmetricInts target, Scene.Step between) {
        s.on(1, s::first);
        s.shmem.world().reduce(Reduction.SUM, s.other, s.shared);
        Scene.run(between);
        s.on(0, () -> s.second(() -> target.put(0, s.local, 1)));
    }

    private static void syncEvenPes(Scene s, int writer, int reader) {
        Optional<Team> even = s.shmem.world().splitStrided(0, 2, 2);
        s.on(writer, () -> s.first(() -> put(s, reader), s.shmem::quiet));
        even.ifPresent(Team::sync);
        s.on(reader, () -> s.second(() -> s.shared.getLocal(0)));
        even.ifPresent(Team::close);
    }
}
