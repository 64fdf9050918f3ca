package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.Protection;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.linux.Syscall;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.Unprivileged;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The send protocol under stress, the lazy mode's power to show faults, and the fallbacks. */
@Timeout(300)
class SpmlTest {
    private static final Map<String, String> SEND = Map.of("spml_put_via_send", "1");
    private static final Map<String, String> LAZY = Map.of("spml_lazy", "1");

    @Test
    void noReplyIsLostOrSwappedWhileBothInboxesAreFlooded() {
        int threads = 16;
        int rounds = 1_000_000 / (2 * threads * 2);
        Shmem.run(2, SEND, shmem -> {
            int peer = 1 - shmem.myPe();
            SymmetricLongs table = shmem.allocateLongs(rounds + threads);
            SymmetricLongs counters = shmem.allocateLongs(threads);
            SymmetricBytes sink = shmem.allocateBytes(100_000);
            for (int i = 0; i < table.length(); i++) {
                table.setLocal(i, 7L * i + shmem.myPe());
            }
            for (int t = 0; t < threads; t++) {
                counters.setLocal(t, (long) t << 40);
            }
            shmem.barrierAll();
            AtomicBoolean flooding = new AtomicBoolean(true);
            FutureTask<Void> flood = Pe.spawn(0, () -> {
                for (byte[] junk = new byte[100_000]; flooding.get(); ) {
                    sink.put(0, junk, peer);
                }
            });
            List<FutureTask<Void>> askers = new ArrayList<>();
            for (int t = 0; t < threads; t++) {
                int id = t;
                askers.add(Pe.spawn(id, () -> {
                    for (int round = 0; round < rounds; round++) {
                        assertEquals(7L * (round + id) + peer, table.get(round + id, peer));
                        assertEquals(((long) id << 40) + round, counters.atomicFetchAdd(id, 1, peer));
                    }
                }));
            }
            try {
                for (FutureTask<Void> asker : askers) {
                    asker.get();
                }
            } finally {
                flooding.set(false);
            }
            flood.get();
            assertTrue(shmem.counters().get("send.atomic") > rounds
                    && shmem.counters().get("send.get") > rounds);
        });
    }

