package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.contract.Case;
import dev.jshmem.suite.contract.Contract;
import dev.jshmem.suite.harness.Launcher;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Step;
import dev.jshmem.testsupport.Replay;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.sessions.JqwikSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Boots the Soft-RoCE guest once, and judges what {@link GuestJob} did there. */
class RdmaGuestTest {
    private static final Path GUEST = Launcher.CHECKOUT.resolve("test-suite/rdma-guest");
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    /** Above 0, every check runs, and this many more programs of each type. */
    private static final int BUDGET = Integer.getInteger("suite.guest.budget", 0);

    private static final Set<Step.Kind> IN_EVERY_SIZE = Set.of(Step.Kind.PUT, Step.Kind.GET, Step.Kind.PUT_SIGNAL);

    /** These mostly compute or refuse within one PE, for seconds when emulated. They run on the model. */
    private static final Set<String> COSTLY = Set.of(
            "everyFormAgreesWithEveryComparison",
            "floatingSumsHaveTheSameBitsEverywhereAndEachTime",
            "aHandlerMayAnswerThroughAnotherMailbox",
            "anyThreadMaySend",
            "handlersMayMultiplyMessages",
            "oneBadElementStopsAWholeScatterOrGather",
            "scatterAndGatherReachEveryPe",
            "aBadArgumentIsRefused",
            "aDeadObjectIsRefused",
            "anAccessOutsideEitherSideIsRefused");

    private static Launch.Result result;

    @BeforeAll
    static void boot() throws IOException, URISyntaxException {
        Launch.Result prepared =
                Launch.command(GUEST, "--prepare").timeout(PATIENCE).run();
        if (!"true".equals(System.getenv("CI"))) {
            assumeTrue(prepared.status() == 0, prepared.err());
            assumeTrue(Files.exists(Path.of("/usr/bin/cc")), "it needs the package gcc");
        }
        assertEquals(0, prepared.status(), prepared.err());
        List<String> cases = cases();
        GuestStage.fill(cases);
        List<String> words =
                new ArrayList<>(List.of("sh", GuestStage.RESOURCES + "/job.sh", GuestStage.DIRECTORY.toString()));
        words.addAll(cases);
        String command = words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        result = Launch.command(GUEST, command)
                .environment("GUEST_TIMEOUT", Long.toString(PATIENCE.toSeconds()))
                .timeout(PATIENCE.plusMinutes(1))
                .run();
        System.out.print(result.out());
    }

    @ParameterizedTest
    @EnumSource
    void theStepPasses(GuestJob.Step step) {
        assertTrue(result.out().contains("PASS " + step + " in "), report());
    }

    @Test
    void everyProgramPasses() {
        GuestJob.PROGRAMS.forEach(name -> assertTrue(result.out().contains("PASS " + name + "\n"), report()));
    }

    @Test
    void onlyTheLockLimitEarnsAWarningAndOnlyOneFromEachPe() {
        List<String> warnings = result.out()
                .lines()
                .filter(line -> line.contains("warning"))
                .sorted()
                .toList();
        assertEquals(2, warnings.size(), report());
        for (int pe = 0; pe < 2; pe++) {
            assertTrue(warnings.get(pe).matches("PE " + pe + ": warning: .*ulimit -l, which is 8192 KiB.*"), report());
        }
    }

    @Test
    void eachFailedTrialEarnsOneNote() {
        String cause = ", since PE . on \\S+ cannot reach PE . on \\S+ through rxe[12]:1 .*";
        assertLinesMatch(
                List.of(
                        "JShmem: note: each host uses only its first RDMA port" + cause,
                        "JShmem: note: the job goes on over TCP" + cause),
                result.out()
                        .lines()
                        .filter(line -> line.contains("cannot reach"))
                        .toList(),
                report());
    }

    @Test
    void theGuestReturnsTheStatusOfTheJobWhosePeWasKilled() {
        assertEquals(128 + 9, result.status(), report());
    }

    private static String report() {
        return Replay.command(RdmaGuestTest.class, "*") + "\n" + result.out() + result.err();
    }

    /** Generated programs, which are drawn here where that is quick, and then written checks. */
    private static List<String> cases() {
        List<Case> cases = new ArrayList<>();
        Random random = new Random(Replay.SEED);
        List<Type> types = List.of(Type.values());
        cases.add(tour(types.get(random.nextInt(types.size())), random));
        for (Type type : BUDGET > 0 ? types : List.<Type>of()) {
            JqwikSession.run(() ->
                    Contract.programs(type, 2, Replay.SEED, BUDGET).forEach(program -> cases.add(program.value())));
        }
        Case.Check.all().stream()
                .filter(check -> BUDGET > 0 || !COSTLY.contains(check.method().getName()))
                .forEach(cases::add);
        return cases.stream().map(Case::toString).toList();
    }

    /** A program with a step of every kind. Puts and gets come in every size, so that they take every route. */
    private static Case tour(Type type, Random random) {
        List<Step> steps = new ArrayList<>();
        for (Step.Kind kind : Step.Kind.values()) {
            for (int size = 1; size <= (IN_EVERY_SIZE.contains(kind) ? 3 : 1); size++) {
                steps.add(new Step(kind, size, random.nextInt(100_000)));
            }
        }
        Collections.shuffle(steps, random);
        return new Case.Generated(type, steps);
    }
}
