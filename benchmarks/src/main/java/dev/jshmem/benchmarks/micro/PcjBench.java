package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.KIB;
import static dev.jshmem.benchmarks.micro.ShmemBench.MIB;

import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.util.List;
import org.pcj.PCJ;
import org.pcj.StartPoint;

/** The twin of {@link ShmemBench} for PCJ, as two JVMs on loopback. It skips the rows that PCJ has no call for. */
public final class PcjBench implements StartPoint {
    private static final String ROWS = "rows";
    private static final long WARM_UP_NANOS = 3_000_000_000L;

    public static void main(String[] args) {
        PCJ.executionBuilder(PcjBench.class)
                .addProperty(ROWS, String.join(" ", args))
                .addNodes(new String[] {"localhost:8091", "localhost:8092"})
                .deploy();
    }

    @Override
    public void main() {
        String rows = PCJ.getProperty(ROWS);
        var loops = new PcjLoops();
        var meter = new Meter(loops, rows.isEmpty() ? List.of() : List.of(rows.split(" ", -1)));
        int window = OneSidedLoops.WINDOW;
        int[] bulk = {4 * KIB, 64 * KIB, MIB, OneSidedLoops.TABLE_BYTES};

        warmUp(loops);
        meter.measure("put_quiet", 8, Who.PE0_ONLY, 1, Unit.NS, loops::putQuiet);
        meter.measure("get", 8, Who.PE0_ONLY, 1, Unit.NS, loops::get);
        meter.measure("pingpong_half_rtt", 8, Who.EACH, 1, Unit.NS, loops::pingPong);
        meter.measure("put_rate", 8, Who.PE0_ONLY, window, Unit.MOPS, loops::putRate);
        meter.measureSizes("put_bw", Who.PE0_ONLY, Unit.GBPS, loops::putBandwidth, bulk);
        meter.measureSizes("get_bw", Who.PE0_ONLY, Unit.GBPS, loops::getBandwidth, bulk);
        meter.measure("barrier_all", 0, Who.TOGETHER, 1, Unit.NS, loops::barriers);
        meter.measureSizes("broadcast", Who.TOGETHER, Unit.NS, loops::broadcast, 8, MIB);
        meter.measure("gups_add", 8, Who.EACH, window, Unit.MOPS, n -> loops.gups(Long::sum, n));
        meter.measure("gups_xor", 8, Who.EACH, window, Unit.MOPS, n -> loops.gups((a, b) -> a ^ b, n));
    }

    /** Every call goes through Java serialization, which is more code than one row's warm-up gets compiled. */
    private static void warmUp(PcjLoops loops) {
        long end = System.nanoTime() + WARM_UP_NANOS;
        while (loops.agree(System.nanoTime() < end ? 1 : 0) > 0) {
            loops.putRate(1);
            loops.get(20);
        }
    }
}
