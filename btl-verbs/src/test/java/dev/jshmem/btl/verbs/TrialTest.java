package dev.jshmem.btl.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.nic.NicLocality;
import dev.jshmem.btl.verbs.ModelPort.Gid;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Threads;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The trial at the start, and what follows when it fails, on the model. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TrialTest {
    private static final Map<String, String> SHORT = Map.of("btl_verbs_trial_timeout", "1");
    private static final String OVER_TCP = "JShmem: note: the job goes on over TCP, since ";
    private static final String NO_ANSWER = "there was no answer within btl_verbs_trial_timeout. ";

    private final Fabric fabric = new Fabric();
    private final ModelCluster cluster = new ModelCluster(fabric);

    @BeforeEach
    void loseNothing() {
        fabric.faults = 0;
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void pesOnDifferentPortsOfOneLossyNetworkPassInSilenceWithOneCollective() {
        fabric.faults = 0.2;
        for (int host = 0; host < 3; host++) {
            cluster.addHost(4, infiniband("one"), infiniband("one"));
        }
        cluster.start(Map.of("btl_verbs_trial_timeout", "100"), false);
        assertEquals(List.of(), cluster.notes());
        assertEquals(1, cluster.collectives());
        assertEquals("0 1 1 0 1 0 0 1 1 0 0 1", cluster.adapters().replace("mlx5_", ""));
        assertEquals(2 * 2 * 3, fabric.reliable.size(), "both ends of three pairs between neighbours");
        cluster.talkAllToAll();
    }

    @Test
    void aPortThatLeadsNowhereSendsTheWholeJobToTcpWithOneNote() {
        cluster.addHost(2, ModelPort.roce(fabric, "one"));
        cluster.addHost(2, ModelPort.roce(fabric, "one"));
        cluster.addHost(2, ModelPort.roce(fabric, ModelPort.NOWHERE));
        cluster.start(SHORT, false);
        assertEquals("- - - - - -", cluster.adapters());
        assertEquals(
                List.of(OVER_TCP + "PE 2 on b cannot reach PE 4 on c through mlx5_0:1 (RoCE v2, GID index 3): "
                        + NO_ANSWER
                        + "Choose a port that leads there with btl_verbs_device and btl_verbs_gid_index."
                        + " --mca btl ^verbs skips this trial."),
                cluster.notes());
    }

    @Test
    void separateFabricsWithOnePrefixFailEveryInitIfVerbsIsDemanded() {
        cluster.addHost(2, infiniband("one"));
        cluster.addHost(1, infiniband("two"));
        cluster.start(Map.of("btl_verbs_trial_timeout", "1", "btl", "verbs"), true);
        assertLinesMatch(
                Collections.nCopies(
                        3,
                        "PE .: init: verbs was asked for, but PE 0 on a cannot reach PE 2 on b .*Or leave out btl .from the map of Shmem.run.*"),
                cluster.refusals);
        assertEquals(List.of(), cluster.notes());
    }

    @Test
    void separateRailsAreFoundAndEachHostKeepsItsFirstPort() {
        cluster.addHost(2, infiniband("one"), infiniband("two"));
        cluster.addHost(2, infiniband("one"), infiniband("two"));
        cluster.addHost(1);
        cluster.start(SHORT, false);
        assertEquals("mlx5_0 mlx5_0 mlx5_0 mlx5_0 -", cluster.adapters());
        assertOneNote("JShmem: note: each host uses only its first RDMA port, since PE . on a cannot reach .*");
        cluster.talkAllToAll();
    }

    @Test
    void hostsOnDifferentFabricsKeepRdmaWithinEachAndEarnOneNote() {
        cluster.addHost(2, infiniband("one"), infiniband("one"));
        cluster.addHost(1, ModelPort.roce(fabric, "two"));
        cluster.addHost(1, infiniband("one"));
        cluster.start(Map.of(), false);
        assertEquals("mlx5_0 mlx5_0 - mlx5_0", cluster.adapters());
        assertOneNote("JShmem: note: some PEs use TCP .* PE 0 on a and PE 2 on b are on different fabrics.*");
        cluster.talkAllToAll();
    }

    @Test
    void aSwitchThatDropsFullPacketsIsFoundThoughDatagramsPass() {
        ModelPort narrow = ModelPort.roce(fabric, "one");
        narrow.switchMtuBytes = 1024;
        cluster.addHost(1, ModelPort.roce(fabric, "one"));
        cluster.addHost(1, narrow);
        cluster.start(SHORT, false);
        assertEquals("- -", cluster.adapters());
        assertOneNote(OVER_TCP + ".*every switch takes the ports' MTU.*");
    }

    @Test
    void aMissingRouteIsReportedInPlaceOfTheSilenceThatThePeerSees() {
        ModelPort unrouted = ModelPort.roce(fabric, "one");
        unrouted.routeErrno = Errno.ENETUNREACH;
        cluster.addHost(1, ModelPort.roce(fabric, "one"));
        cluster.addHost(1, unrouted);
        cluster.start(SHORT, false);
        assertOneNote(OVER_TCP + "PE 1 on b cannot reach PE 0 on a .*ENETUNREACH.*btl_verbs_device.*");
    }

    @Test
    void twoLimitedMembersAreFoundThoughEachReachesTheFullOneBetweenThem() {
        for (int key : List.of(0x7fff, 0xffff, 0x7fff)) {
            cluster.addHost(1, infiniband("one")).getFirst().ports.getFirst().keys = List.of(key);
        }
        cluster.start(SHORT, false);
        assertEquals("- - -", cluster.adapters());
        assertOneNote(OVER_TCP + "PE 0 on a cannot reach PE 2 on c .*both of limited members.*btl_verbs_pkey_index.*");
    }

    @Test
    void differentVersionsOfRoceAreNamed() {
        ModelPort old = ModelPort.roce(fabric, "one");
        old.gids = List.of(Gid.of("00000000000000000000ffffc0000201", false));
        cluster.addHost(1, ModelPort.roce(fabric, "one"));
        cluster.addHost(1, old);
        cluster.start(SHORT, false);
        assertOneNote(OVER_TCP + ".*one uses RoCE v1 and the other v2.*");
    }

    @Test
    void aPeThatCannotLockItsBuffersSaysSo() {
        cluster.addHost(1, infiniband("one"));
        cluster.addHost(1, infiniband("one"));
        cluster.atEachStep = (pe, _) -> pe.model().lockLimitBytes = pe.pe() == 1 ? 64 << 10 : Long.MAX_VALUE;
        cluster.start(SHORT, false);
        assertEquals("- -", cluster.adapters());
        assertOneNote(OVER_TCP + "on PE 1 on b, mlx5_0:1 .* cannot be set up: ibv_reg_mr: ENOMEM.*ulimit -l.*");
    }

    @Test
    void aPeerThatIsHeldUpForLongerThanTheTimeoutAtEveryStepDoesNotFailADemandedTrial() {
        cluster.addHost(1, infiniband("one"));
        cluster.addHost(1, infiniband("one"));
        cluster.atEachStep = (pe, step) -> {
            if (pe.pe() == step % 2) {
                CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(1500, TimeUnit.MILLISECONDS))
                        .join();
            }
        };
        cluster.start(SHORT, true);
        assertEquals(List.of(), cluster.refusals);
        assertEquals("mlx5_0 mlx5_0", cluster.adapters());
        cluster.talkAllToAll();
    }

    @Test
    void aMessageFromAPeerThatHasLeftTheTrialWaitsUntilThisPeHasToo() {
        cluster.addHost(1, infiniband("one"));
        cluster.addHost(1, infiniband("one"));
        AtomicLong servedEarly = new AtomicLong(-1);
        cluster.atEachStep = (pe, step) -> {
            if (pe.pe() == 1 && step > 0) {
                VerbsEndpoint quick = cluster.pe(0);
                quick.await(quick::isStarted);
                quick.send(1, 0, 0);
                for (int i = 0; i < 200; i++) {
                    Threads.nap(1_000_000);
                }
                servedEarly.set(pe.requests.get());
            }
        };
        cluster.start(Map.of("btl_verbs_trial_timeout", "100"), false);
        assertEquals(0, servedEarly.get());
        cluster.pe(0).await(() -> cluster.pe(0).replies.get() == 1);
    }

    @Test
    void adaptersThatCannotServeEarnOneNoteForTheJobAndHostsWithoutAnyEarnNone() {
        cluster.addHost(1);
        for (int host = 0; host < 2; host++) {
            cluster.addHost(2, infiniband("one")).getFirst().transport = 4; // as EFA
        }
        cluster.start(SHORT, false);
        assertEquals(0, cluster.collectives());
        assertOneNote("JShmem: note: PE 1 on b uses TCP and not RDMA, since mlx5_0 has no reliable connections.*");
    }

    @Test
    void tooFewQueuePairsForAllToAllAreForeseen() {
        cluster.addHost(3, infiniband("one")).getFirst().maxQueuePairs = 3 * (4 + 1);
        cluster.addHost(4, infiniband("one")).getFirst().maxQueuePairs = 4 * (3 + 1) - 1;
        cluster.start(Map.of(), false);
        assertOneNote(
                "JShmem: note: the job will fail if .* The 4 PEs .* of PE 3 on b would need 16 queue pairs, and it"
                        + " has 15. Run fewer PEs.*");
        cluster.pe(0).roundTrip(6);
    }

    @Test
    void aPePostsNoMoreReceivesThanItsAdapterTakes() {
        cluster.addHost(1, infiniband("one")).getFirst().maxReceives = 100;
        cluster.addHost(1, infiniband("one"));
        cluster.start(Map.of(), false);
        assertEquals(100, cluster.pe(0).counter("receive.buffers"));
        assertTrue(cluster.pe(1).counter("receive.buffers") >= 128);
        cluster.talkAllToAll();
    }

    @Test
    void theInnermostLauncherGivesAPesPlaceOnItsHost() {
        assertEquals(3, NicLocality.localRank(9, Map.of("SLURM_LOCALID", "3")));
        assertEquals(2, NicLocality.localRank(9, Map.of("SLURM_LOCALID", "0", "MPI_LOCALRANKID", "2")));
        assertEquals(1, NicLocality.localRank(9, Map.of("SLURM_LOCALID", "0", "OMPI_COMM_WORLD_LOCAL_RANK", "1")));
        assertEquals(9, NicLocality.localRank(9, Map.of("SLURM_LOCALID", "-1")));
    }

    private void assertOneNote(String pattern) {
        assertLinesMatch(List.of(pattern), cluster.notes());
    }

    private ModelPort infiniband(String network) {
        return ModelPort.infiniband(fabric, network);
    }
}
