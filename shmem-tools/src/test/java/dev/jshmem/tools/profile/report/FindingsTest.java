package dev.jshmem.tools.profile.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tools.profile.data.BarrierTimes;
import dev.jshmem.tools.profile.data.Grid;
import dev.jshmem.tools.profile.data.LockTimes;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.PeTimeline;
import dev.jshmem.tools.profile.data.ProfiledJob;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.ThreadTimes;
import dev.jshmem.tools.profile.data.Track;
import dev.jshmem.tools.profile.data.Usage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The findings for made-up jobs of four PEs that run for ten seconds. */
class FindingsTest {
    private static final long MS = 1_000_000;
    private static final String BARRIER = "barrier Solver.step(Solver.java:41)";

    private long runNanos = 10_000 * MS;
    private int cpus = 4;
    private long compilationNanos;
    private final List<MadeUpPe> pes = Stream.generate(MadeUpPe::new).limit(4).toList();

    @Test
    void onePeThatIsMostlyLastIsNamedWithItsPhase() {
        barriers(100, 60 * MS, MS, barrier -> barrier % 10 == 0 ? 1 : 3);
        for (int pe = 0; pe < 4; pe++) {
            for (String phase : List.of("step", "step > relax")) {
                Usage.of(pes.get(pe).phases, phase, "").time.add((pe == 3 ? 9000 : 4000) * MS);
            }
        }
        Finding finding = findings().getFirst();
        assertEquals(
                "PE 3 is last at 90% of the barriers at Solver.java:41, where the others wait for 58% of their time.",
                finding.text());
        assertTrue(
                finding.advice().startsWith("It works 5.0 s longer than the others in the phase \"step > relax\"."),
                finding.advice());
        assertEquals("Solver.step(Solver.java:41)", finding.site());
    }

    @Test
    void pesThatTakeTurnsShareTheBlame() {
        barriers(100, 60 * MS, MS, barrier -> barrier % 4);
        assertTrue(
                findings().getFirst().text().endsWith("Which is last varies: PE 0 causes 25% of it."),
                findings().toString());
        Imbalance.Lateness overall = job().imbalance.overall;
        assertEquals(
                List.of(100L, 100 * 3 * 59 * MS, 25L),
                List.of(overall.compared, overall.lateNanos, overall.causedBy(2).count));
    }

    @Test
    void aSlowCollectiveIsNoImbalance() {
        barriers(100, 60 * MS, 59 * MS, _ -> 3);
        assertEquals(List.of("waiting"), kinds());
        assertTrue(findings().getFirst().advice().startsWith("The PEs arrive together"));
    }

    @Test
    void aCrowdedHostIsMentioned() {
        barriers(100, 60 * MS, MS, _ -> 3);
        cpus = 2;
        assertTrue(findings().getFirst().advice().endsWith("4 PEs share 2 CPUs, which alone makes them wait."));
    }

    @Test
    void soIsARunThatIsMostlyWarmUp() {
        barriers(100, 60 * MS, MS, _ -> 3);
        compilationNanos = 4000 * MS;
        assertTrue(findings().getFirst().advice().contains("The JIT compiled for 40% of this run"));
    }

    @Test
    void littleWaitingIsNoFinding() {
        barriers(100, 10 * MS, 0, _ -> 3);
        assertEquals(List.of(), kinds());
    }

    @Test
    void norIsTheUnevenStartOfAShortJob() {
        runNanos = 30 * MS;
        barriers(1, 20 * MS, 0, _ -> 3);
        assertEquals(List.of(), kinds());
    }

    @Test
    void aCauseOnOnePeComesBeforeTheWaitingOfAllOthers() {
        barriers(100, 90 * MS, 0, _ -> 3);
        Tally.of(pes.get(3).gets, "get Solver.find(Solver.java:17)").add(2_000_000, 200 * MS, 8);
        pes.get(3).waited("get Solver.find(Solver.java:17)", 8800 * MS);
        pes.get(3).collections.add(40, 4000 * MS, 0);
        assertEquals(List.of("smallTransfers", "collections", "imbalance"), kinds());
        assertEquals(
                "About 2.0 million single gets at Solver.java:17 take an estimated 23% of the PEs' time, and 90% of PE 3's.",
                findings().getFirst().text());
    }

    @Test
    void otherThreadsMayIdleButNotQueueForALock() {
        for (MadeUpPe pe : pes) {
            Tally.of(pe.otherSites, "waitUntil Server.serve(Server.java:5)").add(20_000 * MS);
            Tally.of(pe.otherSites, "lock Worker.add(Worker.java:9)").add(15_000 * MS);
        }
        assertEquals(
                List.of("Waiting for the lock at Worker.java:9 takes 38% of the PEs' time."),
                findings().stream().map(Finding::text).toList());
    }

