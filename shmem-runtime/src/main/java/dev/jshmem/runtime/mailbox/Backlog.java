package dev.jshmem.runtime.mailbox;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mailbox's packets that found their ring full, and its empty packets. A handler cannot wait for room, since the member
 * that it would wait for may be in a handler too. So its packets gather here. One thread at a time.
 *
 * <p>Three marks bound it. Past the first it is <i>stalled</i>, and all members hold back their sends from outside
 * handlers. Past the second it is <i>high</i>, and the handlers that add to it get a {@link DeliveryPause}. At the third it
 * is <i>full</i>, and a handler's send throws.
 */
final class Backlog {
    private static final int STALL_BYTES = 1 << 20;

    private final PacketSink rings;
    private final int packetBytes;
    private final long stallPackets;
    private final long highPackets;
    private final long limitPackets;
    private final List<@Nullable ArrayDeque<long[]>> queues;
    private final ArrayDeque<long[]> empties = new ArrayDeque<>();

    /** The members whose queues hold something. */
    private final int[] awaited;

    private int awaitedCount;
    private long packets;
    private long shipped;
    private boolean stalled;
    /** Set until it is empty again, once a pause for it has been found to be in vain. */
    private boolean pausingGivenUp;

    Backlog(PacketSink rings, int members, long limitBytes) {
        this.rings = rings;
        packetBytes = rings.packetWords() * Long.BYTES;
        limitPackets = Math.max(1, limitBytes / packetBytes);
        stallPackets = Math.min(STALL_BYTES / packetBytes, limitPackets / 4);
        highPackets = Math.max(stallPackets, limitPackets / 8);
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

    boolean isHigh() {
        return packets > highPackets && !pausingGivenUp;
    }

    /** Whether the handlers that paused for it may go on. */
    boolean allowsResuming() {
        return packets <= highPackets / 2 || pausingGivenUp;
    }

    void giveUpPausing() {
        pausingGivenUp = true;
    }

    /** How many packets have left its queues so far. */
    long shipped() {
        return shipped;
    }

    /** The longest {@link DeliveryPause} chain among the members that have no room. */
    long longestPauseChain() {
        long longest = 0;
        for (int i = 0; i < awaitedCount; i++) {
            longest = Math.max(longest, rings.pauseChainOf(awaited[i]));
        }
        return longest;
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
                shipped++;
            }
            if (queue == null || queue.isEmpty()) {
                awaited[i] = awaited[--awaitedCount];
            }
        }
        pausingGivenUp &= packets > 0;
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
