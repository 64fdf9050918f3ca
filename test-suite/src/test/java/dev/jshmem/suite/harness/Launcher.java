package dev.jshmem.suite.harness;

import dev.jshmem.oshrun.testing.Launch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How the processes of a job are started. */
@FunctionalInterface
public interface Launcher {
    Path CHECKOUT = Launch.checkout();

    /** One JVM, whose program starts the PEs as threads and gives them the parameters. */
    Launcher THREADS = (_, _, program) -> Stream.concat(
                    Stream.of(CHECKOUT.resolve("bin/oshjava").toString()), program.stream())
            .toList();

    /** The command that runs {@code program}: a class path, a main class and its arguments, as java takes them. */
    List<String> command(int pes, Map<String, String> parameters, List<String> program);

    /** The checkout's oshrun, after a prefix such as {@code unshare --net}. */
    static Launcher oshrun(String... prefix) {
        return (pes, parameters, program) -> {
            List<String> command = new ArrayList<>(List.of(prefix));
            command.addAll(List.of(CHECKOUT.resolve("bin/oshrun").toString(), "-np", Integer.toString(pes)));
            parameters.forEach((name, value) -> command.addAll(List.of("--mca", name, value)));
            command.addAll(program);
            return command;
        };
    }

    /** With the JIT's optimizing compiler, which the build turns off for other jobs. Only it reorders accesses. */
    default Launcher optimizing() {
        return (pes, parameters, program) -> command(
                pes,
                parameters,
                Stream.concat(Stream.of("-XX:TieredStopAtLevel=4"), program.stream())
                        .toList());
    }
}
