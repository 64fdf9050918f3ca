package dev.jshmem.benchmarks.compare;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A side whose programs get more arguments, ahead of the job's own. */
record WithArguments(Contender base, List<String> arguments) implements Contender {
    @Override
    public Side side() {
        return base.side();
    }

    @Override
    public Optional<List<String>> command(Job job) {
        return base.command(job)
                .map(words -> Stream.concat(words.stream(), arguments.stream()).toList());
    }
}
