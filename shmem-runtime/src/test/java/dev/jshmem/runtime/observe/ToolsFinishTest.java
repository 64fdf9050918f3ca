package dev.jshmem.runtime.observe;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Tool;
import dev.jshmem.tool.ToolHost;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tools' collectives come after the finalize meeting, when PEs may have announced their finalize. */
@Timeout(120)
public class ToolsFinishTest {
    private static final long LONG_WAIT_MILLIS = 500;
    private static final AtomicInteger GATHERED = new AtomicInteger();

    /** PE 1 waits long in close(), and so announces it. PE 0 then waits long for PE 1 in the tool's gather. */
    @ParameterizedTest
    @ValueSource(strings = {"vader,self", "tcp,self"})
    void aPeThatFinalizedEarlyIsNoDeserter(String btl) {
        GATHERED.set(0);
        Shmem.run(3, Map.of("tools", "slow", "btl", btl), shmem -> {
            if (shmem.myPe() == 0) {
                Thread.sleep(LONG_WAIT_MILLIS);
            }
        });
        assertEquals(3, GATHERED.get());
    }

    @Test
    void aToolThatSkipsACollectiveFailsTheJob() {
        Throwable cause = assertThrows(
                        JobFailedException.class, () -> Shmem.run(2, Map.of("tools", "skipping"), _ -> {}))
                .getCause();
        assertEquals(1, assertInstanceOf(PeFailedException.class, cause).pe());
        assertTrue(cause.getMessage().contains("a tool's collective"), cause.getMessage());
    }

    /** Named in {@code META-INF/services}, like the next. */
    public static final class Slow implements Tool {
        @Override
        public String name() {
            return "slow";
        }

        @Override
        public Listener attach(ToolHost host) {
            return new Listener() {
                @Override
                public void finish() {
                    if (host.myPe() == 1) {
                        assertDoesNotThrow(() -> Thread.sleep(LONG_WAIT_MILLIS));
                    }
                    GATHERED.addAndGet(host.gather(new byte[1]).size());
                }
            };
        }
    }

    public static final class Skipping implements Tool {
        @Override
        public String name() {
            return "skipping";
        }

        @Override
        public Listener attach(ToolHost host) {
            return new Listener() {
                @Override
                public void finish() {
                    if (host.myPe() != 1) {
                        host.gather(new byte[1]);
                    }
                }
            };
        }
    }
}
