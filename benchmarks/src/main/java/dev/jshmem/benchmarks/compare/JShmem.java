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

    /** Runs one job, so that the launcher's first build is in no measurement. */
    static void build(Path library, Path checkout) throws IOException, InterruptedException {
        List<String> command = new JShmem(Side.OURS, library, checkout, List.of()).launcher(2);
        command.add(MeasuredProgram.HELLO.mainClass);
        Command.run(command);
    }

    JShmem with(String parameter, String value) {
        List<String> more = new ArrayList<>(mca);
        more.addAll(List.of("--mca", parameter, value));
        return new JShmem(side, library, checkout, more);
    }

    @Override
    public Optional<List<String>> command(Job job) {
        List<String> command = (job.tcp() ? with("btl", "tcp,self") : this).launcher(job.pes());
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
        command.addAll(List.of(
                "-cp",
                checkout.resolve("benchmarks/target/classes") + ":" + checkout.resolve("examples/target/classes")));
        return command;
    }
}
