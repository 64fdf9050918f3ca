package dev.jshmem.suite.jobs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Mailbox;
import dev.jshmem.PeFailedException;
import dev.jshmem.Protection;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The JVM runs out of heap or stack inside the library, and the program catches that and goes on. */
class ErrorsInCallsTest {
    private static final Map<String, String> SMALL_HEAP =
            Map.of("JSHMEM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Xmx32m");

    /** Filling in the traces would take most of the time. */
    private static final Map<String, String> SHORT_TRACES =
            Map.of("JSHMEM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:MaxJavaStackTraceDepth=20");

    private static final int WORDS = 1 << 14;

    @ParameterizedTest
    @EnumSource(names = {"SEND", "TCP", "OFI_TCP"})
    void aPeWhoseHeapIsFullGoesOnServing(Configuration configuration) throws Exception {
        ProcessJob.run(configuration, 2, SMALL_HEAP, FullHeap.class, "warm").assertSuccess();
    }

    /** Code that runs for the first time allocates. PE 1 makes no more calls, so its progress thread must tell. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP", "OFI_TCP"})
    void aFirstRequestToAFullHeapIsServedOrEndsTheJobWithTheCause(Configuration configuration) throws Exception {
        ProcessJob.run(configuration, 2, SMALL_HEAP, FullHeap.class, "cold").assertSuccess();
    }

    @ParameterizedTest
    @CsvSource({"SEND, send.put", "EXPOSED_CMA, cma.put", "TCP, tcp.put", "OFI_TCP, ofi.put"})
    void callsWorkAfterAnyOfThemHasRunOutOfStack(Configuration configuration, String counter) throws Exception {
        ProcessJob.run(configuration, 2, SHORT_TRACES, DeepStack.class, counter).assertSuccess();
    }

    @Test
    void locksAndCollectivesSurviveAShortStackInAJobThatSendsNoMessage() throws Exception {
        ProcessJob.run(Configuration.SHM, 2, SHORT_TRACES, DeepStack.class).assertSuccess();
    }

    /** Uses every protocol with PE 1, and checks the results. */
    private static void useEveryProtocol(Shmem shmem, SymmetricLongs array, long value) {
        for (int words : new int[] {1, 1 << 10, WORDS}) {
            long[] written = new long[words];
            long[] read = new long[words];
            Arrays.fill(written, value + words);
            array.put(0, written, 1);
            shmem.quiet();
            array.getInto(0, read, 1);
            assertArrayEquals(written, read);
        }
        array.put(0, value, 1);
        shmem.fence();
        array.atomicAdd(0, 1, 1);
        array.scatterAdd(new long[1], new long[] {1}, new int[] {1});
        shmem.quiet();
        assertEquals(value + 2, array.atomicFetchInc(0, 1));
        long[] gathered = new long[1];
        array.gather(new long[1], gathered, new int[] {1});
        assertEquals(value + 3, gathered[0]);
    }

    private static SymmetricLongs expose(Shmem shmem) {
        return shmem.expose(Arena.global().allocate(JAVA_LONG, WORDS), Protection.READ_WRITE)
                .asLongs();
    }

    /** Argument: "warm" if PE 1 has served every kind of request before its heap fills, or else "cold". */
    static final class FullHeap {
        private static final long FULL = 1;
        private static final long SERVED = 2;

        /** In the cold case, the heap is emptied after this, in case the requests are never served. */
        private static final long COLD_NANOS = 1_000_000_000;

        private static Object[] cache;

        private FullHeap() {}

