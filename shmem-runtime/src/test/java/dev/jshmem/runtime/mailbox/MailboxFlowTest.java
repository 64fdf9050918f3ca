package dev.jshmem.runtime.mailbox;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.jshmem.Mailbox;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that finish only if a wait serves the right mailboxes, and delivery pauses. Each sends far past the limit. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ParameterizedClass
@ValueSource(strings = {"vader,self", "tcp,self"})
class MailboxFlowTest {
    private static final int MESSAGES = 500_000;
    private static final int REQUESTS = 3000;
    private static final int REPLY_WORDS = 500;

    private final Map<String, String> parameters;

    MailboxFlowTest(String btl) {
        parameters = Map.of("btl", btl, "mailbox_backlog_limit", "1M");
    }

    @Test
    void aWorkersRequestsGetTheirReplies() {
        Shmem.run(2, parameters, shmem -> {
            long[] sum = {0};
            Mailbox replies = shmem.world().createMailbox((word, _) -> sum[0] += word);
            Mailbox requests = shmem.world().createMailbox(replies::send);
            inWorker(() -> sendMany(requests, MESSAGES, 1 - shmem.myPe()));
            requests.finish();
            replies.finish();
            assertEquals(MESSAGES * (MESSAGES - 1L) / 2, sum[0]);
        });
    }

    @Test
    void workersMayWaitInDifferentMailboxes() {
        Shmem.run(2, parameters, shmem -> {
            int me = shmem.myPe();
            long[] handled = {0};
            Mailbox.Handler counter = (_, _) -> handled[0]++;
            List<Mailbox> both =
                    List.of(shmem.world().createMailbox(counter), shmem.world().createMailbox(counter));
            inWorker(() -> {
                sendMany(both.get(me), MESSAGES, 1 - me);
                sendMany(both.get(1 - me), MESSAGES, 1 - me);
            });
            both.forEach(Mailbox::finish);
            assertEquals(2 * MESSAGES, handled[0]);
        });
    }

    /** PE 0 is slow to take its replies, too. */
    @Test
    void manyRequestsMayEachGetALongReply() {
        Shmem.run(3, parameters, shmem -> {
            long[] next = {0};
            Mailbox replies = shmem.world().createMailbox((word, _) -> {
                assertEquals(next[0]++ % REPLY_WORDS, word);
                if (next[0] == 1 && shmem.myPe() == 0) {
                    assertDoesNotThrow(() -> Thread.sleep(300));
                }
            });
            Mailbox requests = shmem.world().createMailbox((_, sender) -> sendMany(replies, REPLY_WORDS, sender));
            sendMany(requests, REQUESTS, (shmem.myPe() + 1) % 3);
            requests.finish();
            replies.finish();
            assertEquals(REQUESTS * REPLY_WORDS, next[0]);
        });
    }

    @Test
    void longRepliesMayShareTheMailboxOfTheirRequests() {
        Shmem.run(2, parameters, shmem -> {
            long[] replies = {0};
            List<Mailbox> self = new ArrayList<>();
            self.add(shmem.world().createMailbox((_, sender) -> {
                if (sender == 0) {
                    sendMany(self.getFirst(), REPLY_WORDS, 0);
                } else {
                    replies[0]++;
                }
            }));
            sendMany(self.getFirst(), shmem.myPe() == 0 ? REQUESTS : 0, 1);
            self.getFirst().finish();
            assertEquals(shmem.myPe() == 0 ? REQUESTS * REPLY_WORDS : 0, replies[0]);
        });
    }

    /** Each PE's replies lie behind its own requests, so both pause, and must give that up. It fits the limit. */
    @Test
    void pausesThatWaitForEachOtherEnd() {
        Shmem.run(2, parameters, shmem -> {
            long[] replies = {0};
            List<Mailbox> self = new ArrayList<>();
            self.add(shmem.world().createMailbox((word, sender) -> {
                if (word < 0) {
                    sendMany(self.getFirst(), REPLY_WORDS, sender);
                } else {
                    replies[0]++;
                }
            }));
            IntStream.range(0, 200).forEach(_ -> self.getFirst().send(-1, 1 - shmem.myPe()));
            self.getFirst().finish();
            assertEquals(200 * REPLY_WORDS, replies[0]);
        });
    }

    /** PE 0 takes its replies only after the requests' finish, so PE 1 must not pause for them. They fit the limit. */
    @Test
    void aConfinedHandlerRunsOnlyOnItsOwnThread() {
        Shmem.run(2, parameters, shmem -> {
            try (ExecutorService owner = Executors.newSingleThreadExecutor()) {
                long[] handled = {0};
                Mailbox replies = owner.submit(() -> {
                            Thread creator = Thread.currentThread();
                            return shmem.world().createMailbox((_, _) -> {
                                assertSame(creator, Thread.currentThread());
                                handled[0]++;
                            });
                        })
                        .get();
                Mailbox requests = shmem.world().createMailbox((_, sender) -> sendMany(replies, REPLY_WORDS, sender));
                sendMany(requests, shmem.myPe() == 0 ? 200 : 0, 1);
                requests.finish();
                owner.submit(replies::finish).get();
                assertEquals(shmem.myPe() == 0 ? 200 * REPLY_WORDS : 0, handled[0]);
            }
        });
    }

    /** PE 0 has waited in its finish when the message comes, and its handler ends only when PE 1's put has landed. */
    @Test
    void peersAreServedWhileAHandlerRuns() {
        CountDownLatch handling = new CountDownLatch(1);
        CountDownLatch served = new CountDownLatch(1);
        Shmem.run(2, parameters, shmem -> {
            SymmetricLongs word = shmem.allocateLongs(1);
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {
                handling.countDown();
                assertDoesNotThrow(() -> served.await());
            });
            if (shmem.myPe() == 1) {
                Thread.ofPlatform().daemon().start(() -> {
                    assertDoesNotThrow(() -> handling.await());
                    word.put(0, 1, 0);
                    shmem.quiet();
                    served.countDown();
                });
                mailbox.send(0, 0);
            }
            mailbox.finish();
            assertEquals(1 - shmem.myPe(), word.getLocal(0));
        });
    }

    private static void sendMany(Mailbox mailbox, int count, int pe) {
        for (int i = 0; i < count; i++) {
            mailbox.send(i, pe);
        }
    }

    private static void inWorker(Runnable work) throws Exception {
        FutureTask<Void> task = new FutureTask<>(work, null);
        Thread.ofPlatform().daemon().start(task);
        task.get();
    }
}
