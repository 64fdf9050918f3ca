package dev.jshmem.suite.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.suite.contract.Case;
import dev.jshmem.suite.contract.Contract;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Interpreter;
import dev.jshmem.testsupport.Replay;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.sessions.JqwikSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/**
 * The generator's race-free programs are clean under the agent: on one thread for each PE, and with each call on another
 * thread than the one before. So are the contract's checks of threads, and of what a message orders.
 */
@Timeout(600)
class GeneratedThreadsTest implements Trials {
    private static final int BUDGET = Integer.getInteger("suite.budget", 1);
    private static final int PES = 3;

    @Override
    public List<Trial> list() {
        List<Trial> trials = new ArrayList<>();
        for (Type type : Type.values()) {
            JqwikSession.run(() -> Contract.programs(type, PES, Replay.SEED, BUDGET)
                    .forEach(generated -> {
                        Case.Generated program = generated.value();
                        for (boolean threads : new boolean[] {false, true}) {
                            trials.add(new Trial(
                                    trials.size() + (threads ? " with threads " : " ") + type,
                                    PES,
                                    trials.size() % 4 < 2 ? Trial.DIRECT : Trial.TCP,
                                    shmem -> run(shmem, program, threads)));
                        }
                    }));
        }
        Case.Check.all().stream()
                .filter(check -> check.toString().matches("ThreadChecks\\..*|PollChecks.whatWasComplete.*"))
                .forEach(check -> trials.add(new Trial(
                        check.toString(), 2, Trial.DIRECT, shmem -> check.run(shmem, Configuration.EMBEDDED, 1))));
        return trials;
    }

    private static void run(Shmem shmem, Case.Generated program, boolean threads) {
        try (ExecutorService first = Executors.newSingleThreadExecutor();
                ExecutorService second = Executors.newSingleThreadExecutor();
                ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Consumer<Runnable>> runners = List.of(
                    Runnable::run,
                    call -> Scene.run(first.submit(call)::get),
                    call -> CompletableFuture.runAsync(call, second).join(),
                    call -> Scene.run(virtual.submit(call)::get));
            Random random = new Random(Replay.SEED + shmem.myPe());
            Interpreter.run(shmem, Memory.HEAP, program.type(), program.calls(PES), Arena.ofAuto(), (call, step) -> {
                boolean stays = !threads || call.method().matches(".*[lL]ock"); // a lock belongs to its thread
                runners.get(stays ? 0 : random.nextInt(runners.size())).accept(step);
            });
        }
    }

    @TestFactory
    Stream<DynamicTest> theyAreClean() {
        Map<String, Outcome> outcomes =
                Trials.run(GeneratedThreadsTest.class, "-Dsuite.seed=" + Replay.SEED, "-Dsuite.budget=" + BUDGET);
        assertTrue(outcomes.size() > 2 * Type.values().length, outcomes.keySet().toString());
        return outcomes.keySet().stream()
                .map(name -> DynamicTest.dynamicTest(name + ", seed " + Replay.SEED, () -> {
                    // A note may say that there were too many threads to tell apart.
                    assertEquals(
                            "clean",
                            outcomes.get(name).verdict(),
                            outcomes.get(name).text());
                }));
    }
}
