package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Mailbox;
import dev.jshmem.PeFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the contract cannot show of a mailbox: its bounds, and the mistakes that end a job. */
@Timeout(120)
class MailboxTest {
    /** PE 1 forwards to PE 2, which stays away. Far more is sent than PE 1 may keep. */
    @Test
    void aSlowReceiverHoldsBackTheSourceOfForwardedMessages() {
        int messages = 3_000_000;
        AtomicLong sent = new AtomicLong();
        Shmem.run(3, Map.of("mailbox_backlog_limit", "4M"), shmem -> {
            List<Mailbox> self = new ArrayList<>();
            long[] arrived = {0};
            self.add(shmem.world().createMailbox((value, _) -> {
                if (shmem.myPe() == 1) {
                    self.getFirst().send(value, 2);
                } else {
                    assertEquals(arrived[0]++, value);
                }
            }));
            for (int i = 0; shmem.myPe() == 0 && i < messages; i++) {
                self.getFirst().send(i, 1);
                sent.lazySet(i + 1);
            }
            for (long before = -1; shmem.myPe() == 2 && (before != sent.get() || before == 0); Thread.sleep(300)) {
                before = sent.get();
                assertTrue(before < messages / 10, before + " were sent");
            }
            self.getFirst().finish();
            assertEquals(shmem.myPe() == 2 ? messages : 0, arrived[0]);
        });
    }

    @Test
    void handlersThatNeverStopMultiplyingMeetTheLimit() {
        Throwable cause = failure(Map.of("mailbox_backlog_limit", "2M"), shmem -> {
            List<Mailbox> self = new ArrayList<>();
            self.add(shmem.world().createMailbox((value, _) -> {
                self.getFirst().send(value, 0);
                self.getFirst().send(value, 1);
            }));
            self.getFirst().send(0, 0);
            self.getFirst().finish();
        });
        assertTrue(cause.getMessage().contains("mailbox_backlog_limit"), cause.toString());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void messagesThatWereNeverFinishedAreReported(boolean closes) {
        Throwable cause = failure(Map.of(), shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            mailbox.send(1, 0);
            if (closes) {
                mailbox.close();
            }
        });
        assertTrue(cause.getMessage().contains("Call finish()"), cause.toString());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aMemberThatLeavesFailsThoseWhoNeedIt(int variant) {
        Throwable cause = failure(Map.of(), shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            if (shmem.myPe() == 0) {
                for (int i = 0; variant >= 2 && i < 100_000; i++) {
                    mailbox.send(i, 1);
                }
                mailbox.finish();
            } else if (variant % 2 == 0) {
                mailbox.close();
                shmem.barrierAll();
            }
        });
        assertEquals(1, assertInstanceOf(PeFailedException.class, cause).pe());
    }

    @Test
    void whatAnotherMailboxSendsAsAFinishEndsIsLeftForTheNext() {
        int messages = 20_000; // more than a ring holds
        LateSend late = new LateSend(messages);
        Shmem.run(3, shmem -> late.run(shmem, Mailbox::finish));
        assertEquals(messages, late.handled.get());
    }

    @Test
    void aMessageThatMissesTheLastFinishIsNotLostInSilence() {
        LateSend late = new LateSend(1);
        try {
            Shmem.run(3, shmem -> late.run(shmem, Mailbox::close));
            assertEquals(1, late.handled.get());
        } catch (JobFailedException e) {
            assertTrue(e.getMessage().contains("Call finish()"), e.toString());
        }
    }

    @Test
    void aMailboxCannotBeClosedUnderAnotherThreadsFinish() {
        CountDownLatch handling = new CountDownLatch(1);
        Shmem.run(2, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> handling.countDown());
            if (shmem.myPe() == 0) {
                mailbox.send(0, 0);
                Future<?> finishing = Pe.spawn(0, mailbox::finish);
                handling.await();
                String message = assertThrows(IllegalStateException.class, mailbox::close)
                        .getMessage();
                assertTrue(message.contains("another thread is finishing"), message);
                shmem.syncAll();
                finishing.get();
            } else {
                shmem.syncAll();
                mailbox.finish();
            }
            mailbox.close();
        });
    }

    @Test
    void aggregationIsCleanUnderTheChecker() {
        Shmem.run(3, Map.of("check", "1"), shmem -> {
            SymmetricLongs counts = shmem.allocateLongs(4);
            try (Mailbox mailbox =
                    shmem.world().createMailbox((bin, _) -> counts.setLocal(bin, counts.getLocal(bin) + 1))) {
                for (int i = 0; i < 12_000; i++) {
                    mailbox.send(i % 4, i % 3);
                }
                mailbox.finish();
            }
            long[] indices = {0, 1, 3};
            int[] pes = {0, 1, 2};
            long[] values = new long[3];
            counts.gather(indices, values, pes);
            assertEquals(9000, values[0] + values[1] + values[2]);
            shmem.barrierAll();
            counts.scatterAdd(indices, values, pes);
            counts.free();
        });
    }

    @Test
    void theCheckerSeesAScatterRaceWithAGather() {
        Throwable cause = failure(Map.of("check", "1"), shmem -> {
            SymmetricLongs array = shmem.allocateLongs(4);
            if (shmem.myPe() == 0) {
                array.scatter(new long[] {1, 2}, new long[2], new int[] {1, 1});
            } else {
                array.gather(new long[] {2, 3}, new long[2], new int[] {1, 1});
            }
        });
        assertTrue(cause.getMessage().contains("race on element 2"), cause.toString());
    }

    private static Throwable failure(Map<String, String> parameters, Program program) {
        return assertThrows(JobFailedException.class, () -> Shmem.run(2, parameters, program))
                .getCause();
    }

    /**
     * Makes a second mailbox's handler on PE 1 send after PE 1's last report in a finish. For that, PE 2 holds up the
     * last wave. If the pauses are too short for the machine, the send is merely not late.
     */
    private static final class LateSend {
        private static final long FILLER = 0;
        private static final long HOLD = 1;
        private static final long SEND = 2;

        final AtomicLong handled = new AtomicLong();
        private final Semaphore held = new Semaphore(0);
        private final Semaphore sending = new Semaphore(0);
        private final int messages;

        LateSend(int messages) {
            this.messages = messages;
        }

        void run(Shmem shmem, Consumer<Mailbox> afterTheFinish) {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> handled.incrementAndGet());
            List<Mailbox> orders = new ArrayList<>();
            orders.add(shmem.world().createMailbox((order, _) -> {
                if (order == HOLD) {
                    held.release();
                    sendAfterAPause(orders.getFirst(), SEND, 1);
                    sending.acquireUninterruptibly();
                } else if (order == SEND) {
                    sending.release();
                    pause();
                    IntStream.range(0, messages).forEach(i -> mailbox.send(i, 0));
                }
            }));
            if (shmem.myPe() == 0) {
                sendAfterAPause(orders.getFirst(), HOLD, 2);
                held.acquireUninterruptibly();
            }
            mailbox.finish();
            afterTheFinish.accept(mailbox);
            orders.getFirst().finish();
        }

        private static void sendAfterAPause(Mailbox orders, long order, int pe) {
            pause();
            orders.send(order, pe);
            IntStream.range(0, 1024).forEach(_ -> orders.send(FILLER, pe)); // only a full packet leaves
        }

        private static void pause() {
            for (long end = System.nanoTime() + 150_000_000; System.nanoTime() - end < 0; ) {
                LockSupport.parkNanos(10_000_000);
            }
        }
    }
}
