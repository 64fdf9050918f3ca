package dev.jshmem.runtime.mailbox;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rings whose room and whose members' chains a test sets. */
final class FakeRings implements PacketSink {
    static final int PACKET_WORDS = 4;

    final int[] room = new int[3];
    final long[] chains = new long[3];
    /** Such as "1: [7, 8]" for two messages to member 1. */
    final List<String> shipped = new ArrayList<>();

    final List<Boolean> announced = new ArrayList<>();

    /** One that is stalled past 16 packets, high past 16 and full at 64. */
    Backlog backlog() {
        return new Backlog(this, room.length, 64L * PACKET_WORDS * Long.BYTES);
    }

    static void add(Backlog backlog, int member, int packets) {
        for (int i = 0; i < packets; i++) {
            backlog.add(member, new long[] {2, i, 0, 0});
        }
    }

    @Override
    public int packetWords() {
        return PACKET_WORDS;
    }

    @Override
    public boolean ship(int member, long[] packet) {
        if (room[member] == 0) {
            return false;
        }
        room[member]--;
        shipped.add(member + ": " + Arrays.toString(Arrays.copyOfRange(packet, 1, (int) packet[0])));
        return true;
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
