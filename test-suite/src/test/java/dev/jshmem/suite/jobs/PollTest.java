package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Mailbox;
import dev.jshmem.PeFailedException;
import dev.jshmem.Shmem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops of polls that end only if a failure is noticed, or a reply leaves a busy peer. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ParameterizedClass
@ValueSource(strings = {"vader,self", "tcp,self"})
class PollTest {
    private final Map<String, String> parameters;

    PollTest(String btl) {
        parameters = Map.of("btl", btl);
    }

    @ParameterizedTest
    @ValueSource(strings = {"throws", "returns", "closes"})
    void aLoopEndsWhenThePeerWillNeverAnswer(String peer) throws Exception {
        CompletableFuture<PeFailedException> thrown = new CompletableFuture<>();
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, parameters, shmem -> {
                    Mailbox replies = shmem.world().createMailbox((_, _) -> {});
                    Mailbox requests = shmem.world().createMailbox(replies::send);
                    if (shmem.myPe() == 0) {
                        try {
                            if (!peer.equals("throws")) {
                                requests.send(0, 1);
                            }
                            while (true) {
                                assertFalse(replies.poll());
                            }
                        } catch (PeFailedException e) {
                            thrown.complete(e);
                        }
                    } else if (peer.equals("throws")) {
                        throw new ArithmeticException();
                    } else if (peer.equals("closes")) {
                        requests.close();
                        shmem.barrierAll();
                    }
                }));
        assertEquals(1, thrown.get().pe());
    }

    @Test
    void aPeerMayCloseAMailboxThatNobodyHasSentTo() {
        Shmem.run(2, parameters, shmem -> {
            try (Mailbox mailbox = shmem.world().createMailbox((_, _) -> {})) {
                mailbox.send(0, 0);
                mailbox.finish();
                for (int i = 0; shmem.myPe() == 0 && i < 12; i++) {
                    assertFalse(mailbox.poll());
                    Thread.sleep(20);
                }
            }
        });
    }

    /** PE 0 keeps full packets going to itself until it is told to stop, so its finish always has work. */
    @Test
    void aReplyLeavesAFinishThatIsNeverIdle() {
        Shmem.run(2, parameters, shmem -> {
            boolean[] heard = {false};
            List<Mailbox> busy = new ArrayList<>();
            busy.add(shmem.world().createMailbox((word, sender) -> {
                if (!heard[0]) {
                    busy.getFirst().send(word, sender);
                }
            }));
            Mailbox notices = shmem.world().createMailbox((_, _) -> heard[0] = true);
            Mailbox requests = shmem.world().createMailbox(notices::send);
            if (shmem.myPe() == 0) {
                for (int i = 0; i < 4000; i++) {
                    busy.getFirst().send(i, 0);
                }
                shmem.syncAll();
            } else {
                shmem.syncAll();
                requests.send(0, 0);
                while (!heard[0]) {
                    requests.poll();
                }
                notices.send(0, 0);
            }
            List.of(busy.getFirst(), requests, notices).forEach(Mailbox::finish);
            assertTrue(heard[0]);
        });
    }

    @Test
    void aPollLeavesAnotherThreadsConfinedMailboxAlone() {
        Shmem.run(1, parameters, shmem -> {
            try (ExecutorService owner = Executors.newSingleThreadExecutor();
                    Mailbox polled = shmem.world().createMailbox((_, _) -> {})) {
                Mailbox confined = owner.submit(() -> {
                            Thread creator = Thread.currentThread();
                            Mailbox mailbox =
                                    shmem.world().createMailbox((_, _) -> assertSame(creator, Thread.currentThread()));
                            mailbox.send(0, 0);
                            return mailbox;
                        })
                        .get();
                assertFalse(polled.poll());
                assertTrue(owner.submit(confined::poll).get());
                owner.submit(confined::finish).get();
            }
        });
    }
}
