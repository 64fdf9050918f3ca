package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Named.named;

import dev.jshmem.Cmp;
import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Program;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How an embedded job ends, and the mistakes that end a job. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EmbeddedJobTest {
    @Test
    void theFirstFailureUnwindsEveryKindOfWait() {
        IOException original = new IOException("planted");
        AtomicInteger unwound = new AtomicInteger();
        JobFailedException failure = failureOf(5, shmem -> {
            SymmetricLongs flag = shmem.allocateLongs(1);
            SymmetricLock lock = shmem.allocateLock();
            if (shmem.myPe() == 3) {
                lock.lock();
            }
            try {
                shmem.barrierAll();
                switch (shmem.myPe()) {
                    case 0 -> shmem.barrierAll();
                    case 1 -> flag.waitUntil(0, Cmp.EQ, 1L);
                    case 2 -> lock.lock();
                    case 3 -> {
                        Thread.sleep(50);
                        throw original;
                    }
                    default -> flag.waitUntilAny(Cmp.EQ, 1L);
                }
            } catch (RuntimeException | Error e) {
                unwound.incrementAndGet();
                throw e;
            }
        });
        assertEquals(3, failure.pe());
        assertSame(original, failure.getCause());
        assertEquals(4, unwound.get());
    }

    @Test
    void aPeThatStillComputesDoesNotHoldBackTheFailure() {
        Semaphore release = new Semaphore(0);
        try {
            JobFailedException failure = failureOf(2, shmem -> {
                if (shmem.myPe() == 1) {
                    throw new IllegalStateException("planted");
                }
                release.acquireUninterruptibly();
            });
            assertEquals(1, failure.pe());
        } finally {
            release.release();
        }
    }

    @Test
    void globalExitEndsEveryPeAndNotTheJvm() {
        AtomicInteger wentOn = new AtomicInteger();
        Shmem.run(3, exiting(0, wentOn));
        JobFailedException failure = failureOf(3, exiting(7, wentOn));
        assertEquals(2, failure.pe());
        assertTrue(failure.getMessage().contains("7"), failure::getMessage);
        assertEquals(0, wentOn.get());
    }

    private static Program exiting(int status, AtomicInteger wentOn) {
        return shmem -> {
            if (shmem.myPe() == 2) {
                shmem.globalExit(status);
            } else {
                shmem.barrierAll();
            }
            wentOn.incrementAndGet();
        };
    }

    static Stream<Named<Program>> disagreements() {
        return Stream.of(
                named("allocation size", shmem -> shmem.allocateLongs(shmem.myPe() == 1 ? 9 : 8)),
                named("root", shmem -> shmem.world().broadcastLong(1, shmem.myPe() % 2)),
                named(
                        "operator",
                        shmem -> shmem.world().reduceLong(shmem.myPe() == 1 ? Reduction.MAX : Reduction.MIN, 1)),
                named("small count", shmem -> shmem.world().reduce(Reduction.SUM, new long[1 + shmem.myPe()])),
                named("large count", shmem -> shmem.world().broadcast(new long[1 + shmem.myPe() * 100_000], 0)),
                named("triplet", shmem -> shmem.world().splitStrided(0, 1, 1 + shmem.myPe())),
                named(
                        "freed array",
                        shmem -> List.of(shmem.allocateLongs(1), shmem.allocateLongs(1))
                                .get(shmem.myPe() % 2)
                                .free()),
                named("destination", shmem -> {
                    SymmetricLongs array = shmem.allocateLongs(8);
                    shmem.world().reduce(Reduction.SUM, array.slice(1 + shmem.myPe(), 1), array.slice(0, 1));
                }),
                named("collective", shmem -> {
                    if (shmem.myPe() == 0) {
                        shmem.barrierAll();
                    } else {
                        shmem.world().reduceInt(Reduction.SUM, 1);
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource("disagreements")
    void pesThatDisagreeEndTheJob(Program program) {
        for (int pes : new int[] {2, 5}) {
            Throwable cause = failureOf(pes, program).getCause();
            assertInstanceOf(CollectiveMismatchException.class, cause);
            assertTrue(cause.getMessage().matches("(?s).*PE \\d.*PE \\d.*"), cause::getMessage);
        }
    }

    @Test
    void aCollectiveThatNeedsAFinalizedPeFails() {
        JobFailedException failure = failureOf(3, shmem -> {
            if (shmem.myPe() != 1) {
                shmem.barrierAll();
            }
        });
        PeFailedException cause = assertInstanceOf(PeFailedException.class, failure.getCause());
        assertEquals(1, cause.pe());
        assertTrue(cause.getMessage().contains("PE 1"), cause::getMessage);
    }

    @Test
    void handlesDieWithTheJob() {
        List<Executable> late = new CopyOnWriteArrayList<>();
        Shmem.run(2, shmem -> {
            SymmetricLongs array = shmem.allocateLongs(1);
            SymmetricLock lock = shmem.allocateLock();
            late.addAll(List.of(() -> array.put(0, 1L, 0), () -> array.getLocal(0), array::free, lock::lock));
            late.addAll(List.of(shmem::barrierAll, shmem::quiet, shmem.world()::sync, () -> shmem.allocateInts(1)));
        });
        for (Executable call : late) {
            String message = assertThrows(IllegalStateException.class, call).getMessage();
            assertTrue(message.contains("PE "), message);
        }
        assertFalse(Shmem.isInitialized());
    }

    @Test
    void aFixedHeapHoldsExactlyItsSize() {
        Shmem.run(2, Map.of("symmetric_size", "1m"), shmem -> {
            SymmetricLongs all = shmem.allocateLongs(1 << 17);
            String message = assertThrows(HeapExhaustedException.class, () -> shmem.allocateLongs(1 << 10))
                    .getMessage();
            assertTrue(message.contains("SHMEM_SYMMETRIC_SIZE"), message);
            all.free();
            assertEquals(0, shmem.allocateLongs(1 << 17).get(0, 1));
        });
    }

    @Test
    void aBadJobIsRefusedBeforeItStarts() {
        assertThrows(IllegalArgumentException.class, () -> Shmem.run(0, _ -> {}));
        assertThrows(IllegalArgumentException.class, () -> Shmem.run(1, Map.of("no_such_name", "1"), _ -> {}));
    }

    private static JobFailedException failureOf(int pes, Program program) {
        return assertThrows(JobFailedException.class, () -> Shmem.run(pes, program));
    }
}
