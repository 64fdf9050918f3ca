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
 * is <i>full</i>, and a handler's send throws. A long message counts as just over a quarter of that at most, so that
 * one of any length may be sent, and others after it.
 */
final class Backlog {
    private static final int STALL_BYTES = 1 << 20;

    private final PacketSink rings;
    private final Contents contents;
    private final int packetBytes;
    private final long stallPackets;
    private final long highPackets;
    private final long limitPackets;
    private final long heaviestPackets;

    /** For each member, packets and {@link LongMessage}s. */
    private final List<@Nullable ArrayDeque<Object>> queues;

    private final ArrayDeque<Object> empties = new ArrayDeque<>();

    /** The members whose queues hold something. */
    private final int[] awaited;

    private int awaitedCount;
    private long packets;
    private long shipped;
    private boolean stalled;
    /** Set until it is empty again, once a pause for it has been found to be in vain. */
    private boolean pausingGivenUp;

    Backlog(PacketSink rings, Contents contents, int members, long limitBytes) {
        this.rings = rings;
        this.contents = contents;
        packetBytes = rings.packetBytes();
        limitPackets = Math.max(1, limitBytes / packetBytes);
        stallPackets = Math.min(STALL_BYTES / packetBytes, limitPackets / 4);
        highPackets = Math.max(stallPackets, limitPackets / 8);
        heaviestPackets = limitPackets / 4 + 1;
        queues = new ArrayList<>(Collections.nCopies(members, null));
        awaited = new int[members];
    }

    Object emptyPacket() {
        Object packet = empties.pollLast();
        return packet == null ? Packets.allocate(contents, packetBytes) : packet;
    }

    /** Whether a value of this size needs more than a packet. */
    boolean isLong(int bytes) {
        return bytes
                > packetBytes - Packets.HEADER_BYTES - (contents == Contents.SIZED_VALUES ? Packets.SIZE_BYTES : 0);
    }

    boolean isEmpty() {
        return awaitedCount == 0;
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

    /** Whether a packet for this member would leave at once. */
    boolean canShip(int member) {
        ArrayDeque<Object> queue = queues.get(member);
        return (queue == null || queue.isEmpty()) && rings.hasRoom(member);
    }

    /** Ships the messages in a range of an open packet, to a member that it {@link #canShip} to. */
    void shipRange(int member, Object open, int from, int to) {
        Object packet = emptyPacket();
        Packets.fill(packet, open, from, to, 0);
        ship(member, packet);
    }

    void add(int member, Object packet) {
        if (canShip(member)) {
            ship(member, packet);
        } else {
            keep(member, packet, 1);
        }
    }

    /**
     * Takes a message that no packet holds, and returns whether it keeps {@code bytes}. Only a handler's counts towards the
     * marks, since any other sender waits until its message has left.
     */
    boolean addLong(int member, byte[] bytes, int length, boolean fromHandler) {
        long weight = fromHandler ? Math.min(Math.ceilDiv(length, packetBytes), heaviestPackets) : 0;
        LongMessage message = new LongMessage(bytes, length, weight);
        queueOf(member); // once a piece has left, a full heap must not keep the rest from following
        while (!message.hasLeft() && canShip(member)) {
            ship(member, message.cutInto(emptyPacket()));
        }
        if (!message.hasLeft()) {
            keep(member, message, weight);
        }
        return !message.hasLeft();
    }

    /** Ships what there is room for, and returns the number of packets. */
    int drain() {
        long before = shipped;
        for (int i = awaitedCount - 1; i >= 0; i--) {
            ArrayDeque<Object> queue = queues.get(awaited[i]);
            while (queue != null && !queue.isEmpty() && rings.hasRoom(awaited[i])) {
                shipFirst(awaited[i], queue);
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
        return (int) (shipped - before);
    }

    void recycle(Object packet) {
        if (empties.size() < 2 * STALL_BYTES / packetBytes) {
            empties.addLast(packet);
        }
    }

    private ArrayDeque<Object> queueOf(int member) {
        ArrayDeque<Object> queue = queues.get(member);
        if (queue == null) {
            queue = new ArrayDeque<>();
            queues.set(member, queue);
        }
        return queue;
    }

    private void keep(int member, Object entry, long weight) {
        ArrayDeque<Object> queue = queueOf(member);
        if (queue.isEmpty()) {
            awaited[awaitedCount++] = member;
        }
        queue.add(entry);
        packets += weight;
        if (packets > stallPackets && !stalled) {
            stalled = true;
            rings.announce(true);
        }
    }

    private void shipFirst(int member, ArrayDeque<Object> queue) {
        if (queue.getFirst() instanceof LongMessage message) {
            ship(member, message.cutInto(emptyPacket()));
            if (message.hasLeft()) {
                queue.removeFirst();
                packets -= message.weight;
            }
        } else {
            ship(member, queue.getFirst());
            queue.removeFirst();
            packets--;
        }
    }

    private void ship(int member, Object packet) {
        rings.ship(member, packet);
        recycle(packet);
    }
}
