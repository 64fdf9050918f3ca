package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Our side, started as a user starts it.
 *
 * @param library the checkout whose launcher and library run the programs
 * @param checkout the one that has the programs
 */
record JShmem(Side side, Path library, Path checkout, List<String> mca) implements Contender {
    JShmem(Side side, Path checkout, List<String> mca) {
        this(side, checkout, checkout, mca);
    }

    /** Runs one job, so that neither the launcher's first build nor its first compilation of a source is measured. */
    static void build(Path library, Path checkout) throws IOException, InterruptedException {
        Job job = new Job(MeasuredProgram.HELLO_SOURCE, 2, List.of(), Job.Timer.WALL_CLOCK, List.of());
        Command.run(
                new JShmem(Side.OURS, library, checkout, List.of()).command(job).orElseThrow());
    }

    JShmem with(String parameter, String value) {
        List<String> more = new ArrayList<>(mca);
        more.addAll(List.of("--mca", parameter, value));
        return new JShmem(side, library, checkout, more);
    }

    @Override
    public Optional<List<String>> command(Job job) {
        List<String> command = (job.tcp() ? with("btl", "tcp,self") : this).launcher(job.pes());
        if (job.program() == MeasuredProgram.HELLO_SOURCE) {
            String file = job.program().mainClass.replace('.', '/') + ".java";
            command.add(
                    checkout.resolve("benchmarks/src/main/java").resolve(file).toString());
            return Optional.of(command);
        }
        command.addAll(List.of(
                "-cp",
                checkout.resolve("benchmarks/target/classes") + ":" + checkout.resolve("examples/target/classes")));
        if (job.program() == MeasuredProgram.VECTOR_STENCIL) {
            command.add("--add-modules=jdk.incubator.vector");
        }
        if (job.timer() == Job.Timer.WARMED) {
            command.addAll(List.of("dev.jshmem.benchmarks.apps.Repeat", Job.WARM_SECONDS, Boolean.toString(job.tcp())));
        }
        command.add(job.program().mainClass);
        return Optional.of(command);
    }

    private List<String> launcher(int pes) {
        List<String> command = new ArrayList<>();
        command.addAll(List.of(library.resolve("bin/oshrun").toString(), "-np", Integer.toString(pes)));
        command.addAll(mca);
        return command;
    }
}