        public static void main(String[] args) {
            Thread.setDefaultUncaughtExceptionHandler((_, _) -> {}); // as a logger's, which ends nothing
            boolean warm = args[0].equals("warm");
            Shmem.run(shmem -> {
                SymmetricLongs array = expose(shmem);
                SymmetricLongs state = shmem.allocateLongs(1);
                if (shmem.myPe() == 0 && warm) {
                    useEveryProtocol(shmem, array, 100);
                }
                shmem.barrierAll();
                if (shmem.myPe() == 1) {
                    keepHeapFull(state.segment(), warm ? Long.MAX_VALUE : COLD_NANOS);
                } else {
                    try {
                        useFullPe(shmem, array, state);
                    } catch (PeFailedException failure) {
                        String cause = "PE 0 cannot go on: PE 1 failed while serving its peers.*OutOfMemoryError.*";
                        assertTrue(!warm && failure.getMessage().matches(cause), failure.getMessage());
                        shmem.globalExit(0);
                    }
                }
            });
        }

        private static void useFullPe(Shmem shmem, SymmetricLongs array, SymmetricLongs state)
                throws InterruptedException {
            Eventually.holds("PE 1's heap is full", () -> state.get(0, 1) == FULL);
            for (int round = 0; round < 3; round++) {
                useEveryProtocol(shmem, array, round);
            }
            state.put(0, SERVED, 1);
            shmem.quiet();
        }

        private static void keepHeapFull(MemorySegment state, long nanos) {
            announceAndWait(state, 0, 1); // so that it is linked
            for (int bytes = 1 << 16; bytes > 0; bytes /= 4) {
                try {
                    while (true) {
                        cache = new Object[] {cache, new byte[bytes]};
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller entries may still fit.
                }
            }
            announceAndWait(state, FULL, nanos);
            cache = null;
            while (state.get(JAVA_LONG, 0) != SERVED) {
                LockSupport.parkNanos(1_000_000);
            }
        }

        private static void announceAndWait(MemorySegment state, long news, long nanos) {
            state.set(JAVA_LONG, 0, news);
            long start = System.nanoTime();
            do {
                LockSupport.parkNanos(1_000_000);
            } while (state.get(JAVA_LONG, 0) != SERVED && System.nanoTime() - start < nanos);
        }
    }

    /** Argument: a counter that the transfers must raise. Without one, it makes no transfers. */
    static final class DeepStack {
        private static final int ROUNDS = 2;
        private static final int MESSAGES = 20_000;
        private static final long ANSWER = 0;

