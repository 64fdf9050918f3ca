package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Pending;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.Team;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * Nonblocking reductions on two PEs, or with the argument {@value CallsBench#OTHER_WAY} blocking ones. The rows named
 * {@code hidden} give the time in the call and in its await, on the slower PE. Between the two, both PEs sleep for twice
 * the time of a blocking call.
 */
public final class PendingBench {
    public static final int BYTES = ShmemBench.MIB;

    private static final int WARM_UPS = 1000;
    private static final int REPEATS = 101;

    private final Team world;
    private final List<String> rows;
    private final boolean blocking;

    private PendingBench(Team world, List<String> rows, boolean blocking) {
        this.world = world;
        this.rows = rows;
        this.blocking = blocking;
    }

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean blocking = rows.remove(CallsBench.OTHER_WAY);
        Shmem.run(shmem -> new PendingBench(shmem.world(), rows, blocking).run(shmem));
    }

    private void run(Shmem shmem) throws InterruptedException {
        double[] array = new double[BYTES / Double.BYTES];
        SymmetricDoubles source = shmem.allocateDoubles(array.length);
        SymmetricDoubles result = shmem.allocateDoubles(array.length);
        source.fill(world.myPe());
        hidden(
                "reduce_hidden",
                () -> result.fill(-1),
                () -> world.reduce(Reduction.SUM, result, source),
                () -> world.reduceNb(Reduction.SUM, result, source),
                () -> result.getLocal(array.length - 1L));
        hidden(
                "reduce_array_hidden",
                () -> Arrays.fill(array, world.myPe()),
                () -> world.reduce(Reduction.SUM, array),
                () -> world.reduceNb(Reduction.SUM, array),
                () -> array[array.length - 1]);
        new Meter(new ShmemCrew(shmem), rows)
                .measure("reduce_awaited", Double.BYTES, Who.TOGETHER, 1, Unit.NS, awaitedAtOnce());
    }

    private Loop awaitedAtOnce() {
        double[] value = new double[1];
        Loop loop = Loop.makingGarbage(n -> {
            for (int i = 0; i < n; i++) {
                value[0] = world.myPe();
                if (blocking) {
                    world.reduce(Reduction.SUM, value);
                } else {
                    world.reduceNb(Reduction.SUM, value).await();
                }
            }
        });
        return loop.verifiedBy(() -> check("reduce_awaited", 1, (long) value[0]));
    }

    private void hidden(String name, Runnable reset, Runnable reduce, Supplier<Pending> start, DoubleSupplier last)
            throws InterruptedException {
        if (!rows.contains(name + "," + BYTES)) {
            return;
        }
        Supplier<Pending> complete = () -> {
            reduce.run();
            return Done.DONE;
        };
        medianNanos(WARM_UPS, reset, start, Duration.ZERO, last);
        medianNanos(WARM_UPS, reset, complete, Duration.ZERO, last);
        long nanos = medianNanos(REPEATS, reset, complete, Duration.ZERO, last);
        if (!blocking) {
            nanos = medianNanos(REPEATS, reset, start, Duration.ofNanos(2 * nanos), last);
        }
        if (world.myPe() == 0) {
            System.out.printf(Locale.ROOT, "%s,%d,%d,ns%n", name, BYTES, nanos);
        }
    }

    private long medianNanos(int repeats, Runnable reset, Supplier<Pending> call, Duration sleep, DoubleSupplier last)
            throws InterruptedException {
        long[] nanos = new long[repeats];
        for (int i = 0; i < repeats; i++) {
            reset.run();
            world.sync();
            long start = System.nanoTime();
            Pending pending = call.get();
            long returned = System.nanoTime();
            Thread.sleep(sleep);
            long woke = System.nanoTime();
            pending.await();
            nanos[i] = returned - start + System.nanoTime() - woke;
            check("the last element", 1, (long) last.getAsDouble());
        }
        world.reduce(Reduction.MAX, nanos);
        Arrays.sort(nanos);
        return nanos[repeats / 2];
    }

    /** What a blocking call has left to wait for. */
    private enum Done implements Pending {
        DONE;

        @Override
        public boolean test() {
            return true;
        }

        @Override
        public void await() {}
    }
}
