package dev.jshmem.runtime.mailbox;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Rings whose room and whose members' chains a test sets. */
final class FakeRings implements PacketSink {
    static final int PACKET_BYTES = 32;

    final int[] room = new int[3];
    final long[] chains = new long[3];
    /** Such as "1: [7, 8]" for two messages to member 1. */
    final List<String> shipped = new ArrayList<>();

    final List<Boolean> announced = new ArrayList<>();

    /** One that is stalled past 16 packets, high past 16 and full at 64. */
    Backlog backlog() {
        return new Backlog(this, room.length, 64L * PACKET_BYTES);
    }

    static byte[] packet(long word) {
        byte[] packet = new byte[PACKET_BYTES];
        Packets.setHeader(packet, Packets.HEADER_BYTES + Long.BYTES, 0);
        Packets.setWord(packet, Packets.HEADER_BYTES, word);
        return packet;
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
    public void ship(int member, byte[] packet) {
        assertTrue(hasRoom(member));
        room[member]--;
        shipped.add(member + ": "
                + IntStream.range(1, Packets.length(packet) / Long.BYTES)
                        .mapToObj(word -> Packets.word(packet, word * Long.BYTES))
                        .toList());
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
