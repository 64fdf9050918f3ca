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
