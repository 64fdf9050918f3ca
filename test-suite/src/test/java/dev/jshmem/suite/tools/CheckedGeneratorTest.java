package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.suite.contract.Case.Generated;
import dev.jshmem.suite.contract.Contract;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.StandardError;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import dev.jshmem.suite.model.Interpreter;
import dev.jshmem.suite.model.Model;
import dev.jshmem.suite.model.Schedule;
import dev.jshmem.suite.model.Step;
import dev.jshmem.testsupport.Replay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.sessions.JqwikSession;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --check} on the generated programs: they are clean, and not once a call that they need is taken out. */
@Timeout(300)
class CheckedGeneratorTest {
    private static final int BUDGET = Integer.getInteger("suite.budget", 1);
    private static final int PES = 3;

    @RegisterExtension
    final StandardError err = new StandardError();

    @ParameterizedTest
    @CsvSource({"EMBEDDED, 2, 2", "EMBEDDED, 5, 1", "EXPOSED_TCP, 3, 1"})
    void theyAreClean(Configuration configuration, int pes, int programsPerType) {
        List<Generated> programs = new ArrayList<>();
        for (Type type : Type.values()) {
            JqwikSession.run(() -> Contract.programs(type, pes, Replay.SEED, programsPerType * BUDGET)
                    .forEach(program -> programs.add(program.value())));
        }
        Map<String, String> parameters = new HashMap<>(configuration.parameters);
        parameters.put("check", "1");
        try {
            Shmem.run(pes, parameters, shmem -> programs.forEach(program -> program.run(shmem, configuration, 1)));
        } catch (JobFailedException e) {
            throw new AssertionError(Replay.command(CheckedGeneratorTest.class, "theyAreClean"), e);
        }
        assertFalse(
                BUDGET == 1 && err.findings().contains("check:"), err.findings()); // not even that it forgot accesses
    }

    /**
     * A barrier is left as a sync, which is harder to tell from it than nothing is. Direct stores need none of these
     * calls, so the results stay right, and only the checker can fail the job.
     */
    @ParameterizedTest
    @CsvSource({"fence,", "quiet,", "barrier, sync", "barrierAll, syncAll"})
    void theLackOfANeededCallIsFound(String method, String weaker) {
        Random random = new Random(Replay.SEED);
        for (int found = 0; found < 5 * BUDGET; ) {
            Generated program = smallProgram(random);
            Schedule schedule = Model.plan(program.type(), PES, program.steps());
            for (int place : schedule.neededCalls()) {
                if (schedule.calls.get(place).method().equals(method)) {
                    assertRaces(program, without(schedule.calls, place, weaker), place);
                    found++;
                    break;
                }
            }
        }
    }

    private static Generated smallProgram(Random random) {
        List<Step.Kind> kinds = Stream.of(Step.Kind.values())
                .flatMap(kind -> Stream.generate(() -> kind).limit(kind.weight))
                .toList();
        return new Generated(
                List.of(Type.values()).get(random.nextInt(Type.values().length)),
                Stream.generate(() -> new Step(
                                kinds.get(random.nextInt(kinds.size())), random.nextInt(2), random.nextInt(100_000)))
                        .limit(20)
                        .toList());
    }

    /** Takes a call out, or with {@code weaker} replaces it on every member, whose calls stand side by side. */
    private static List<Call> without(List<Call> calls, int place, String weaker) {
        List<Call> changed = new ArrayList<>(calls);
        Call needed = changed.remove(place);
        if (weaker == null) {
            return changed;
        }
        int first = place;
        while (isSameCollective(calls.get(first - 1), needed)) {
            first--;
        }
        changed.add(place, needed);
        IntStream.range(first, calls.size())
                .takeWhile(i -> isSameCollective(calls.get(i), needed))
                .forEach(i ->
                        changed.set(i, new Call(calls.get(i).pe(), needed.receiver(), weaker, List.of(), null, false)));
        return changed;
    }

    private static boolean isSameCollective(Call call, Call other) {
        return call.method().equals(other.method()) && call.receiver().equals(other.receiver());
    }

    private static void assertRaces(Generated program, List<Call> calls, int place) {
        String what = Replay.command(CheckedGeneratorTest.class, "theLackOfANeededCallIsFound") + "\n" + program
                + " without call " + place;
        Throwable cause = assertThrows(
                        JobFailedException.class,
                        () -> Shmem.run(
                                PES,
                                Map.of("check", "1"),
                                shmem -> Interpreter.run(shmem, Memory.HEAP, program.type(), calls)),
                        what)
                .getCause();
        assertTrue(cause.getMessage().contains("race on"), what + ": " + cause);
    }
}