        private DeepStack() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                if (args.length > 0) {
                    overflowInTransfers(shmem, args[0]);
                }
                overflowInLocksAndCollectives(shmem);
                overflowInMailbox(shmem);
                if (args.length == 0) {
                    overflowInFirstExpose(shmem);
                }
            });
        }

        /** It makes the job expect messages. Only PE 0 is short of stack, so a repeated meeting would be a mismatch. */
        private static void overflowInFirstExpose(Shmem shmem) throws Exception {
            MemorySegment memory = Arena.global().allocate(JAVA_LONG);
            Protection protection = Protection.READ_WRITE;
            Runnable call = () -> shmem.expose(memory, protection);
            onSmallStack("expose", shmem.myPe() == 0 ? () -> callAtEveryDepth(call) : call);
            shmem.barrierAll();
        }

        private static void overflowInTransfers(Shmem shmem, String counter) throws Exception {
            SymmetricLongs array = expose(shmem);
            if (shmem.myPe() == 0) {
                useEveryProtocol(shmem, array, 0);
                for (var call : calls(shmem, array).entrySet()) {
                    overflow(call.getKey(), call.getValue());
                    Eventually.returns("a call after " + call.getKey(), Pe.spawn(0, () -> {
                        shmem.quiet();
                        useEveryProtocol(shmem, array, call.getKey().hashCode());
                    }));
                }
                assertTrue(shmem.counters().get(counter) > 0, counter);
            }
        }

        private static Map<String, Runnable> calls(Shmem shmem, SymmetricLongs array) {
            long[] one = new long[1];
            long[] all = new long[WORDS];
            long[] index = new long[1];
            int[] pes = {1};
            MemorySegment shared = Arena.ofAuto().allocate(JAVA_LONG, WORDS);
            Map<String, Runnable> calls = new TreeMap<>();
            calls.put("atomicAdd", () -> array.atomicAdd(0, 1, 1));
            calls.put("atomicFetchInc", () -> array.atomicFetchInc(0, 1));
            calls.put("atomicFetchIncNbi", () -> array.atomicFetchIncNbi(0, one, 0, 1));
            calls.put("short put", () -> array.put(0, one, 1));
            calls.put("bulk put", () -> array.put(0, all, 1));
            calls.put("bulk get", () -> array.getInto(0, shared, 1));
            calls.put("putNbi", () -> array.putNbi(0, shared, 1));
            calls.put("getIntoNbi", () -> array.getIntoNbi(0, all, 1));
            calls.put("putSignal", () -> array.putSignal(1, one, array, 0, 1, SignalOp.ADD, 1));
            calls.put("gather", () -> array.gather(index, one, pes));
            calls.put("scatter", () -> array.scatter(index, one, pes));
            calls.put("test", () -> array.test(0, Cmp.EQ, -1));
            calls.put("quiet", () -> {
                array.put(0, 1L, 1);
                shmem.quiet();
            });
            return calls;
        }

        /** Both PEs do this. A call that overflows must have had no effect, or they would get out of step. */
        private static void overflowInLocksAndCollectives(Shmem shmem) throws Exception {
            SymmetricLock lock = shmem.allocateLock();
            boolean[] held = {false};
            overflow("a lock", () -> {
                if (!held[0]) {
                    lock.lock();
                    held[0] = true;
                }
                lock.unlock();
                held[0] = false;
            });
            overflow("tryLock", () -> {
                while (!held[0]) {
                    held[0] = lock.tryLock();
                }
                lock.unlock();
                held[0] = false;
            });
            overflow("barrierAll", shmem::barrierAll);
            long[] sum = {0};
            overflow("a reduction", () -> sum[0] += shmem.world().reduceLong(Reduction.SUM, 1));
            assertEquals(2 * (1 + ROUNDS), sum[0]);
        }

        /** Every message whose send returned must be handled once, and so must the answer that its handler sends. */
        private static void overflowInMailbox(Shmem shmem) throws Exception {
            AtomicLong handled = new AtomicLong();
            long[] left = {0};
            int other = 1 - shmem.myPe();
            AtomicReference<Mailbox> created = new AtomicReference<>();
            Mailbox.Handler answering = (value, _) -> {
                handled.incrementAndGet();
                if (value != ANSWER) {
                    created.get().send(ANSWER, other);
                }
            };
            try (Mailbox mailbox = shmem.world().createMailbox(answering)) {
                created.set(mailbox);
                overflow("a mailbox", () -> {
                    for (left[0] = left[0] == 0 ? MESSAGES : left[0]; left[0] > 1; left[0]--) {
                        mailbox.send(left[0], other);
                    }
                    mailbox.finish();
                    left[0] = 0;
                });
            }
            assertEquals(2 * (MESSAGES - 1) * (1 + ROUNDS), handled.get());
        }

        private static void overflow(String what, Runnable call) throws Exception {
            onSmallStack(what, () -> {
                call.run(); // a class that overflows while it is initialized is lost for good, in any Java program
                for (int round = 0; round < ROUNDS; round++) {
                    callAtEveryDepth(call);
                }
            });
        }

        private static void onSmallStack(String what, Runnable body) throws Exception {
            FutureTask<Void> task = new FutureTask<>(body, null);
            Thread.ofPlatform().daemon().stackSize(160 << 10).start(task);
            Eventually.returns(what, task);
        }

        /** Makes the call with one frame more of room each time, so that it overflows at each of its points in turn. */
        @SuppressWarnings("InfiniteRecursion")
        private static void callAtEveryDepth(Runnable call) {
            try {
                callAtEveryDepth(call);
            } catch (StackOverflowError deeper) {
                call.run();
            }
        }
    }
}
