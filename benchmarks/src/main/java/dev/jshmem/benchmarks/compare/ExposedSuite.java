package dev.jshmem.benchmarks.compare;

import dev.jshmem.benchmarks.micro.ExposedBench;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Bandwidth to exposed memory on one host. The default's peers are the two protocols that it chooses between. */
final class ExposedSuite {
    private static final String MECHANISM = "btl_vader_single_copy_mechanism";
    private static final Side SEND = new Side(Side.Role.PEER, "send");
    private static final Side CMA = new Side(Side.Role.PEER, "CMA");

    private ExposedSuite() {}

    static Suite create() {
        List<Row> rows = Stream.of("put_native", "put_array", "get_native", "get_array")
                .flatMap(name -> ExposedBench.sizes().mapToObj(bytes -> new Row(name, bytes).atLeast(0.9)))
                .toList();
        var job = new Job(MeasuredProgram.EXPOSED_BENCH, 2, List.of(), Job.Timer.PROGRAM, rows);
        return new Suite("Exposed memory", List.of(job), SEND, CMA);
    }

    static List<Contender> forcedProtocols(Path checkout, List<String> mca) {
        JShmem cma = new JShmem(CMA, checkout, mca).with(MECHANISM, "cma").with("spml_one_sided_min_bytes", "1");
        return List.of(
                expecting(new JShmem(SEND, checkout, mca).with(MECHANISM, "none"), "send"), expecting(cma, "cma"));
    }

    /** Tells the program which protocol's counters must move. */
    private static Contender expecting(JShmem launcher, String protocol) {
        return new WithArguments(launcher, List.of("--expect", protocol));
    }
}