    @Test
    void aBufferClosedUnderANonblockingGetIsReportedAtTheQuiet() {
        Shmem.run(2, LAZY, shmem -> {
            SymmetricBytes bytes = shmem.allocateBytes(100);
            String message = null;
            while (message == null) { // the get is nearly always still held when the buffer is closed
                try (Arena arena = Arena.ofShared()) {
                    bytes.getIntoNbi(0, arena.allocate(100), 1 - shmem.myPe());
                }
                try {
                    shmem.quiet();
                } catch (IllegalStateException e) {
                    message = e.getMessage();
                }
            }
            assertTrue(
                    message.startsWith("PE " + shmem.myPe() + ": getIntoNbi") && message.contains("closed"), message);
        });
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // another thread closes it, which is the point
    void aBufferClosedUnderAPutIsReportedAndTheJobGoesOn() {
        Shmem.run(2, SEND, shmem -> {
            SymmetricBytes bytes = shmem.allocateBytes(32 << 20);
            String message = "";
            while (shmem.myPe() == 0 && !message.contains("while the transfer was using it")) {
                Arena arena = Arena.ofShared();
                MemorySegment source = arena.allocate(bytes.length());
                long putsBefore = shmem.counters().get("send.put");
                FutureTask<Void> closer = Pe.spawn(0, () -> {
                    while (shmem.counters().get("send.put") == putsBefore) {
                        Thread.onSpinWait();
                    }
                    arena.close();
                });
                message = assertThrows(IllegalStateException.class, () -> {
                            while (true) {
                                bytes.put(0, source, 1);
                            }
                        })
                        .getMessage();
                boolean _ = Thread.interrupted(); // the JVM interrupts a thread that a close finds inside an access
                closer.get();
                assertTrue(message.startsWith("PE 0: put"), message);
            }
            bytes.put(0, (byte) 7, 1 - shmem.myPe());
            shmem.barrierAll();
            assertEquals(7, shmem.myPe() == 0 ? bytes.get(0, 1) : 7);
        });
    }

    @Test
    void aFailedNonblockingCallDoesNotKeepTheLockFromTheNextPe() {
        Shmem.run(2, LAZY, shmem -> {
            SymmetricBytes bytes = shmem.allocateBytes(100);
            SymmetricLock lock = shmem.allocateLock();
            for (int reported = 0; reported < 5; ) {
                lock.lock();
                try (Arena arena = Arena.ofShared()) {
                    bytes.getIntoNbi(0, arena.allocate(100), 0);
                }
                try {
                    lock.unlock();
                } catch (IllegalStateException e) {
                    assertTrue(e.getMessage().contains("getIntoNbi"), e.getMessage());
                    reported++;
                }
            }
        });
    }

    @Test
    void aMemberThatHasClosedATeamIsNamedToThoseWhoStillUseIt() {
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(3, shmem -> {
                    Team team = shmem.world().splitStrided(0, 1, 3).orElseThrow();
                    if (shmem.myPe() == 1) {
                        team.close();
                        shmem.barrierAll();
                    }
                    team.sync();
                }));
        assertTrue(failure.getMessage().contains("PE 1 has closed the team"), failure.getMessage());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLazyModeShowsAMissingFenceAndNothingElse(boolean fenced) {
        Shmem.run(2, LAZY, shmem -> {
            SymmetricLongs data = shmem.allocateLongs(1);
            SymmetricLongs flag = shmem.allocateLongs(1);
            int stale = 0;
            for (long round = 1; round <= 200; round++) {
                if (shmem.myPe() == 0) {
                    data.put(0, round, 1);
                    if (fenced) {
                        shmem.fence();
                    }
                    flag.put(0, round, 1);
                    flag.waitUntil(0, Cmp.EQ, round);
                } else {
                    flag.waitUntil(0, Cmp.EQ, round);
                    stale += data.getLocal(0) == round ? 0 : 1;
                    flag.put(0, round, 0);
                    shmem.quiet();
                }
                shmem.barrierAll();
            }
            assertEquals(fenced, shmem.world().reduceInt(Reduction.SUM, stale) == 0, stale + " stale reads");
        });
    }

    @Test
    void theLazyModeShowsThatSyncCompletesNoPut() {
        Shmem.run(2, LAZY, shmem -> {
            SymmetricLongs data = shmem.allocateLongs(1);
            int stale = 0;
            for (long round = 1; round <= 50; round++) {
                data.put(0, round, 1 - shmem.myPe());
                shmem.syncAll();
                stale += data.getLocal(0) == round ? 0 : 1;
                shmem.syncAll(); // or the peer's barrier could complete its put before this PE has looked
                shmem.barrierAll();
            }
            assertTrue(stale > 0);
        });
    }

    @Test
    void theVerboseModeSaysWhatWasChosenAndWhy() throws Exception {
        String output = ProcessJob.run(
                        Configuration.SEND, 3, Map.of("OMPI_MCA_spml_verbose", "1"), Exposer.class, "never")
                .assertSuccess();
        assertTrue(
                output.contains("PE 0 to PEs 1-2: vader") && output.contains("since spml_put_via_send is set"), output);
    }

    /** Before init, /proc is closed to peers too, so the heaps' descriptors must come through the socket. */
    @ParameterizedTest
    @ValueSource(strings = {"before", "after"})
    void anOrdinaryUserWhoseProcessesAreNotDumpableStillHasExposedMemory(String when) throws Exception {
        assertEquals("mapped, by send\n", Unprivileged.run(2, Exposer.class, when));
    }

    /** Argument: when to stop being dumpable. It starts a child process while memory is exposed. */
    static final class Exposer {
        private static final int PR_SET_DUMPABLE = 4;

        private Exposer() {}

        public static void main(String[] args) {
            if (args[0].equals("before")) {
                Syscall.PRCTL.call(PR_SET_DUMPABLE, 0, 0);
            }
            Shmem.run(shmem -> {
                if (args[0].equals("after")) {
                    Syscall.PRCTL.call(PR_SET_DUMPABLE, 0, 0);
                }
                int right = (shmem.myPe() + 1) % shmem.nPes();
                MemorySegment memory = Arena.global().allocate(4 << 20);
                SymmetricBytes bytes = shmem.expose(memory, Protection.READ_WRITE);
                int childStatus = new ProcessBuilder("true").start().waitFor();
                MemorySegment source = Arena.global().allocate(4 << 20).fill((byte) 9);
                bytes.put(0, source, right);
                shmem.barrierAll();
                if (childStatus != 0 || memory.mismatch(source) != -1) {
                    throw new IOException("wrong data, or child status " + childStatus);
                }
                boolean mapped = shmem.allocateLongs(1).segment(right).isPresent();
                boolean bySend = shmem.counters().getOrDefault("cma.put", 0L) == 0
                        && shmem.counters().get("send.put") > 0;
                if (shmem.myPe() == 0) {
                    System.out.println(
                            (mapped ? "mapped" : "not mapped") + (bySend ? ", by send" : ", by kernel copy"));
                }
            });
        }
    }
}
