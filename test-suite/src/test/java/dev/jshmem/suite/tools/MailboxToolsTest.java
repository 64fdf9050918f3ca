package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.ValueMailbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Polls and value mailboxes under the checker and the profiler. */
@Timeout(120)
class MailboxToolsTest {
    private record Sample(long time, float level) {}

    /** PE 1 polls for longer than it takes to call a deadlock, while the others wait in their finish. */
    @Test
    void pollingIsNeitherADeadlockNorARace() {
        Shmem.run(3, Map.of("check", "1"), shmem -> {
            SymmetricLongs served = shmem.allocateLongs(1);
            List<Long> answers = new ArrayList<>();
            try (Mailbox replies = shmem.world().createMailbox((count, _) -> answers.add(count));
                    ValueMailbox<String> requests = shmem.world()
                            .createMailbox(Codec.of(String.class), (text, sender) -> {
                                served.setLocal(0, served.getLocal(0) + text.length());
                                replies.send(served.getLocal(0), sender);
                            })) {
                if (shmem.myPe() == 1) {
                    for (long end = System.nanoTime() + 1_500_000_000; System.nanoTime() - end < 0; Thread.sleep(1)) {
                        requests.poll();
                    }
                }
                requests.send("four", 0);
                while (answers.isEmpty()) {
                    replies.poll();
                }
                requests.finish();
                replies.finish();
            }
            assertEquals(12, served.get(0, 0));
            served.free();
        });
    }

    /** A sample has 12 bytes. The short array has a size of 2 bytes and a length of 1, and the long one a length of 3. */
    @Test
    void theProfileCountsEncodedBytes(@TempDir Path directory) throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of(), shmem -> {
            try (ValueMailbox<Sample> samples = shmem.world().createMailbox(Codec.of(Sample.class), (_, _) -> {});
                    ValueMailbox<byte[]> arrays = shmem.world().createMailbox(Codec.of(byte[].class), (_, _) -> {})) {
                for (int i = 0; shmem.myPe() == 0 && i < 1000; i++) {
                    samples.send(new Sample(i, i), 1);
                    samples.poll();
                }
                if (shmem.myPe() == 1) {
                    arrays.send(new byte[10], 0);
                    arrays.send(new byte[100_000], 0);
                }
                samples.finish();
                arrays.finish();
            }
        });
        assertEquals(
                new Profile.Amount(1, 12_000), profile.matrix().collective().at(0, 1));
        assertEquals(
                new Profile.Amount(1, 13 + 100_003),
                profile.matrix().collective().at(1, 0));
    }
}
