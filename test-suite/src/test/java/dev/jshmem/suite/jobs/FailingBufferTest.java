package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.ProcessJob;
import dev.jshmem.suite.harness.Type;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The local side of a transfer is a mapped file that has lost its pages. */
class FailingBufferTest {
    @ParameterizedTest
    @CsvSource({
        "SHM_OPTIMIZED, send.put",
        "SEND, send.put",
        "EXPOSED_KNEM, send.put",
        "TCP, tcp.put",
        "OFI_TCP, ofi.put"
    })
    void everyTransferThrowsAsTheJdksCopyDoesAndTheJobGoesOn(Configuration configuration, String counter)
            throws Exception {
        ProcessJob.run(configuration, 2, Map.of(), Scenario.class, counter).assertSuccess();
    }

    /** Argument: a counter that the failing calls must raise. */
    static final class Scenario {
        /** One size for each way to copy: a message, several, the C library's two ranges, and the JDK's between them. */
        private static final long[] SIZES = {32, 16 << 10, 1 << 20, 6 << 20, 32 << 20};

        private static final long LARGEST = SIZES[SIZES.length - 1];

        private Scenario() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                SymmetricLongs signal = shmem.allocateLongs(1);
                for (Memory memory : Memory.values()) {
                    SymmetricLongs array = (SymmetricLongs) memory.allocate(shmem, Type.LONGS, LARGEST / Long.BYTES);
                    for (int pe = 0; shmem.myPe() == 0 && pe < 2; pe++) {
                        failEveryCall(shmem, calls(array, signal, pe), " with PE " + pe);
                        array.put(0, new long[] {5, 6}, pe);
                        shmem.quiet();
                        assertEquals(6, array.get(1, pe));
                    }
                    shmem.barrierAll();
                }
                assertEquals(0, signal.getLocal(0), "the signal of data that never came");
                assertTrue(
                        shmem.myPe() != 0 || shmem.counters().get(args[0]) > 2,
                        shmem.counters().toString());
            });
        }

        private static void failEveryCall(Shmem shmem, Map<String, Consumer<MemorySegment>> calls, String withPe)
                throws IOException {
            for (long bytes : SIZES) {
                try (MappedFile file = new MappedFile(bytes)) {
                    file.cutTo(bytes / 4 & -4096); // a long transfer fails in its middle
                    calls.forEach((name, call) -> {
                        String what = name + withPe + " of " + bytes + " bytes";
                        String message = assertThrows(
                                        InternalError.class,
                                        () -> {
                                            call.accept(file.memory);
                                            if (name.endsWith("Nbi")) {
                                                shmem.quiet();
                                            }
                                        },
                                        what)
                                .getMessage();
                        assertTrue(message.startsWith("PE 0: " + name + withPe + ": it used a mapped file"), message);
                    });
                }
            }
        }

        private static Map<String, Consumer<MemorySegment>> calls(SymmetricLongs array, SymmetricLongs signal, int pe) {
            Map<String, Consumer<MemorySegment>> calls = new TreeMap<>();
            calls.put("put", file -> array.put(0, file, pe));
            calls.put("putNbi", file -> array.putNbi(0, file, pe));
            calls.put("getInto", file -> array.getInto(0, file, pe));
            calls.put("getIntoNbi", file -> array.getIntoNbi(0, file, pe));
            calls.put("putSignal", file -> array.putSignal(0, file, signal, 0, 1, SignalOp.ADD, pe));
            calls.put("putSignalNbi", file -> array.putSignalNbi(0, file, signal, 0, 1, SignalOp.ADD, pe));
            calls.put("putStrided", file -> array.putStrided(0, 2, file, words(file) - 1, 2, pe));
            calls.put("getStridedInto", file -> array.getStridedInto(0, 2, file, words(file) - 1, 2, pe));
            calls.put("putBlocks", file -> array.putBlocks(0, half(file), file, half(file), half(file), 2, pe));
            calls.put("getBlocksInto", file -> array.getBlocksInto(0, half(file), file, half(file), half(file), 2, pe));
            return calls;
        }

        private static long words(MemorySegment memory) {
            return memory.byteSize() / Long.BYTES;
        }

        private static long half(MemorySegment memory) {
            return words(memory) / 2;
        }
    }
}
