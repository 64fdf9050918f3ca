package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.Pending;
import dev.jshmem.Program;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.StandardError;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code --check} on nonblocking collectives. */
@Timeout(120)
class CheckedPendingTest {
    private static final Map<String, String> CHECK = Map.of("check", "1");

    @RegisterExtension
    final StandardError err = new StandardError();

    /** One PE's arrays, and whether its program is the mended twin. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Job(Shmem shmem, boolean mended, SymmetricLongs a, SymmetricLongs b, long[] array) {
        /** Runs the step on PE 0 after the await if mended, and else before. The sync lets the collective finish. */
        void touch(Pending pending, Runnable step) {
            shmem.syncAll();
            if (mended) {
                pending.await();
            }
            if (shmem.myPe() == 0) {
                step.run();
            }
            pending.await();
        }

        Pending sum() {
            return shmem.world().reduceNb(Reduction.SUM, b, a);
        }

        Pending sumOfArray() {
            return shmem.world().reduceNb(Reduction.SUM, array);
        }

        int other() {
            return 1 - shmem.myPe();
        }
    }

    static Stream<Named<Consumer<Job>>> races() {
        return Stream.of(
                race("a read of the destination", job -> job.touch(job.sum(), () -> job.b.getLocal(1))),
                race("a write of the source", job -> job.touch(job.sum(), () -> job.a.setLocal(1, 5))),
                race("a write of the array", job -> job.touch(job.sumOfArray(), () -> job.array[1] = 5)),
                race("a put from the array", job -> job.touch(job.sumOfArray(), () -> job.a.put(0, job.array, 1))),
                race("a write of the array before the others have come", job -> {
                    if (job.shmem.myPe() == 1) {
                        job.a.waitUntil(0, Cmp.EQ, 1);
                    }
                    Pending sum = job.sumOfArray();
                    if (job.shmem.myPe() == 0) {
                        job.array[0] = job.mended ? job.array[0] : 7;
                        job.a.atomicSet(0, 1, 1);
                    }
                    sum.await();
                }),
                race("two collectives with one destination", job -> {
                    Pending first = job.sum();
                    if (job.mended) {
                        first.await();
                    }
                    job.sum().await();
                    first.await();
                }),
                race("a peer's put to the source", job -> {
                    job.sum().await();
                    if (job.mended) {
                        job.shmem.syncAll();
                    }
                    job.a.put(0, 1, job.other());
                }),
                race("a read before the barrier's end", job -> {
                    job.a.put(0, 1, job.other());
                    job.touch(job.shmem.world().barrierNb(), () -> job.a.getLocal(0));
                }),
                race("a get of one's own put before the barrier's end", job -> {
                    job.a.put(0, 1, job.other());
                    job.touch(job.shmem.world().barrierNb(), () -> job.a.get(0, 1));
                }),
                race("a put after the barrier's start", job -> {
                    if (job.mended) {
                        job.a.put(0, 1, job.other());
                    }
                    Pending barrier = job.shmem.world().barrierNb();
                    if (!job.mended) {
                        job.a.put(0, 1, job.other());
                    }
                    barrier.await();
                    job.a.getLocal(0);
                }),
                race("a put's buffer before the barrier's end", job -> {
                    job.a.putNbi(0, job.array, job.other());
                    job.touch(job.shmem.world().barrierNb(), () -> job.array[0]++);
                }),
                race("a put that only a reduction follows", job -> {
                    job.a.put(0, 1, job.other());
                    if (job.mended) {
                        job.shmem.quiet();
                    }
                    job.sumOfArray().await();
                    job.a.getLocal(0);
                }));
    }

    @ParameterizedTest
    @MethodSource("races")
    void aRaceIsFoundAndItsMendedTwinIsClean(Consumer<Job> program) {
        Shmem.run(2, CHECK, shmem -> run(program, shmem, true));
        String report = failure(shmem -> run(program, shmem, false));
        assertTrue(report.contains("race on") && report.contains("CheckedPendingTest.java"), report);
    }

    @Test
    void aReportNamesTheCallTheArrayAndTheRemedy() {
        String report = failure(shmem -> run(job -> job.touch(job.sum(), () -> job.b.getLocal(1)), shmem, false));
        for (String expected : List.of("reduceNb at", "getLocal at", "sums", "call await()")) {
            assertTrue(report.contains(expected), expected + " in " + report);
        }
    }

    @Test
    void theRemedyBeforeABarriersEndIsItsAwait() {
        String report = failure(shmem -> {
            SymmetricLongs data = shmem.allocateLongs(1);
            data.put(0, 1, 1 - shmem.myPe());
            Pending barrier = shmem.world().barrierNb();
            shmem.syncAll();
            data.getLocal(0);
            barrier.await();
        });
        assertTrue(report.contains("must await() that barrier"), report);
    }

    @Test
    void anAwaitMayFollowTheEndOfTheJob() {
        List<Pending> all = new CopyOnWriteArrayList<>();
        Shmem.run(2, CHECK, shmem -> {
            for (int i = 0; i < 300; i++) {
                all.add(shmem.world().barrierNb());
            }
        });
        assertTrue(all.stream().allMatch(Pending::test));
    }

    @Test
    void sourcesMayBeReadAndTheResultsAreTheSame() {
        Shmem.run(2, CHECK, shmem -> {
            SymmetricLongs source = shmem.allocateLongs(4);
            SymmetricLongs result = shmem.allocateLongs(4);
            long[] array = {shmem.myPe() + 5};
            Pending sum = shmem.world().reduceNb(Reduction.SUM, result, source);
            Pending news = shmem.world().broadcastNb(array, 1);
            source.getLocal(0);
            while (!sum.test() || !news.test()) {
                Thread.onSpinWait();
            }
            assertEquals(6, array[0] + result.getLocal(0));
        });
    }

    @Test
    void anAwaitThatNobodyAnswersIsADeadlock() {
        String report = failure(shmem -> {
            SymmetricLongs flag = shmem.allocateLongs(1).named("go\nahead");
            if (shmem.myPe() == 1) {
                flag.waitUntil(0, Cmp.EQ, 1);
            }
            shmem.world().barrierNb().await();
        });
        assertTrue(report.contains("deadlock") && report.contains("PE 0 waits in barrierNb at"), report);
        assertTrue(report.contains("element 0 of \"go?ahead\" (1 long)"), report);
    }

    private static Named<Consumer<Job>> race(String name, Consumer<Job> program) {
        return Named.of(name, program);
    }

    private static void run(Consumer<Job> program, Shmem shmem, boolean mended) {
        program.accept(new Job(
                shmem, mended, shmem.allocateLongs(4), shmem.allocateLongs(4).named("sums"), new long[4]));
    }

    private static String failure(Program program) {
        return assertThrows(JobFailedException.class, () -> Shmem.run(2, CHECK, program))
                .getMessage();
    }
}
