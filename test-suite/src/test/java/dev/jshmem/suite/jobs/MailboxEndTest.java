package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Codec;
import dev.jshmem.JobFailedException;
import dev.jshmem.Mailbox;
import dev.jshmem.PeFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.suite.harness.Pe;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mailbox's waits end: beside a busy mailbox, when members leave, and at finalize. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MailboxEndTest {
    /** The finish must still cover a chain of its own handlers' messages, which visits each PE 100 times. */
    @ParameterizedTest
    @ValueSource(strings = {"vader,self", "tcp,self"})
    void aFinishEndsWhileAnotherMailboxStaysBusy(String btl) {
        Shmem.run(3, Map.of("btl", btl), shmem -> {
            int right = (shmem.myPe() + 1) % 3;
            int[] hops = {0};
            List<Mailbox> chain = new ArrayList<>();
            chain.add(shmem.world().createMailbox((left, _) -> {
                hops[0]++;
                if (left > 1) {
                    chain.getFirst().send(left - 1, right);
                }
            }));
            boolean[] finished = {false};
            Mailbox busy = deferUntil(shmem, () -> finished[0]);
            chain.getFirst().send(100, right);
            chain.getFirst().finish();
            assertEquals(100, hops[0]);
            finished[0] = true;
            busy.finish();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100_000})
    void aWaitBesideABusyMailboxNoticesThatAMemberHasLeft(int messages) {
        assertBlames(1, "finalized", 2, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            deferUntil(shmem, () -> false);
            if (shmem.myPe() == 0) {
                for (int i = 0; i < messages; i++) {
                    mailbox.send(i, 1);
                }
                mailbox.finish();
            }
        });
    }

    @Test
    void aSenderNamesTheMemberThatHasClosedTheMailbox() {
        assertBlames(1, "PE 1 has closed the mailbox, but PE 0 needs it to finish a mailbox", 2, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            if (shmem.myPe() == 1) {
                mailbox.close();
            } else {
                for (int i = 0; i < 1_000_000; i++) {
                    mailbox.send(i, 1);
                }
            }
            shmem.barrierAll();
        });
    }

    @Test
    void aLoopOfPollsFailsOnceNobodyCanSend() {
        assertBlames(1, "no message can come", 3, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            if (shmem.myPe() == 0) {
                pollForEver(mailbox);
            } else if (shmem.myPe() == 1) {
                mailbox.close();
            }
        });
    }

    @Test
    void pollsFailWhenAMemberLeavesItsMessagesBehind() {
        assertBlames(1, "no finish() has covered", 3, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            if (shmem.myPe() == 1) {
                mailbox.send(1, 0);
            } else {
                pollForEver(mailbox);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMemberThatGoesOnAfterARefusedCloseIsNamed(boolean polling) {
        assertBlames(1, polling ? "no finish() has covered" : "closed", 2, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            if (shmem.myPe() == 1) {
                mailbox.send(1, 0);
                assertThrows(IllegalStateException.class, mailbox::close);
            } else if (polling) {
                pollForEver(mailbox);
            } else {
                mailbox.finish();
            }
            shmem.barrierAll();
        });
    }

    /** After the finish PE 0 leaves. PE 1 polls seldom, PE 2 in the background, and PE 3 beside a living mailbox. */
    @Test
    void pollsThatDoNotWaitForTheDepartedGoOn() {
        Shmem.run(4, shmem -> {
            int me = shmem.myPe();
            List<Mailbox> withFirst = new ArrayList<>();
            for (int partner = 1; partner < 4; partner++) {
                shmem.world().split(me == 0 || me == partner ? 0 : -1, 0).ifPresent(pair -> {
                    Mailbox mailbox = pair.createMailbox((_, _) -> {});
                    mailbox.send(1, 1 - pair.myPe());
                    mailbox.finish();
                    withFirst.add(mailbox);
                });
            }
            shmem.world().split(me == 0 || me == 3 ? 0 : -1, 0).ifPresent(pair -> pair.createMailbox((_, _) -> {}));
            Mailbox mailbox = withFirst.getFirst();
            switch (me) {
                case 0 -> withFirst.forEach(Mailbox::close);
                case 1 -> pollForFiveSeconds(mailbox, 20);
                case 2 -> Pe.spawn(0, () -> pollForFiveSeconds(mailbox, 1)).get();
                default -> pollForFiveSeconds(mailbox, 1);
            }
            shmem.barrierAll();
        });
    }

    private static void pollForFiveSeconds(Mailbox mailbox, long pauseMillis) {
        for (long end = System.nanoTime() + 5_000_000_000L; System.nanoTime() - end < 0; ) {
            assertFalse(mailbox.poll());
            LockSupport.parkNanos(pauseMillis * 1_000_000);
        }
    }

    private static void pollForEver(Mailbox mailbox) {
        while (true) {
            mailbox.poll();
        }
    }

    @Test
    void aFinishInsideARoutesFunctionIsRefused() {
        Shmem.run(2, shmem -> {
            Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
            boolean first = shmem.myPe() == 0;
            Class<? extends RuntimeException> expected = first ? IllegalStateException.class : ShmemException.class;
            RuntimeException refusal = assertThrows(
                    expected,
                    () -> shmem.world().route(Codec.of(Integer.class), first ? List.of(1) : List.of(), _ -> {
                        mailbox.finish();
                        return 0;
                    }));
            assertTrue(refusal.getMessage().contains("cannot call a collective"), refusal.toString());
            mailbox.finish();
        });
    }

    @Test
    void aThreadThatPollsDuringFinalizeIsToldOfIt() {
        List<Future<?>> pollers = new CopyOnWriteArrayList<>();
        for (int run = 0; run < 10; run++) {
            Shmem.run(2, shmem -> {
                Mailbox mailbox = shmem.world().createMailbox((_, _) -> {});
                pollers.add(Pe.spawn(0, () -> pollForEver(mailbox)));
                mailbox.send(1, 1 - shmem.myPe());
                mailbox.finish();
            });
        }
        pollers.forEach(MailboxEndTest::assertToldOfFinalize);
    }

    @Test
    void finalizeGetsPastAHandlerThatDoesNotReturn() {
        Semaphore release = new Semaphore(0);
        CountDownLatch handling = new CountDownLatch(1);
        List<Future<?>> poller = new CopyOnWriteArrayList<>();
        JobFailedException failure = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(1, shmem -> {
                    Mailbox mailbox = shmem.world().createMailbox((_, _) -> {
                        handling.countDown();
                        release.acquireUninterruptibly();
                    });
                    poller.add(Pe.spawn(0, () -> {
                        mailbox.send(1, 0);
                        pollForEver(mailbox);
                    }));
                    handling.await();
                }));
        release.release();
        assertTrue(failure.getMessage().contains("Call finish()"), failure.toString());
        assertToldOfFinalize(poller.getFirst());
    }

    private static void assertToldOfFinalize(Future<?> poller) {
        Throwable cause = assertThrows(ExecutionException.class, poller::get).getCause();
        assertInstanceOf(IllegalStateException.class, cause);
        assertTrue(cause.getMessage().contains("finalized"), cause.toString());
    }

    /** Makes a mailbox whose handler sends its one message to itself again and again. */
    private static Mailbox deferUntil(Shmem shmem, BooleanSupplier ready) {
        List<Mailbox> self = new ArrayList<>();
        self.add(shmem.world().createMailbox((word, _) -> {
            if (!ready.getAsBoolean()) {
                self.getFirst().send(word, shmem.myPe());
            }
        }));
        self.getFirst().send(7, shmem.myPe());
        return self.getFirst();
    }

    private static void assertBlames(int pe, String text, int pes, Program program) {
        Throwable cause = assertThrows(JobFailedException.class, () -> Shmem.run(pes, program))
                .getCause();
        assertEquals(pe, assertInstanceOf(PeFailedException.class, cause).pe());
        assertTrue(cause.getMessage().contains(text), cause.toString());
    }
}
