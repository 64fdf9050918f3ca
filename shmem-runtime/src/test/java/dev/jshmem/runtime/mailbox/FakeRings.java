package dev.jshmem.runtime.mailbox;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rings whose room and whose members' chains a test sets. */
final class FakeRings implements PacketSink {
    static final int PACKET_BYTES = 32;

    final int[] room = new int[3];
    final long[] chains = new long[3];
    /** Such as "1: [7, 8]" for two words to member 1. Bytes show as text. */
    final List<String> shipped = new ArrayList<>();

    final List<Boolean> announced = new ArrayList<>();

    Runnable afterShipping = () -> {};

    /** One that is stalled past 16 packets, high past 16 and full at 64. */
    Backlog backlog() {
        return backlog(Contents.WORDS);
    }

    Backlog backlog(Contents contents) {
        return new Backlog(this, contents, room.length, 64L * PACKET_BYTES);
    }

    static long[] packet(long word) {
        return new long[] {Packets.HEADER_BYTES + Long.BYTES, word, 0, 0};
    }

    static void add(Backlog backlog, int member, int packets) {
        for (int i = 0; i < packets; i++) {
            backlog.add(member, packet(i));
        }
    }

    @Override
    public int packetBytes() {
        return PACKET_BYTES;
    }

    @Override
    public boolean hasRoom(int member) {
        return room[member] > 0;
    }

    @Override
    public void ship(int member, Object packet) {
        assertTrue(hasRoom(member));
        room[member]--;
        int end = Packets.length(packet);
        String messages = packet instanceof long[] words
                ? Arrays.toString(Arrays.copyOfRange(words, 1, end / Long.BYTES))
                : new String(
                        (byte[]) packet, Packets.HEADER_BYTES, end - Packets.HEADER_BYTES, StandardCharsets.US_ASCII);
        shipped.add(member + ": " + messages);
        afterShipping.run();
    }

    @Override
    public void announce(boolean stalled) {
        announced.add(stalled);
    }

    @Override
    public long pauseChainOf(int member) {
        return chains[member];
    }
}
