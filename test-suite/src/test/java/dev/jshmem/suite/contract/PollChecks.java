package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.ValueMailbox;
import dev.jshmem.suite.harness.Pe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Waiting for a mailbox's messages by polling. Most of these fail by never ending. */
final class PollChecks {
    /** More than a ring has packets, so that credits must come back too. */
    private static final int REQUESTS = 30;

    private PollChecks() {}

    /** Those who are done first answer from their finish. */
    static void requestsGetTheirRepliesThroughEitherKind(Pe pe) {
        List<String> answers = new ArrayList<>();
        try (ValueMailbox<String> replies =
                        pe.world.createMailbox(Codec.of(String.class), (text, _) -> answers.add(text));
                Mailbox requests = pe.world.createMailbox((key, sender) -> replies.send(key + "@" + pe.me, sender))) {
            for (int key = 0; key < REQUESTS * (1 + pe.me % 2); key++) {
                requests.send(key, key % pe.n);
                while (answers.isEmpty()) {
                    boolean ran = key % 2 == 0 ? requests.poll() : replies.poll();
                    assertTrue(ran || answers.isEmpty());
                }
                assertEquals(key + "@" + key % pe.n, answers.removeFirst());
            }
            requests.finish();
            replies.finish();
        }
    }

    /** A store, and a put to a third PE that a quiet has completed. The answer lets the sender write again. */
    static void whatWasCompleteBeforeASendComesBeforeItsHandler(Pe pe) {
        var stored = pe.longs(1);
        var put = pe.longs(1);
        long[] answered = {0};
        try (Mailbox replies = pe.world.createMailbox((round, _) -> answered[0] = round);
                Mailbox requests = pe.world.createMailbox((round, sender) -> {
                    assertEquals(round, stored.get(0, sender));
                    assertEquals(round, put.get(0, (sender + 2) % pe.n));
                    replies.send(round, sender);
                })) {
            for (long round = 1; round <= 20; round++) {
                put.put(0, round, (pe.me + 2) % pe.n);
                pe.shmem.quiet();
                stored.setLocal(0, round);
                requests.send(round, (pe.me + 1) % pe.n);
                while (answered[0] != round) {
                    replies.poll();
                }
            }
            requests.finish();
            replies.finish();
        }
    }

    static void aPollSendsWhatIsPackedAndWhatItsHandlersSend(Pe pe) {
        long[] handled = {0, 0};
        try (Mailbox replies = pe.world.createMailbox((_, _) -> handled[1]++);
                Mailbox requests = pe.world.createMailbox((word, sender) -> {
                    handled[0]++;
                    replies.send(word, sender);
                })) {
            assertFalse(requests.poll());
            pe.shmem.syncAll();
            if (pe.me == 0) {
                requests.send(1, pe.n - 1);
                assertEquals(replies.poll(), handled[0] == 1);
            }
            pe.shmem.syncAll();
            while (pe.me == pe.n - 1 && handled[0] == 0) {
                assertEquals(requests.poll(), handled[0] == 1);
            }
            pe.shmem.syncAll();
            while (pe.me == 0 && handled[1] == 0) {
                assertEquals(requests.poll(), handled[1] == 1);
            }
            requests.finish();
            replies.finish();
        }
    }

    /** PE 0 waits for room at PE 2, which takes nothing until PE 1 has its reply. */
    static void aSendThatWaitsSendsWhatElseIsPacked(Pe pe) {
        if (pe.n < 3) {
            return;
        }
        var go = pe.longs(1);
        boolean[] answered = {false};
        try (Mailbox flood = pe.world.createMailbox((_, _) -> {});
                Mailbox replies = pe.world.createMailbox((_, _) -> answered[0] = true);
                Mailbox requests = pe.world.createMailbox(replies::send)) {
            for (int i = 0; pe.me == 0 && i < 20_000; i++) {
                flood.send(i, 2);
            }
            if (pe.me == 1) {
                requests.send(0, 0);
                while (!answered[0]) {
                    requests.poll();
                }
                go.atomicSet(0, 1, 2);
                pe.shmem.quiet();
            } else if (pe.me == 2) {
                go.waitUntil(0, Cmp.EQ, 1);
            }
            List.of(flood, requests, replies).forEach(Mailbox::finish);
        }
    }

    /** The creator packs with no lock, and never polls. */
    static void anotherThreadsPollSendsWhatTheCreatorIsPacking(Pe pe) throws Exception {
        int messages = 20_001;
        for (int kindOfThread = 0; kindOfThread < 2; kindOfThread++) {
            AtomicLong next = new AtomicLong();
            try (Mailbox mailbox = pe.world.createMailbox((word, _) -> assertEquals(next.getAndIncrement(), word))) {
                AtomicBoolean done = new AtomicBoolean();
                FutureTask<Void> poller = Pe.spawn(kindOfThread, () -> {
                    while (!done.get()) {
                        mailbox.poll();
                    }
                });
                for (int i = 0; i < messages; i++) {
                    mailbox.send(i, pe.right);
                }
                while (next.get() < messages && !poller.isDone()) {
                    Thread.sleep(1);
                }
                mailbox.finish();
                done.set(true);
                poller.get();
            }
            assertEquals(messages, next.get());
        }
    }

    static void aHandlersExceptionComesOutOfThePoll(Pe pe) {
        List<Long> seen = new ArrayList<>();
        try (Mailbox mailbox = pe.world.createMailbox((value, _) -> seen.add(6 / value))) {
            for (long value : new long[] {1, 0, 2}) {
                mailbox.send(value, pe.right);
            }
            pe.shmem.syncAll(); // so that no send has run a handler
            Runnable loop = () -> {
                while (seen.size() < 2) {
                    mailbox.poll();
                }
            };
            assertThrows(ArithmeticException.class, loop::run);
            loop.run();
            mailbox.finish();
        }
        assertEquals(List.of(6L, 3L), seen);
    }

    static void aPollInAHandlerOrAfterCloseIsRefused(Pe pe) {
        ValueMailbox<Long> values = pe.world.createMailbox(Codec.of(Long.class), (_, _) -> {});
        List<Mailbox> self = new ArrayList<>();
        long[] refusals = {0};
        self.add(pe.world.createMailbox((_, _) -> {
            pe.assertRefuses(IllegalStateException.class, "poll: a handler called it", self.getFirst()::poll);
            pe.assertRefuses(IllegalStateException.class, "poll: a handler called it", values::poll);
            refusals[0]++;
        }));
        Mailbox words = self.getFirst();
        words.send(0, pe.me);
        words.finish();
        assertEquals(1, refusals[0]);
        words.close();
        values.close();
        pe.assertRefuses(IllegalStateException.class, "poll: the mailbox has been closed", words::poll);
        pe.assertRefuses(IllegalStateException.class, "poll: the mailbox has been closed", values::poll);
    }
}
