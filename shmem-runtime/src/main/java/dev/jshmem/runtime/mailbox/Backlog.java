package dev.jshmem.runtime.mailbox;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mailbox's packets that found their ring full, and its empty ones. A handler cannot wait for room, since the member
 * that it would wait for may be waiting in a handler too. So its packets gather here, and past a point the whole team is
 * asked to hold back new work. One thread at a time.
 */
final class Backlog {
    private static final int STALL_BYTES = 1 << 20;

    private final PacketRings rings;
    private final int packetBytes;
    private final long stallPackets;
    private final long limitPackets;
    private final List<@Nullable ArrayDeque<long[]>> queues;
    private final ArrayDeque<long[]> empties = new ArrayDeque<>();

    /** The members whose queues hold something. */
    private final int[] awaited;

    private int awaitedCount;
    private long packets;
    private boolean stalled;

    Backlog(PacketRings rings, int members, long limitBytes) {
        this.rings = rings;
        packetBytes = rings.packetWords() * Long.BYTES;
        limitPackets = Math.max(1, limitBytes / packetBytes);
        stallPackets = Math.min(STALL_BYTES / packetBytes, limitPackets / 4);
        queues = new ArrayList<>(Collections.nCopies(members, null));
        awaited = new int[members];
    }

    long[] emptyPacket() {
        long[] packet = empties.pollLast();
        return packet == null ? new long[rings.packetWords()] : packet;
    }

    boolean isEmpty() {
        return packets == 0;
    }

    boolean isFull() {
        return packets >= limitPackets;
    }

    /** A member that has no room, if the backlog is not empty. */
    int slowest() {
        return awaited[0];
    }

    void add(int member, long[] packet) {
        ArrayDeque<long[]> queue = queues.get(member);
        if ((queue == null || queue.isEmpty()) && rings.ship(member, packet)) {
            recycle(packet);
            return;
        }
        if (queue == null) {
            queue = new ArrayDeque<>();
            queues.set(member, queue);
        }
        if (queue.isEmpty()) {
            awaited[awaitedCount++] = member;
        }
        queue.add(packet);
        if (++packets > stallPackets && !stalled) {
            stalled = true;
            rings.announce(true);
        }
    }

    /** Ships what there is room for, and returns the number of packets. */
    int drain() {
        long before = packets;
        for (int i = awaitedCount - 1; i >= 0; i--) {
            ArrayDeque<long[]> queue = queues.get(awaited[i]);
            while (queue != null && !queue.isEmpty() && rings.ship(awaited[i], queue.getFirst())) {
                recycle(queue.removeFirst());
                packets--;
            }
            if (queue == null || queue.isEmpty()) {
                awaited[i] = awaited[--awaitedCount];
            }
        }
        if (stalled && packets <= stallPackets / 2) {
            stalled = false;
            rings.announce(false);
        }
        return (int) (before - packets);
    }

    private void recycle(long[] packet) {
        if (empties.size() < 2 * STALL_BYTES / packetBytes) {
            empties.addLast(packet);
        }
    }
}
