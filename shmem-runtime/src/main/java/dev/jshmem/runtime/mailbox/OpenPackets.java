package dev.jshmem.runtime.mailbox;

import java.util.Arrays;

/** The packet that is being filled for each member of a mailbox. One thread at a time. */
final class OpenPackets {
    /** Stands for no packet. It has no room, so one check in {@link #offer} covers both a full packet and none. */
    private static final long[] NONE = {};

    private final long[][] packets;
    private final int[] lengths;
    private int open;

    OpenPackets(int members) {
        packets = new long[members][];
        lengths = new int[members];
        Arrays.fill(packets, NONE);
    }

    /** The whole fast path. Returns false if there is no room, or no such member. */
    boolean offer(long value, int member) {
        if (member < 0 || member >= packets.length) {
            return false;
        }
        long[] packet = packets[member];
        int length = lengths[member];
        if (length >= packet.length) {
            return false;
        }
        packet[length] = value;
        lengths[member] = length + 1;
        return true;
    }

    boolean isEmpty() {
        return open == 0;
    }

    /** Passes the member's packet on, if it has one, and starts another with this message. */
    void restart(long value, int member, Backlog backlog) {
        seal(member, backlog);
        packets[member] = backlog.emptyPacket();
        packets[member][1] = value;
        lengths[member] = 2;
        open++;
    }

    /** Passes every packet on, however short, and returns how many there were. */
    int sealAll(Backlog backlog) {
        int sealed = open;
        for (int member = 0; open > 0; member++) {
            seal(member, backlog);
        }
        return sealed;
    }

    /** Makes every later offer fail, so that the send takes the slow path and finds the mailbox closed. */
    void shut() {
        Arrays.fill(packets, NONE);
        open = 0;
    }

    private void seal(int member, Backlog backlog) {
        long[] packet = packets[member];
        if (packet.length > 0) {
            packet[0] = lengths[member];
            packets[member] = NONE;
            open--;
            backlog.add(member, packet);
        }
    }
}