    @Test
    void waitsThatWereNotTracedNameNoLine() {
        pes.forEach(pe -> pe.waited(SiteKeys.of("barrier", SiteKeys.FURTHER), 9000 * MS));
        assertEquals(List.of(), kinds());
    }

    @Test
    void longWaitsThatTheComparedBarriersMissDecideTheBlame() {
        barriers(100, MS / 10, 0, _ -> 0);
        List.of(0, 1, 3).forEach(pe -> pes.get(pe).waited(BARRIER, 5000 * MS));
        assertEquals(
                "PE 2 holds up the barriers at Solver.java:41, where the others wait for 50% of their time, and it for 0% of its own.",
                findings().getFirst().text());
        String summary = Summary.of(job());
        assertTrue(summary.endsWith("at least 100% of the time in barriers was spent waiting for PE 2\n"), summary);
    }

    @Test
    void aLineWithNoComparedBarrierHasItsImbalanceFound() {
        List.of(0, 1, 3).forEach(pe -> pes.get(pe).waited(BARRIER, 2000 * MS));
        assertTrue(
                findings().getFirst().text().startsWith("PE 2 holds up"),
                findings().toString());
    }

    @Test
    void thePeThatWaitsMostIsNeverBlamed() {
        barriers(100, MS / 10, 0, _ -> 0);
        IntStream.range(0, 4).forEach(pe -> pes.get(pe).waited(BARRIER, (pe == 0 ? 5000 : 4000) * MS));
        assertEquals(List.of("imbalance"), kinds());
        String summary = Summary.of(job());
        assertTrue(!summary.contains("PE 0"), summary);
    }

    @Test
    void norIsAPeOfAnotherTeam() {
        for (int pe : List.of(0, 1, 3)) {
            pes.get(pe).waited(BARRIER, 5000 * MS);
            pes.get(pe).unsampledBarriers = 1;
        }
        assertEquals(List.of("waiting"), kinds());
    }

    @Test
    void norIsAPeThatWaitsInTheSameBarrierAtAnotherLine() {
        pes.get(0).waited("barrier Solver.lead(Solver.java:30)", 0, 5000 * MS);
        List.of(1, 2).forEach(pe -> pes.get(pe).waited(BARRIER, 0, 5000 * MS));
        assertTrue(
                findings().getFirst().text().startsWith("PE 3 holds up"),
                findings().toString());
    }

    @Test
    void theSmallTransfersOfOneMethodAddUp() {
        for (MadeUpPe pe : pes) {
            for (int line = 11; line <= 15; line++) {
                String key = "get Solver.find(Solver.java:" + line + ")";
                Tally.of(pe.gets, key).add(100, 100 * MS, 8);
                pe.waited(key, (line == 13 ? 1900 : 900) * MS);
            }
            Tally.of(pe.gets, "get Solver.other(Solver.java:70)").add(1_000_000, 1000 * MS, 8);
        }
        assertEquals(
                List.of(
                        "About 2.0 thousand single gets at Solver.java:13 and 4 more lines of its method take an estimated 60% of the PEs' time."),
                findings().stream().map(Finding::text).toList());
    }

    @Test
    void onlyAPhaseThatFitsTheWaitingIsNamed() {
        barriers(100, 30 * MS, 0, _ -> 3);
        Usage.of(pes.get(3).phases, "io", "").time.add(4000 * MS);
        assertEquals(
                "Give it less of the work before that line.",
                findings().getFirst().advice());
        Usage.of(pes.get(3).phases, "solve", "").time.add(3000 * MS);
        assertTrue(
                findings().getFirst().advice().contains("\"solve\""), findings().toString());
        Usage.of(pes.get(3).phases, "sort", "").time.add(3000 * MS);
        assertEquals(
                "Give it less of the work before that line.",
                findings().getFirst().advice());
    }

    @Test
    void aPhaseBeforeAnEarlierBarrierIsNotNamed() {
        for (int pe = 0; pe < 4; pe++) {
            pes.get(pe).worked(pe == 3 ? "io" : "compute", 0, 3000 * MS);
            pes.get(pe).waited("barrier Solver.read(Solver.java:20)", 3000 * MS, 3001 * MS);
        }
        pes.get(3).worked("solve", 3001 * MS, 6001 * MS);
        List.of(0, 1, 2).forEach(pe -> pes.get(pe).waited(BARRIER, 3001 * MS, 6001 * MS));
        assertTrue(
                findings().getFirst().advice().contains("\"solve\""), findings().toString());
    }

    @Test
    void theWaitThatAFailureCutShortIsNoFinding() {
        for (int pe : List.of(0, 1, 2)) {
            pes.get(pe).waited(BARRIER, 6000 * MS);
            pes.get(pe).openWait = BARRIER;
        }
        assertEquals(List.of(), kinds());
        barriers(100, 30 * MS, 0, _ -> 3);
        assertTrue(
                findings().getFirst().text().endsWith("wait for 30% of their time."),
                findings().toString());
    }

