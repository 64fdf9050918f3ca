package dev.jshmem.suite.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.Team;
import dev.jshmem.ValueMailbox;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** One PE's end of a generated program's mailboxes: it sends many messages in one call, and keeps those that arrive. */
final class Postman implements Mailbox.Handler {
    /** What a value mailbox carries for a word: the word, as often as its own bits say. A few need several packets. */
    @SuppressWarnings("ArrayRecordComponent")
    record Letter(long word, long[] copies) {
        static Letter of(long word) {
            long[] copies = new long[(int) (word >>> 56 == 0 ? word & 0xfff : word & 3)];
            Arrays.fill(copies, word);
            return new Letter(word, copies);
        }
    }

    private final Map<Integer, LongStream.Builder> bySender = new HashMap<>();
    private int untaken;

    @Override
    public void receive(long value, int sender) {
        bySender.computeIfAbsent(sender, _ -> LongStream.builder()).add(value);
        untaken++;
    }

    ValueMailbox<Letter> createValueMailbox(Team team) {
        return team.createMailbox(Codec.of(Letter.class), (letter, sender) -> {
            assertArrayEquals(Letter.of(letter.word).copies, letter.copies);
            receive(letter.word, sender);
        });
    }

    void sendAll(Mailbox mailbox, long[] values, int[] pes) {
        for (int i = 0; i < values.length; i++) {
            mailbox.send(values[i], pes[i]);
        }
    }

    void sendAll(ValueMailbox<Letter> mailbox, long[] values, int[] pes) {
        for (int i = 0; i < values.length; i++) {
            mailbox.send(Letter.of(values[i]), pes[i]);
        }
    }

    void pollFor(Mailbox mailbox, int messages) {
        pollUntil(messages, mailbox::poll);
    }

    void pollFor(ValueMailbox<Letter> mailbox, int messages) {
        pollUntil(messages, mailbox::poll);
    }

    long[] takeFrom(int sender) {
        LongStream.Builder builder = bySender.remove(sender);
        long[] arrived = builder == null ? new long[0] : builder.build().toArray();
        untaken -= arrived.length;
        return arrived;
    }

    private void pollUntil(int messages, BooleanSupplier poll) {
        while (untaken < messages) {
            int before = untaken;
            assertEquals(poll.getAsBoolean(), untaken > before);
        }
    }
}
