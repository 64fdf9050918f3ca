package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.PeFailedException;
import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import java.lang.foreign.Arena;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/**
 * PE 0 has news of a failure for PE 1 and then for PE 2, and PE 1's inbox is full for good. PE 1 is stopped, not killed,
 * since {@code oshrun} would tell everyone of a death itself.
 */
class FullInboxTest {
    @Test
    void aFailureSpreadsPastAPeThatTakesNoMessages() throws Exception {
        ProcessJob.run(Configuration.SEND, 3, Map.of(), Scenario.class).assertSuccess();
    }

    static final class Scenario {
        private Scenario() {}

        @SuppressWarnings("MustBeClosedChecker") // PE 0 closes it too early, so that PE 2 can fail the job
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                long process =
                        shmem.world().broadcastLong(ProcessHandle.current().pid(), 1);
                SymmetricLongs words = shmem.allocateLongs(1);
                Arena arena = Arena.ofShared();
                SymmetricBytes exposed = shmem.expose(arena.allocate(1), Protection.READ);
                if (shmem.myPe() == 0) {
                    arena.close();
                }
                shmem.barrierAll();
                if (shmem.myPe() != 2) {
                    Thread.sleep(Long.MAX_VALUE);
                }
                try (var _ = new StoppedPe(process)) {
                    FutureTask<Void> flood = fillInbox(words);
                    assertFails("a get that fails the job", Pe.spawn(0, () -> exposed.get(0, 0)));
                    assertFails("a put that waits for room", flood);
                }
                shmem.globalExit(0);
            });
        }

        private static FutureTask<Void> fillInbox(SymmetricLongs words) throws InterruptedException {
            FutureTask<Void> flood = new FutureTask<>(() -> {
                while (true) {
                    words.put(0, 1L, 1);
                }
            });
            Thread thread = Thread.ofPlatform().daemon().start(flood);
            Eventually.holds("the inbox is full", () -> thread.getState() == Thread.State.TIMED_WAITING);
            return flood;
        }

        private static void assertFails(String what, FutureTask<Void> call) {
            Throwable end = assertThrows(ExecutionException.class, () -> Eventually.returns(what, call))
                    .getCause();
            String message = assertInstanceOf(PeFailedException.class, end).getMessage();
            assertTrue(message.contains("PE 0 could not serve PE 2's access"), message);
        }
    }
}
