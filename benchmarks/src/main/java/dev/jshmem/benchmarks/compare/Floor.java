package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What two processes and a shared mapping, or a socket, achieve with no library. It covers only some rows. */
record Floor(Path executable) implements Contender {
    static Floor prepare(CPrograms programs) throws IOException, InterruptedException {
        Path directory = programs.directory("bare");
        programs.compile(List.of("gcc", "-O2"), "floor", directory);
        return new Floor(directory.resolve("floor"));
    }

    @Override
    public Side side() {
        return Side.FLOOR;
    }

    @Override
    public Optional<List<String>> command(Job job) {
        boolean covered = job.program() == MeasuredProgram.SHMEM_BENCH
                && job.pes() == 2
                && job.arguments().isEmpty();
        String program = executable.toString();
        return covered ? Optional.of(job.tcp() ? List.of(program, "tcp") : List.of(program)) : Optional.empty();
    }
}
