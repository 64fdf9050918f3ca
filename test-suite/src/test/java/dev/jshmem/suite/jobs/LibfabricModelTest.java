package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Program;
import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.btl.ofi.model.ModelEndpoint;
import dev.jshmem.btl.ofi.model.ModelLibfabric;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.StandardError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What no software provider demands or does, on the model of libfabric. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LibfabricModelTest {
    private static final int WORDS = 40_001;

    @RegisterExtension
    final StandardError err = new StandardError();

    private final CompletableFuture<ModelEndpoint> second = new CompletableFuture<>();

    /** The array is not the heap's first, so an offset from the heap's start would miss it. */
    @ParameterizedTest
    @ValueSource(strings = {"efa", "cxi", "opx", "psm2", "tcp"})
    void signalsFencesAndQuietsHoldBehindLongWrites(String provider) {
        run(provider, Map.of(), shmem -> {
            SymmetricLongs flags = shmem.allocateLongs(WORDS);
            SymmetricLongs data = shmem.allocateLongs(WORDS + 3);
            long[] words = new long[WORDS];
            long[] seen = new long[WORDS];
            for (long round = 1; round <= 60; round++) {
                Arrays.fill(words, round);
                if (shmem.myPe() == 1) {
                    flags.waitUntil(0, Cmp.EQ, round);
                    data.copyTo(3, seen, 0, WORDS);
                    assertArrayEquals(words, seen);
                } else if (round % 3 == 0) {
                    data.putSignalNbi(3, words, flags, 0, round, SignalOp.SET, 1);
                } else {
                    data.putNbi(3, new long[WORDS], 1);
                    shmem.fence();
                    data.putNbi(3, words, 1);
                    (round % 3 == 1 ? (Runnable) shmem::fence : (Runnable) shmem::quiet).run();
                    flags.put(0, round, 1);
                }
                shmem.barrierAll();
            }
            assertTrue(shmem.myPe() == 1 || shmem.counters().get("ofi.put") == 100, shmem.counters()::toString);
        });
    }

    @Test
    void aPausedPeerGetsNoMoreThanItsWindowAndLosesNothing() {
        run("efa", Map.of("btl_ofi_timeout", "0"), shmem -> {
            SymmetricLongs sum = shmem.allocateLongs(1);
            if (shmem.myPe() == 0) {
                ModelEndpoint peer = second.get();
                peer.setPaused(true);
                FutureTask<Void> flood = Pe.spawn(0, () -> {
                    for (int add = 0; add < 200_000; add++) {
                        sum.atomicInc(0, 1);
                    }
                });
                Eventually.holds("packets pile up", () -> peer.mostPacketsWaiting() >= 16);
                Thread.sleep(300);
                assertFalse(flood.isDone(), "all was sent to a peer that takes nothing");
                peer.setPaused(false);
                Eventually.returns("the flood", flood);
                assertTrue(peer.mostPacketsWaiting() <= 36, peer.mostPacketsWaiting() + " packets");
            }
            shmem.barrierAll();
            assertEquals(200_000, sum.get(0, 1));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"efa", "opx"})
    void aSilentPeerEndsTheJobEvenDuringAGet(String provider) {
        String message = failure(provider, Map.of("btl_ofi_timeout", "2"), shmem -> {
            SymmetricLongs data = shmem.allocateLongs(WORDS);
            if (shmem.myPe() == 0) {
                second.get().setPaused(true);
                data.getInto(0, data, 1);
            }
            data.waitUntil(0, Cmp.EQ, -1);
        });
        assertTrue(
                message.matches("(?s).*PE . on \\S+ is out of reach of PE . through " + provider
                        + " on model: it did not answer within btl_ofi_timeout, 2 s.*"),
                message);
    }

    @Test
    void aLostPacketEndsTheJobThoughLaterOnesArrive() {
        String message = failure("efa", Map.of("btl_ofi_timeout", "2"), shmem -> {
            SymmetricLongs word = shmem.allocateLongs(1);
            if (shmem.myPe() == 1) {
                second.get().loseNextSend();
                word.get(0, 0);
                word.get(0, 0);
            }
            word.waitUntil(0, Cmp.EQ, -1);
        });
        assertTrue(message.contains("did not answer within btl_ofi_timeout"), message);
    }

    @Test
    void packetsOfStrangersAreDropped() {
        run("cxi", Map.of(), shmem -> {
            for (int bytes : shmem.myPe() == 1 ? new int[] {0, 7, 24, 64, 16 << 10, 99_999} : new int[0]) {
                long before = shmem.counters().get("ofi.rejected");
                second.get().receiveFromStranger(new byte[bytes]);
                Eventually.holds("it is counted", () -> shmem.counters().get("ofi.rejected") == before + 1);
            }
            assertEquals(7, shmem.world().broadcastLong(shmem.myPe() + 6, 1));
        });
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // it is closed too early, which is the point
    void theCloseOfAnExposedArenaWaitsForAWriteThatHasBegun() {
        run("psm2", Map.of(), shmem -> {
            Arena arena = Arena.ofShared();
            MemorySegment memory = arena.allocate(4096);
            SymmetricBytes exposed = shmem.expose(memory, Protection.READ_WRITE);
            second.get().setStallingTransfers(true);
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                exposed.put(0, MemorySegment.ofArray(new byte[4096]).fill((byte) 5), 1);
                shmem.quiet();
            } else {
                Eventually.holds("the write has begun", second.get()::hasHalfDoneTransfer);
                assertEquals(5, memory.get(ValueLayout.JAVA_BYTE, 4095));
                Thread closer = Thread.ofPlatform().daemon().start(arena::close);
                assertFalse(closer.join(Duration.ofMillis(300)), "the memory was freed under the write");
                second.get().setStallingTransfers(false);
                closer.join();
            }
            exposed.free();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"efa", "cxi", "opx"})
    @SuppressWarnings("MustBeClosedChecker") // as above
    void aPutToAClosedArenaIsRefusedAndEndsTheJob(String provider) {
        String message = failure(provider, Map.of(), shmem -> {
            Arena arena = Arena.ofShared();
            SymmetricBytes exposed = shmem.expose(arena.allocate(4096), Protection.READ_WRITE);
            if (shmem.myPe() == 1) {
                arena.close();
            }
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                exposed.put(0, new byte[4096], 1);
            }
            shmem.barrierAll();
        });
        assertTrue(message.contains("until free()"), message);
        assertEquals(!provider.equals("opx"), message.contains("a write ended with"), message);
    }

    /** The stand-in's name chooses the library, and is an adapter too, so three PEs spread over three. */
    @Test
    void adaptersThatDoNotReachEachOtherGiveWayToTheFirst() {
        Map<String, String> parameters =
                with("cxi", Map.of("btl_ofi_device", "model,a-rail,b-rail", "btl_ofi_trial_timeout", "1"));
        Shmem.run(3, parameters, shmem -> assertEquals(2, shmem.world().broadcastLong(shmem.myPe(), 2)));
        assertLinesMatch(
                List.of(
                        "JShmem: note: each host uses only its first libfabric port, since PE . on \\S+ cannot reach PE ."
                                + " on \\S+ through cxi on \\S+: there was no answer within btl_ofi_trial_timeout.*"),
                err.text().lines().toList());
    }

    @Test
    void aProviderThatIsNotThereIsRefusedWithThoseThatAre() {
        String message = failure("gni", Map.of(), Shmem::barrierAll);
        assertTrue(
                message.matches("(?s).*ofi was asked for, but libfabric 1.22 has no provider 'gni'.* efa on model, .*"
                        + "Or leave out btl .* and btl_ofi_provider .*"),
                message);
    }

    private void run(String provider, Map<String, String> more, Program program) {
        Shmem.run(2, with(provider, more), shmem -> {
            if (shmem.myPe() == 1) {
                second.complete(ModelLibfabric.endpointOfThisThread());
            }
            program.run(shmem);
        });
    }

    private String failure(String provider, Map<String, String> more, Program program) {
        return assertThrows(ShmemException.class, () -> run(provider, more, program))
                .getMessage();
    }

    private static Map<String, String> with(String provider, Map<String, String> more) {
        Map<String, String> parameters = new HashMap<>(Configuration.model(provider));
        parameters.putAll(more);
        return parameters;
    }
}
