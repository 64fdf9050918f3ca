package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Codec;
import dev.jshmem.Shmem;
import dev.jshmem.ValueMailbox;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Values on a Java heap that has little room. */
@Timeout(120)
class FullHeapTest {
    private static final Codec<byte[]> BYTES = Codec.of(byte[].class);

    @Test
    void aMemberWithNoRoomForASmallBroadcastKeepsInStep() throws Exception {
        run(2, "-Xmx24m -XX:+UseSerialGC -XX:-UseTLAB -XX:MarkSweepDeadRatio=0", SmallBroadcast.class);
    }

    @Test
    void aValueOfManyPartsNeedsNoRoomForADoubledBuffer() throws Exception {
        run(1, "-Xmx180m -XX:+UseG1GC", ManyParts.class);
    }

    private static void run(int pes, String options, Class<?> main) throws Exception {
        ProcessJob.run(Configuration.SHM, pes, Map.of("JAVA_TOOL_OPTIONS", options), main)
                .assertSuccess();
    }

    /** The buffer passes 64 MiB. Doubling it would take 192 MiB. */
    public static final class ManyParts {
        private static final int PARTS = 68;

        private ManyParts() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                Codec<byte[]> shrinking = Codec.of(part -> part, part -> new byte[] {part[0]});
                List<List<byte[]>> arrived = new ArrayList<>();
                try (ValueMailbox<List<byte[]>> mailbox =
                        shmem.world().createMailbox(shrinking.list(), (parts, _) -> arrived.add(parts))) {
                    byte[] part = new byte[1 << 20];
                    part[0] = 7;
                    mailbox.send(Collections.nCopies(PARTS, part), 0);
                    mailbox.finish();
                }
                assertEquals(PARTS, arrived.getFirst().size());
                assertTrue(arrived.getFirst().stream().allMatch(part -> part[0] == 7));
            });
        }
    }

    /** PE 1 has some 30 KB left for a value of 64 KB. The first broadcast loads the classes. */
    public static final class SmallBroadcast {
        private static final int LENGTH = 64_000;

        private SmallBroadcast() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                byte[] value = new byte[LENGTH];
                shmem.world().broadcast(BYTES, value, 0);
                List<byte[]> ballast = new ArrayList<>(50_000);
                if (shmem.myPe() == 1) {
                    fillHeap(ballast);
                }
                boolean arrived;
                try {
                    arrived = shmem.world().broadcast(BYTES, value, 0).length == LENGTH;
                } catch (OutOfMemoryError _) {
                    arrived = false;
                }
                ballast.clear();
                assertEquals(List.of(true, false), shmem.world().allGather(Codec.of(Boolean.class), arrived));
            });
        }

        private static void fillHeap(List<byte[]> ballast) {
            try {
                while (true) {
                    ballast.add(new byte[1000]);
                }
            } catch (OutOfMemoryError _) {
                for (int i = 0; i < 30; i++) {
                    ballast.set(i, ballast.get(30));
                }
            }
        }
    }
}
