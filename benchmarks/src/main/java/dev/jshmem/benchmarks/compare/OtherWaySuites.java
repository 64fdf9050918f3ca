package dev.jshmem.benchmarks.compare;

import dev.jshmem.benchmarks.micro.CallsBench;
import dev.jshmem.benchmarks.micro.LoopsBench;
import dev.jshmem.benchmarks.micro.ScatterLoops;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The tables whose peer is another way to do the same in Java, on one host. */
final class OtherWaySuites {
    static final Side OTHER_WAY = new Side(Side.Role.PEER, "other way");

    private OtherWaySuites() {}

    static Suite loops() {
        List<Row> rows = LoopsBench.KERNELS.stream()
                .flatMap(kernel -> Stream.of(kernel + "_int", kernel + "_long"))
                .map(name -> new Row(name, 0).atLeast(0.35).noting("The other way is the loop over Java arrays"))
                .toList();
        return suite("Loops with getLocal and setLocal", MeasuredProgram.LOOPS_BENCH, rows)
                .withMeanOfAtLeast(0.65);
    }

    static Suite calls() {
        List<Row> rows = new ArrayList<>();
        for (String name : List.of(
                "put_strided",
                "put_blocks2",
                "put_blocks4",
                "put_blocks8",
                "put_blocks16",
                "put_strided_symmetric",
                "put_blocks2_symmetric",
                "get_strided",
                "get_blocks2")) {
            rows.add(row(name, 0, 0.67, "a Java loop over the peer's segment"));
        }
        rows.add(row("segment_in_loop", 0, 0.67, "one call of segment() before the loop"));
        for (int bytes : List.of(ScatterLoops.SMALL_BYTES, ScatterLoops.MEDIUM_BYTES, ScatterLoops.LARGE_BYTES)) {
            for (String name : List.of("scatter_longs", "scatter_doubles")) {
                rows.add(row(name, bytes, 1, "a mailbox that takes each index and operand to its owner"));
            }
        }
        rows.add(row(
                "reduce_array", CallsBench.REDUCED_BYTES, 0.7, "the reduction of one symmetric array into another"));
        rows.add(row("expose_free", 0, 0.8, "the same beside 4,000 live regions, and not 40,000"));
        return suite("Calls on mapped memory", MeasuredProgram.CALLS_BENCH, rows);
    }

    static Contender otherWay(Path checkout, List<String> mca) {
        return new WithArguments(new JShmem(OTHER_WAY, checkout, mca), List.of(CallsBench.OTHER_WAY));
    }

    static Row row(String name, int bytes, double target, String otherWay) {
        return new Row(name, bytes).atLeast(target).noting("The other way is " + otherWay);
    }

    private static Suite suite(String title, MeasuredProgram program, List<Row> rows) {
        return new Suite(title, List.of(new Job(program, 2, List.of(), Job.Timer.PROGRAM, rows)), OTHER_WAY);
    }
}
