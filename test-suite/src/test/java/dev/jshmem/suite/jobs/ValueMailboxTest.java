package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Codec;
import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.ValueMailbox;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.ProcessJob;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the contract cannot show of a value mailbox: its bounds, and the mistakes that end a job. */
@Timeout(120)
class ValueMailboxTest {
    private static final Codec<byte[]> BYTES = Codec.of(byte[].class);
    private static final Map<String, String> SMALL_BACKLOG = Map.of("mailbox_backlog_limit", "1M");

    private record Point(int x, long y) {}

    private record Renamed(int left, long right) {}

    private record Swapped(long y, int x) {}

    /** Every PE's handler answers every PE, itself too, with four times the limit, and then with a short message. */
    @ParameterizedTest
    @ValueSource(strings = {"vader,self", "tcp,self"})
    void aHandlerMaySendMoreThanTheBacklogsLimitAtOnce(String btl) {
        byte[] answer = new byte[4 << 20];
        new SplittableRandom(1).nextBytes(answer);
        Shmem.run(3, Map.of("btl", btl, "mailbox_backlog_limit", "1M"), shmem -> {
            List<ValueMailbox<byte[]>> self = new ArrayList<>();
            int[] answers = new int[3];
            self.add(shmem.world().createMailbox(BYTES, (bytes, sender) -> {
                if (bytes.length == 0) {
                    self.getFirst().send(answer, sender);
                    self.getFirst().send(new byte[1], sender);
                } else {
                    assertArrayEquals(answers[sender]++ == 0 ? answer : new byte[1], bytes);
                }
            }));
            for (int pe = 0; pe < 3; pe++) {
                self.getFirst().send(new byte[0], pe);
            }
            self.getFirst().finish();
            assertArrayEquals(new int[] {2, 2, 2}, answers);
        });
    }

    /** The answers come to fifty times the limit, so the requests must be held back. */
    @Test
    void manyRequestsMayEachGetALongAnswer() {
        Shmem.run(2, SMALL_BACKLOG, shmem -> {
            long[] bytes = {0};
            ValueMailbox<byte[]> answers = shmem.world().createMailbox(BYTES, (answer, _) -> bytes[0] += answer.length);
            ValueMailbox<Integer> requests = shmem.world()
                    .createMailbox(Codec.of(Integer.class), (size, sender) -> answers.send(new byte[size], sender));
            for (int i = 0; i < 25; i++) {
                requests.send(2 << 20, 1 - shmem.myPe());
            }
            requests.finish();
            answers.finish();
            assertEquals(50 << 20, bytes[0]);
        });
    }

    @Test
    void aHandlerThatNeverStopsSendingLongMessagesMeetsTheLimit() {
        Shmem.run(2, SMALL_BACKLOG, shmem -> {
            int[] sent = {0};
            int[] arrived = {0};
            ValueMailbox<byte[]> sink = shmem.world().createMailbox(BYTES, (_, _) -> arrived[0]++);
            ValueMailbox<byte[]> source = shmem.world().createMailbox(BYTES, (_, _) -> {
                for (; sent[0] < 100; sent[0]++) {
                    sink.send(new byte[2 << 20], shmem.myPe());
                }
            });
            Executable round = () -> {
                source.send(new byte[0], shmem.myPe()); // if the other PE is stalled, this waits and runs the handler
                source.finish();
            };
            String message = assertThrows(IllegalStateException.class, round).getMessage();
            assertTrue(message.contains("mailbox_backlog_limit"), message);
            assertTrue(message.contains("give replies a mailbox of their own"), message);
            source.finish();
            sink.finish();
            assertEquals(List.of(4, 4), List.of(sent[0], arrived[0]));
        });
    }

    @Test
    void namesAreNoPartOfAShape() {
        Shmem.run(2, shmem -> {
            List<Object> seen = new ArrayList<>();
            if (shmem.myPe() == 0) {
                ValueMailbox<Point> mailbox = shmem.world().createMailbox(Codec.of(Point.class), (p, _) -> seen.add(p));
                mailbox.send(new Point(1, 2), 1);
                mailbox.finish();
            } else {
                shmem.world()
                        .createMailbox(Codec.of(Renamed.class), (p, _) -> seen.add(p))
                        .finish();
            }
            assertEquals(shmem.myPe() == 0 ? List.of() : List.of(new Renamed(1, 2)), seen);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherShapeOrAMailboxOfWordsIsAMismatch(boolean words) {
        Program program = shmem -> {
            if (shmem.myPe() == 0) {
                shmem.world().createMailbox(Codec.of(Point.class), (_, _) -> {});
            } else if (words) {
                shmem.world().createMailbox((_, _) -> {});
            } else {
                shmem.world().createMailbox(Codec.of(Swapped.class), (_, _) -> {});
            }
        };
        Throwable cause = assertThrows(JobFailedException.class, () -> Shmem.run(2, program))
                .getCause();
        assertInstanceOf(CollectiveMismatchException.class, cause);
        String message = cause.getMessage();
        assertEquals(words, message.contains("differ in the kind of mailbox"), message);
        assertEquals(!words, message.contains("differ in the shape of the codec"), message);
        assertFalse(message.contains("slices"), message);
    }

    @Test
    void memoryForALongMessageIsLetGo() throws Exception {
        ProcessJob.run(Configuration.SHM, 2, Map.of(), LongMessages.class).assertSuccess();
    }

    /** In a process of its own, so that the heap holds nothing else. The creator sends, and then another thread. */
    public static final class LongMessages {
        private static final int LENGTH = 48 << 20;

        private LongMessages() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                long[] bytes = {0};
                ValueMailbox<byte[]> mailbox =
                        shmem.world().createMailbox(BYTES, (message, _) -> bytes[0] += message.length);
                Runnable send = () -> mailbox.send(new byte[LENGTH], 1 - shmem.myPe());
                send.run();
                Pe.spawn(0, send).get();
                mailbox.finish();
                assertEquals(2L * LENGTH, bytes[0]);
                ManagementFactory.getMemoryMXBean().gc();
                long used =
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
                assertTrue(used < LENGTH, used + " bytes are in use");
                mailbox.close();
            });
        }
    }
}
