package dev.jshmem.suite.model;

import dev.jshmem.Mailbox;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** One PE's end of a generated program's mailboxes: it sends many messages in one call, and keeps those that arrive. */
final class Postman implements Mailbox.Handler {
    private final Map<Integer, LongStream.Builder> bySender = new HashMap<>();

    @Override
    public void receive(long value, int sender) {
        bySender.computeIfAbsent(sender, _ -> LongStream.builder()).add(value);
    }

    void sendAll(Mailbox mailbox, long[] values, int[] pes) {
        for (int i = 0; i < values.length; i++) {
            mailbox.send(values[i], pes[i]);
        }
    }

    long[] takeFrom(int sender) {
        LongStream.Builder arrived = bySender.remove(sender);
        return arrived == null ? new long[0] : arrived.build().toArray();
    }
}
