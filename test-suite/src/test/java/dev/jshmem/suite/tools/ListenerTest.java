package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Mailbox;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Tool;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tool.Traffic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tool from outside the library, found as docs/tools.md says. */
@Timeout(120)
public class ListenerTest {
    /** What PE 0's listener has heard. */
    private static final List<String> HEARD = new CopyOnWriteArrayList<>();

    @BeforeEach
    void forget() {
        HEARD.clear();
    }

    @ParameterizedTest
    @ValueSource(strings = {"transcriber", "check, transcriber"})
    void itHearsEachCallOnceAndInOrder(String tools) {
        Shmem.run(2, Map.of("tools", tools), shmem -> {
            SymmetricLongs data = shmem.allocateLongs(4);
            shmem.pcontrol(7);
            data.put(0, 1, 1 - shmem.myPe());
            shmem.barrierAll();
            data.getInto(0, new long[3], 1);
            data.free();
        });
        assertEquals(
                "allocate{, }, pcontrol 7, PUT 8 to 1 direct, barrier{, }, GET 24 to 1 direct, free{, }, close{, }, finish",
                String.join(", ", HEARD));
    }

    @ParameterizedTest
    @ValueSource(strings = {"transcriber", "check, transcriber"})
    void aCollectivesDataIsCountedOnceAndAReductionsApart(String tools) {
        Shmem.run(1, Map.of("tools", tools), shmem -> {
            SymmetricLongs data = shmem.allocateLongs(4);
            shmem.world().broadcast(data, data, 0);
            shmem.world().reduce(Reduction.SUM, data, data);
            shmem.world().reduceNb(Reduction.SUM, new int[3]).await();
        });
        assertEquals(
                List.of("COLLECTIVE 32 to 0 collective", "reduced 32 of 4 longs", "reduced 12"),
                HEARD.stream()
                        .filter(call -> call.matches("(COLLECTIVE|reduced).*"))
                        .toList());
    }

    @Test
    void aMailboxsWaitEndsBeforeAHandlerRuns() {
        Shmem.run(2, Map.of("tools", "transcriber"), shmem -> {
            try (Mailbox mailbox = shmem.world().createMailbox((_, _) -> HEARD.add("handler"))) {
                if (shmem.myPe() == 1) {
                    while (!HEARD.contains("finish{")) {
                        Thread.sleep(1);
                    }
                    mailbox.send(0, 0);
                }
                mailbox.finish();
            }
        });
        String heard = String.join(" ", HEARD);
        assertTrue(heard.matches("createMailbox\\{ } (finish\\{ } )+handler (finish\\{ } )+close\\{ } finish"), heard);
    }

    @Test
    void anUnknownNameIsRefusedWithTheKnownOnes() {
        String message = assertThrows(JobFailedException.class, () -> Shmem.run(1, Map.of("tools", "trace"), _ -> {}))
                .getMessage();
        assertTrue(
                message.contains("no tool 'trace'") && message.contains("[check, ofi-counts, profile, transcriber]"),
                message);
    }

    /** Named in this module's {@code META-INF/services}. */
    public static final class Transcriber implements Tool {
        @Override
        public String name() {
            return "transcriber";
        }

        @Override
        public Listener attach(ToolHost host) {
            return host.myPe() == 0 ? new Transcript() : new Listener() {};
        }
    }

    private static final class Transcript implements Listener {
        @Override
        public void count(Traffic kind, int pe, long bytes, String protocol) {
            HEARD.add(kind + " " + bytes + " to " + pe + " " + protocol);
        }

        @Override
        public void reduced(@Nullable Block source, long bytes) {
            HEARD.add("reduced " + bytes + (source == null ? "" : " of " + source.description()));
        }

        @Override
        public void blocking(Blocking call) {
            HEARD.add(call.operation() + "{");
        }

        @Override
        public void unblocked(Blocking call, boolean normally) {
            HEARD.add(normally ? "}" : "failed }");
        }

        @Override
        public void pcontrol(int level) {
            HEARD.add("pcontrol " + level);
        }

        @Override
        public void finish() {
            HEARD.add("finish");
        }
    }
}
