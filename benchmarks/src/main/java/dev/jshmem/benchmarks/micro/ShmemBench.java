package dev.jshmem.benchmarks.micro;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The twin of {@code c/shmem_bench.c}, with its arguments: {@code [early] [scale] [name,bytes ...]}. Prints a line of
 * {@code name,bytes,value,unit} for each row, and after a timed one the Java heap bytes allocated per call.
 */
public final class ShmemBench {
    static final int KIB = 1024;
    static final int MIB = 1024 * KIB;

    /** The C benchmark's, which keeps any two arrays out of one pair of cache lines. */
    static final int ALIGNMENT = 128;

    private ShmemBench() {}

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean early = rows.remove("early");
        boolean scale = rows.remove("scale");
        Shmem.run(shmem -> {
            Meter meter = early ? Meter.early(new ShmemCrew(shmem), rows) : new Meter(new ShmemCrew(shmem), rows);
            if (scale) {
                scale(shmem, meter);
            } else if (shmem.nPes() == 2) {
                twoPes(shmem, TeamMemory.ofWorld(shmem), meter);
            } else {
                throw new IllegalArgumentException("the suite needs exactly 2 PEs; 'scale' takes any number");
            }
        });
    }

    private static void scale(Shmem shmem, Meter meter) throws IOException {
        MemoryUse.report(shmem);
        meter.measure("barrier_np" + shmem.nPes(), 0, Who.TOGETHER, 1, Unit.NS, n -> CollectiveLoops.barrier(shmem, n));
    }

    static void twoPes(Shmem shmem, TeamMemory memory, Meter meter) {
        var oneSided = new OneSidedLoops(shmem, memory);
        var collectives = new CollectiveLoops(shmem, memory);
        int window = OneSidedLoops.WINDOW;
        int[] bulk = {4 * KIB, 64 * KIB, MIB, OneSidedLoops.TABLE_BYTES};
        int[] reduce = {8, 8 * KIB, MIB};

        meter.measure("put_quiet", 8, Who.PE0_ONLY, 1, Unit.NS, oneSided::putQuiet);
        meter.measure("get", 8, Who.PE0_ONLY, 1, Unit.NS, oneSided::get);
        meter.measure("pingpong_half_rtt", 8, Who.EACH, 1, Unit.NS, oneSided::pingPong);
        meter.measure("put_rate", 8, Who.PE0_ONLY, window, Unit.MOPS, oneSided::putRate);
        meter.measure("fetch_add", 8, Who.PE0_ONLY, 1, Unit.NS, oneSided::fetchAdd);
        meter.measure("compare_swap", 8, Who.PE0_ONLY, 1, Unit.NS, oneSided::compareSwap);
        meter.measureSizes("put_bw", Who.PE0_ONLY, Unit.GBPS, oneSided::putBandwidth, bulk);
        meter.measureSizes("get_bw", Who.PE0_ONLY, Unit.GBPS, oneSided::getBandwidth, bulk);
        meter.measure("barrier_all", 0, Who.TOGETHER, 1, Unit.NS, n -> CollectiveLoops.barrier(shmem, n));
        meter.measureSizes("sum_reduce", Who.TOGETHER, Unit.NS, collectives::sumReduce, reduce);
        meter.measureSizes("max_reduce", Who.TOGETHER, Unit.NS, collectives::maxReduce, reduce);
        meter.measureSizes("broadcast", Who.TOGETHER, Unit.NS, collectives::broadcast, 8, MIB);
        meter.measureSizes("fcollect", Who.TOGETHER, Unit.NS, collectives::fcollect, 64 * KIB);
        meter.measureSizes("alltoall", Who.TOGETHER, Unit.NS, collectives::alltoall, 64 * KIB);
        meter.measureSizes("malloc_free", Who.TOGETHER, Unit.NS, collectives::allocateFree, 4 * KIB);
        if (meter.isChosen("gups_add", 8)) {
            meter.measure(
                    "gups_add",
                    8,
                    Who.EACH,
                    window,
                    Unit.MOPS,
                    oneSided.checkedUpdates(Reduction.SUM, oneSided::gupsAdd));
        }
        if (meter.isChosen("gups_xor", 8)) {
            meter.measure(
                    "gups_xor",
                    8,
                    Who.EACH,
                    window,
                    Unit.MOPS,
                    oneSided.checkedUpdates(Reduction.XOR, oneSided::gupsXor));
        }
        meter.measure("lock_contended", 0, Who.EACH, 1, Unit.NS, collectives::lockContended);
    }

    /** Ends the job on a wrong result, since a time for the wrong answer means nothing. */
    static void check(String what, long expected, long actual) {
        if (actual != expected) {
            throw new IllegalStateException(what + " gave " + actual + ", expected " + expected);
        }
    }
}