    @Test
    void aQuietForSmallTransfersIsToldToBatchThem() {
        for (MadeUpPe pe : pes) {
            Tally.of(pe.gets, "getIntoNbi Solver.find(Solver.java:17)").add(20_000, 20 * MS, 8);
            pe.waited("quiet Solver.find(Solver.java:18)", 8000 * MS);
        }
        String advice = findings().getFirst().advice();
        assertTrue(
                advice.startsWith("Most transfers are small, such as the gets at Solver.java:17. Use gather"), advice);
        pes.forEach(pe -> pe.largePuts = 30_000);
        assertTrue(
                findings().getFirst().advice().contains("Nbi form"), findings().toString());
    }

    @Test
    void theTimesOfHoldingAreGivenOnlyForAJobWithOneLock() {
        for (MadeUpPe pe : pes) {
            pe.waited("lock Worker.add(Worker.java:9)", 5000 * MS);
            pe.locks.add(7, true, 2000 * MS);
        }
        String waiting = "Waiting for the lock at Worker.java:9 takes 50% of the PEs' time.";
        assertEquals(
                waiting + " It was held 4 times, for 2.0 s on average, 25% of that by PE 0.",
                findings().getFirst().text());
        pes.get(2).locks.add(8, true, MS);
        assertEquals(waiting, findings().getFirst().text());
    }

    @Test
    void theCauseIsFoundThoughAllPesWaitMuch() {
        barriers(100, MS / 10, 0, _ -> 0);
        IntStream.range(0, 4).forEach(pe -> pes.get(pe).waited(BARRIER, (pe == 1 ? 4000 : 6000) * MS));
        assertTrue(
                findings().getFirst().text().startsWith("PE 1 holds up"),
                findings().toString());
    }

    private void barriers(int count, long othersNanos, long lastNanos, IntUnaryOperator lastPe) {
        for (int barrier = 0; barrier < count; barrier++) {
            for (int pe = 0; pe < 4; pe++) {
                long nanos = pe == lastPe.applyAsInt(barrier) ? lastNanos : othersNanos;
                pes.get(pe)
                        .samples
                        .add(new BarrierTimes.Sample(barrier + 1, 4, nanos, pe == barrier % 4 ? BARRIER : ""));
                pes.get(pe).waited(BARRIER, nanos);
            }
        }
    }

    private List<String> kinds() {
        return findings().stream().map(Finding::kind).toList();
    }

    private List<Finding> findings() {
        return job().findings;
    }

    private JobProfile job() {
        ProfiledJob identity = new ProfiledJob("1", "Solver", 4, false, Path.of("a"), Path.of("b"));
        return new JobProfile(
                identity,
                IntStream.range(0, 4).mapToObj(pe -> pes.get(pe).profile()).toList(),
                "");
    }

    private final class MadeUpPe {
        final Map<String, Tally> sites = new TreeMap<>();
        final Map<String, Tally> otherSites = new TreeMap<>();
        final Map<String, Tally> gets = new TreeMap<>();
        final Map<String, Usage> phases = new TreeMap<>();
        final List<BarrierTimes.Sample> samples = new ArrayList<>();
        final Tally collections = new Tally();
        final List<Stretch> waits = new ArrayList<>();
        final List<Stretch> drawnPhases = new ArrayList<>();
        final LockTimes locks = new LockTimes();
        int unsampledBarriers;
        long largePuts;
        String openWait = "";

        void worked(String phase, long start, long end) {
            Usage.of(phases, phase, "").time.add(end - start);
            drawnPhases.add(new Stretch().set(phase, start, end));
        }

        /** Also in the timeline. */
        void waited(String key, long start, long end) {
            waited(key, end - start);
            waits.add(new Stretch().set(SiteKeys.operation(key), start, end));
            waits.getLast().site = key;
        }

        void waited(String key, long nanos) {
            Tally.of(sites, key).add(nanos);
        }

        PeProfile profile() {
            PeProfile none = PeProfile.missing(new Grid(4));
            none.traffic().sums().add(0, largePuts, largePuts << 20);
            return new PeProfile(
                    PeProfile.State.FINALIZED,
                    "node",
                    cpus,
                    none.traffic(),
                    new ThreadTimes(1, runNanos, Map.of(), sites, List.of(Map.of(), gets, Map.of())),
                    new ThreadTimes(
                            4, 4 * runNanos, Map.of(), otherSites, none.others().smallTransfers()),
                    new BarrierTimes(samples.size() + unsampledBarriers, Tally.total(sites).sum, samples),
                    locks,
                    phases,
                    Map.of(),
                    collections,
                    compilationNanos,
                    openWait,
                    new PeTimeline(
                            0,
                            runNanos,
                            0,
                            List.of(
                                    new Track(Track.Content.WAITS, 0, 0, waits),
                                    new Track(Track.Content.PHASES, 0, 1, drawnPhases))));
        }
    }
}
