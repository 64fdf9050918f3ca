package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jshmem.suite.contract.Case.Check;
import dev.jshmem.suite.contract.Case.Generated;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import dev.jshmem.testsupport.Replay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The contract over the matrix of configurations, team shapes and element types, with one live job per configuration
 * and shape. jqwik generates and shrinks the programs; the loop is ours, so that they share a job with the checks.
 *
 * <p>System properties narrow a run: {@code suite.configurations}, {@code suite.pes}, {@code suite.seed},
 * {@code suite.budget} and {@code suite.case}.
 */
class ContractTest {
    private static final long SHRINKING_NANOS = TimeUnit.SECONDS.toNanos(15);

    @TempDir
    static Path mailboxes;

    /** Shrinking is slow, and the first small failure tells the most. */
    private boolean shrunkOnce;

    @TestFactory
    Stream<DynamicNode> contract() {
        return Configuration.selected().stream()
                .flatMap(configuration -> shapes(configuration).stream()
                        .map(pes -> dynamicContainer(configuration + " on " + pes, cell(configuration, pes))));
    }

    @Test
    void runsAsAPlainProgram() throws Exception {
        String output = ProcessJob.run(
                        Configuration.SHM, 2, Map.of(), Contract.class, "SHM", Long.toString(Replay.SEED), "1")
                .assertSuccess();
        assertEquals("PASS " + (Type.values().length + Check.all().size()) + " cases\n", output);
    }

    /** One case, or all the checks of one class. */
    private static List<? extends Case> named(String name) {
        return name.endsWith("Checks")
                ? Check.all().stream()
                        .filter(check -> check.toString().startsWith(name))
                        .toList()
                : List.of(Case.parse(name));
    }

    private static List<Integer> shapes(Configuration configuration) {
        String chosen = System.getProperty("suite.pes");
        return chosen == null
                ? configuration.effort.shapes()
                : Arrays.stream(chosen.split(",", -1)).map(Integer::valueOf).toList();
    }

    private Stream<DynamicNode> cell(Configuration configuration, int pes) {
        LiveJob job = new LiveJob(configuration, pes, mailboxes);
        String only = System.getProperty("suite.case");
        int budget = Integer.getInteger("suite.budget", configuration.effort.budget());
        Stream<DynamicNode> programs = Arrays.stream(Type.values())
                .filter(_ -> only == null)
                .map(type -> dynamicTest(
                        "programs of " + type + " match the model", () -> property(job, type, pes, budget)));
        Stream<DynamicNode> checks = (only == null ? Check.all() : named(only))
                .stream()
                        .map(check -> dynamicTest(
                                check.toString(),
                                () -> job.run(check).ifPresent(why -> fail(replay(job, check) + "\n" + why))));
        return Stream.concat(Stream.concat(programs, checks), Stream.of(dynamicTest("finalizes", job::close)));
    }

    private void property(LiveJob job, Type type, int pes, int budget) throws Exception {
        JqwikSession.start();
        try {
            for (Shrinkable<Generated> program : Contract.programs(type, pes, Replay.SEED, budget)) {
                Optional<String> why = job.run(program.value());
                if (why.isPresent()) {
                    Failure smallest = shrink(job, new Failure(program, why.get()));
                    fail(replay(job, smallest.program.value()) + "\n" + smallest.why + "\n" + smallest.listing(pes));
                }
            }
        } finally {
            JqwikSession.finish();
        }
    }

    private static String replay(LiveJob job, Case failed) {
        return Replay.command(
                ContractTest.class,
                "contract",
                Map.of("suite.configurations", job.configuration, "suite.pes", job.pes, "suite.case", failed));
    }

    private Failure shrink(LiveJob job, Failure first) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + (shrunkOnce ? 0 : SHRINKING_NANOS);
        shrunkOnce = true;
        Failure smallest = first;
        Iterator<Shrinkable<Generated>> candidates = first.program.shrink().iterator();
        while (System.nanoTime() - deadline < 0 && candidates.hasNext()) {
            Shrinkable<Generated> candidate = candidates.next();
            Optional<String> why = job.run(candidate.value());
            if (why.isPresent()) {
                smallest = new Failure(candidate, why.get());
                candidates = candidate.shrink().iterator();
            }
        }
        return smallest;
    }

    private record Failure(Shrinkable<Generated> program, String why) {
        String listing(int pes) {
            List<Call> calls = program.value().calls(pes);
            return calls.stream()
                    .limit(150)
                    .map(Call::toString)
                    .collect(Collectors.joining("\n", "The program starts, of " + calls.size() + " calls:\n", ""));
        }
    }
}
