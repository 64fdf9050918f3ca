package dev.jshmem.benchmarks.compare;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** PCJ, a PGAS library for Java. It starts its second JVM itself. */
record Pcj(Path checkout) implements Contender {
    @Override
    public Side side() {
        return Side.PCJ;
    }

    @Override
    public Optional<List<String>> command(Job job) {
        if (!job.arguments().isEmpty()) {
            return Optional.empty();
        }
        Path target = checkout.resolve("benchmarks/target");
        return Optional.of(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                target.resolve("classes") + ":" + target.resolve("dependency/pcj.jar"),
                "dev.jshmem.benchmarks.micro.PcjBench"));
    }
}
