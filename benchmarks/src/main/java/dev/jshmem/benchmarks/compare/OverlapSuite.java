package dev.jshmem.benchmarks.compare;

import dev.jshmem.benchmarks.micro.OverlapBench;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a long nonblocking transfer over TCP costs a caller that sleeps meanwhile. The peer is the blocking call. */
final class OverlapSuite {
    private static final Side BLOCKING = new Side(Side.Role.PEER, "blocking");

    private OverlapSuite() {}

    static Suite create() {
        List<Row> rows = Stream.of("symmetric", "segment", "array")
                .flatMap(buffer -> Stream.of("put_" + buffer, "get_" + buffer))
                .map(name -> new Row(name, OverlapBench.BYTES).atLeast(10))
                .toList();
        var job = new Job(MeasuredProgram.OVERLAP_BENCH, 2, List.of(), Job.Timer.PROGRAM, rows, true);
        return new Suite("Overlap on TCP", List.of(job), BLOCKING);
    }

    static Contender blocking(Path checkout, List<String> mca) {
        return new WithArguments(new JShmem(BLOCKING, checkout, mca), List.of(OverlapBench.BLOCKING));
    }
}
