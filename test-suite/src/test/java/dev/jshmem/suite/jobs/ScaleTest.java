package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Large arrays, many PEs and long runs. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ScaleTest {
    @Test
    void aFiveGibibyteArrayWorksWhereIntsOverflow() throws IOException {
        assumeTrue(
                "true".equals(System.getenv("CI")) || kibibytes("/proc/meminfo", "MemAvailable") > 12L << 20,
                "two copies of 5 GiB need 12 GiB of free memory");
        Shmem.run(2, shmem -> {
            SymmetricBytes bytes = shmem.allocateBytes(5L << 30);
            int peer = 1 - shmem.myPe();
            for (long edge : new long[] {1L << 31, 1L << 32, bytes.length() - 32}) {
                byte mark = (byte) (edge >> 29);
                bytes.put(edge - 2, new byte[] {1, 2, mark, 4}, peer);
                bytes.put(edge + 2, (byte) 5, peer);
                assertEquals(0, bytes.asLongs().atomicFetchAdd(edge / 8 + 1, edge, peer));
                shmem.barrierAll();
                byte[] seen = new byte[7];
                bytes.getInto(edge - 3, seen, peer);
                assertArrayEquals(new byte[] {0, 1, 2, mark, 4, 5, 0}, seen);
                assertEquals(edge, bytes.segment().get(ValueLayout.JAVA_LONG, edge + 8));
                SymmetricLongs word = bytes.slice(edge + 8, 8).asLongs();
                shmem.world().reduce(Reduction.SUM, word, word);
                assertEquals(2 * edge, word.getLocal(0));
            }
            byte[] strided = new byte[3];
            bytes.getStridedInto(0, 1L << 31, strided, 1, 3, peer);
            assertArrayEquals(new byte[] {0, 4, 8}, strided);
            assertArrayEquals(new byte[32], bytes.slice(0, 32).toArray(), "an offset wrapped around");
        });
    }

    @Test
    void aCopyBeyondEveryCacheMayOverlapItsSource() {
        int words = 5 << 20;
        Shmem.run(1, shmem -> {
            SymmetricLongs array = shmem.allocateLongs(words + 2L);
            array.copyFrom(0, LongStream.range(0, words + 2L).toArray(), 0, words + 2);
            array.put(1, array.slice(0, words), 0);
            shmem.quiet();
            assertArrayEquals(
                    LongStream.range(0, words + 2L)
                            .map(word -> word == 0 || word > words ? word : word - 1)
                            .toArray(),
                    array.toArray());
        });
    }

    @Test
    void fiveHundredAndTwelvePesMeetAndReduce() {
        Shmem.run(512, shmem -> {
            SymmetricLongs data = shmem.allocateLongs(1);
            data.put(0, shmem.myPe(), (shmem.myPe() + 1) % 512);
            shmem.barrierAll();
            shmem.world().reduce(Reduction.SUM, data, data);
            assertEquals(512 * 511 / 2, data.getLocal(0));
        });
    }

    /** In processes of their own, where nothing else uses memory. */
    @Test
    void longRunsLeaveMemoryFlatAndHotPathsAllocateNothing() throws Exception {
        assertEquals(
                "",
                ProcessJob.run(Configuration.SHM, 2, Map.of(), LongRun.class).assertSuccess());
    }

    private static long kibibytes(String file, String field) throws IOException {
        return Files.readAllLines(Path.of(file)).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }

    static final class LongRun {
        private LongRun() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                hotPathsAllocateNothing(shmem);
                staysFlat("splits", 10_000, _ -> {
                    try (Team team = shmem.world().splitStrided(1, -1, 2).orElseThrow()) {
                        team.createContext();
                        team.sync();
                    }
                });
                staysFlat(
                        "allocations",
                        100_000,
                        i -> shmem.allocateLongs(1 + i % 1000).free());
            });
        }

        /** The slack is less than a leak of one small object, or of one cache line, per round. */
        private static void staysFlat(String what, int rounds, IntConsumer round) throws IOException {
            long[] shared = new long[2];
            long[] heap = new long[2];
            for (int pass = 0; pass < 2; pass++) {
                for (int i = 0; i < (pass == 0 ? 2000 : rounds); i++) {
                    round.accept(i);
                }
                shared[pass] = 1024 * kibibytes("/proc/self/status", "RssShmem");
                System.gc();
                heap[pass] = ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getCollectionUsage() != null)
                        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                        .sum();
            }
            assertTrue(
                    shared[1] - shared[0] < 16L * rounds, what + " took " + (shared[1] - shared[0]) + " shared bytes");
            assertTrue(heap[1] - heap[0] < 16L * rounds, what + " kept " + (heap[1] - heap[0]) + " bytes of Java heap");
        }

        private static void hotPathsAllocateNothing(Shmem shmem) {
            SymmetricLongs array = shmem.allocateLongs(64);
            SymmetricLongs word = shmem.allocateLongs(1);
            long[] buffer = new long[64];
            int peer = 1 - shmem.myPe();
            Map<String, Runnable> paths = new LinkedHashMap<>();
            paths.put("put", () -> array.put(0, 1L, peer));
            paths.put("quiet", shmem::quiet);
            paths.put("fence", shmem::fence);
            paths.put("get", () -> array.get(0, peer));
            paths.put("fetch-add", () -> array.atomicFetchAdd(0, 1L, peer));
            paths.put("bulk put", () -> array.put(0, buffer, peer));
            paths.put("bulk get", () -> array.getInto(0, buffer, peer));
            paths.put("symmetric put", () -> array.put(0, word, peer));
            paths.put("put with signal", () -> array.putSignal(0, buffer, word, 0, 1, SignalOp.SET, peer));
            paths.put("wait", () -> word.waitUntil(0, Cmp.GE, 0L));
            paths.put("barrier", shmem::barrierAll);
            paths.put("reduction", () -> shmem.world().reduce(Reduction.MAX, word, word));
            paths.put("plain reduction", () -> shmem.world().reduceLong(Reduction.SUM, 1));
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            paths.forEach((name, path) -> {
                // Until it is compiled a path may allocate, so the first clean batch counts.
                long bytes = 1;
                for (int batch = 0; bytes > 0 && batch < 500; batch++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int i = 0; i < 2000; i++) {
                        path.run();
                    }
                    bytes = shmem.world().reduceLong(Reduction.MAX, threads.getCurrentThreadAllocatedBytes() - before);
                }
                assertEquals(0, bytes, "bytes allocated by 2000 calls of " + name);
            });
        }
    }
}
