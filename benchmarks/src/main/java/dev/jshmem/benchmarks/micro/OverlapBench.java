package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The time that PE 0 spends in a long transfer over TCP and its quiet, while PE 1 waits in a barrier. The arguments are
 * {@code [--blocking] name,bytes ...}. After a nonblocking call it sleeps for twice the time of a blocking one.
 */
public final class OverlapBench {
    public static final int BYTES = 64 * ShmemBench.MIB;
    public static final String BLOCKING = "--blocking";

    private static final int WARM_UPS = 5;
    private static final int REPEATS = 9;

    private final Shmem shmem;
    private final List<String> args;
    private final SymmetricBytes remote;
    private byte pattern;

    private OverlapBench(Shmem shmem, List<String> args) {
        this.shmem = shmem;
        this.args = args;
        remote = shmem.allocateBytes(BYTES);
    }

    public static void main(String[] args) {
        Shmem.run(shmem -> new OverlapBench(shmem, List.of(args)).run());
    }

    private void run() throws InterruptedException {
        SymmetricBytes own = shmem.allocateBytes(BYTES);
        measure("put_symmetric", own.segment(), () -> remote.put(0, own, 1), () -> remote.putNbi(0, own, 1));
        measure("get_symmetric", own.segment(), () -> remote.getInto(0, own, 1), () -> remote.getIntoNbi(0, own, 1));
        try (Arena arena = Arena.ofShared()) {
            MemorySegment shared = arena.allocate(BYTES);
            measure("put_segment", shared, () -> remote.put(0, shared, 1), () -> remote.putNbi(0, shared, 1));
            measure("get_segment", shared, () -> remote.getInto(0, shared, 1), () -> remote.getIntoNbi(0, shared, 1));
        }
        byte[] array = new byte[BYTES];
        MemorySegment elements = MemorySegment.ofArray(array);
        measure("put_array", elements, () -> remote.put(0, array, 1), () -> remote.putNbi(0, array, 1));
        measure("get_array", elements, () -> remote.getInto(0, array, 1), () -> remote.getIntoNbi(0, array, 1));
    }

    private void measure(String name, MemorySegment buffer, Runnable blocking, Runnable nonblocking)
            throws InterruptedException {
        if (!args.contains(name + "," + BYTES)) {
            return;
        }
        long nanos = 0;
        if (shmem.myPe() == 0) {
            medianNanos(WARM_UPS, nonblocking, Duration.ZERO);
            nanos = medianNanos(REPEATS, blocking, Duration.ZERO);
        }
        // Each PE fills its own source with a new pattern, which the real destination must end up with.
        boolean put = name.startsWith("put");
        shmem.barrierAll();
        (put ? buffer : remote.segment()).fill(++pattern);
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            String counter = put ? "tcp.put" : "tcp.get";
            long before = shmem.counters().getOrDefault(counter, 0L);
            nanos = args.contains(BLOCKING)
                    ? medianNanos(REPEATS, blocking, Duration.ZERO)
                    : medianNanos(REPEATS, nonblocking, Duration.ofNanos(2 * nanos));
            check(counter, before + REPEATS, shmem.counters().getOrDefault(counter, 0L));
            System.out.printf(Locale.ROOT, "%s,%d,%.4f,ms%n", name, BYTES, nanos / 1e6);
        }
        shmem.barrierAll();
        if (shmem.myPe() == (put ? 1 : 0)) {
            check("the first wrong byte", -1, buffer.mismatch(remote.segment()));
        }
    }

    /** The time in the call and in the quiet, without the sleep between them. */
    private long medianNanos(int repeats, Runnable call, Duration sleep) throws InterruptedException {
        long[] nanos = new long[repeats];
        for (int i = 0; i < repeats; i++) {
            long start = System.nanoTime();
            call.run();
            long returned = System.nanoTime();
            Thread.sleep(sleep);
            long woke = System.nanoTime();
            shmem.quiet();
            nanos[i] = returned - start + System.nanoTime() - woke;
        }
        Arrays.sort(nanos);
        return nanos[repeats / 2];
    }
}
