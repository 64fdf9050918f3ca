package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.testsupport.Replay;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.sessions.JqwikSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every transport on three PEs under C2, the only compiler that reorders accesses and lifts them out of loops. A job
 * runs {@link HotLoop} until C2 has compiled the transport, and then the part of the contract that is about races.
 */
class HotTest {
    private static final int PES = 3;

    /** They replace the build's options, which turn C2 off. The thresholds are a fifth of the usual ones. */
    private static final String JAVA_OPTIONS =
            "-XX:+UseSerialGC -XX:CompileCommand=quiet -XX:Tier4InvocationThreshold=1000"
                    + " -XX:Tier4MinInvocationThreshold=120 -XX:Tier4CompileThreshold=3000";

    private static final String SERVER = " spml.send.Server::onMessage";

    /** The budget scales the checks' rounds. The methods must be compiled, besides those of the loop itself. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "SHM, 60, spml.channel.ImmediateChannel::put",
        "SEND, 10, btl.shm.ShmTransport::claim btl.shm.ShmTransport::progress" + SERVER,
        "EXPOSED_CMA, 10, btl.shm.CmaCopy::copy" + SERVER,
        "EXPOSED_KNEM, 10, btl.shm.KnemCopy::copy" + SERVER,
        "TCP, 10, btl.tcp.Streams::start btl.tcp.TcpTransport::progress" + SERVER,
        "TWO_HOSTS, 10, btl.tcp.TcpTransport::progress" + SERVER,
        "OFI_TCP, 10, btl.rdma.Rdma::start btl.ofi.OfiTransport::progress" + SERVER,
        "VERBS_MODEL, 10, btl.rdma.Rdma::start btl.verbs.VerbsTransport::progress" + SERVER
    })
    void theContractHoldsInOptimizedCode(Configuration configuration, String budget, String compiled) throws Exception {
        assumeTrue(Configuration.selected().contains(configuration), "suite.configurations leaves it out");
        List<String> methods = Stream.concat(HotLoop.METHODS.stream(), Stream.of(compiled.split(" ", -1)))
                .map(name -> "dev.jshmem." + name)
                .toList();
        // A method that is inlined everywhere has no code of its own to show that it was compiled.
        String options = methods.stream()
                .map(method -> " -XX:CompileCommand=dontinline," + method)
                .collect(Collectors.joining("", JAVA_OPTIONS, ""));
        List<String> arguments = new ArrayList<>(List.of(configuration.name(), budget, String.join(" ", methods)));
        Case.Check.all().stream()
                .map(Case::toString)
                .filter(name -> name.matches("(Ordering|Thread)Checks.*"))
                .forEach(arguments::add);
        JqwikSession.run(() -> Contract.programs(Type.LONGS, PES, Replay.SEED, 2)
                .forEach(program -> arguments.add(program.value().toString())));
        arguments.add(Case.Check.all().getLast().toString());

        ProcessJob.Outcome outcome = ProcessJob.run(
                configuration,
                PES,
                Map.of("JSHMEM_JAVA_OPTIONS", options),
                Job.class,
                arguments.toArray(String[]::new));
        assertEquals(
                new ProcessJob.Outcome(0, "PASS\n".repeat(PES)),
                outcome,
                Replay.command(HotTest.class, "*", Map.of("suite.configurations", configuration)));
    }

    /** Arguments: the configuration, the budget, the methods to be compiled, and the cases. */
    static final class Job {
        private Job() {}

        public static void main(String[] args) {
            Configuration configuration = Configuration.valueOf(args[0]);
            int budget = Integer.parseInt(args[1]);
            Program program = shmem -> {
                Pe pe = new Pe(shmem, configuration, budget);
                new HotLoop(pe).runUntilCompiled(List.of(args[2].split(" ", -1)));
                pe.freeAll();
                for (int i = 3; i < args.length; i++) {
                    Case.parse(args[i]).run(shmem, configuration, budget);
                }
                System.out.println("PASS");
            };
            if (configuration.isEmbedded()) {
                Shmem.run(PES, configuration.parameters, program);
            } else {
                Shmem.run(program);
            }
        }
    }
}
