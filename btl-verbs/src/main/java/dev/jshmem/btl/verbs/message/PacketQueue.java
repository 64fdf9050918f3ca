package dev.jshmem.btl.verbs.message;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.verbs.connect.SendQueue;
import dev.jshmem.btl.verbs.connect.VerbsConnection;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.BufferPool;
import dev.jshmem.btl.verbs.device.BufferPool.Buffer;
import dev.jshmem.linux.Memory;
import org.jspecify.annotations.Nullable;

/** The messages to one peer that are not posted yet: a list of packets, then the replies for which no packet was free. */
final class PacketQueue {
    /** The most packets that wait here. As many again may be in the send queue. */
    private static final int MAX_PACKETS = 16;

    final VerbsConnection connection;

    /** Whether {@link PacketSender} has it in its backlog. */
    boolean inBacklog;

    private final int me;
    private final BufferPool pool;
    private @Nullable Buffer first;
    private @Nullable Buffer last;
    private int packets;

    /** Made when first needed, which for most peers is never. */
    private @Nullable ReplyOverflow overflow;

    PacketQueue(int me, VerbsConnection connection, BufferPool pool) {
        this.connection = connection;
        this.me = me;
        this.pool = pool;
    }

    boolean isEmpty() {
        return first == null && !hasOverflowed();
    }

    boolean hasOverflowed() {
        return overflow != null && !overflow.isEmpty();
    }

    /** The address of a new message, or 0. A request never passes a reply, so replies cannot starve. */
    long claim(Lane lane, int bytes) {
        long message = hasOverflowed() ? 0 : pack(bytes);
        if (message != 0 || lane == Lane.REQUEST) {
            return message;
        }
        if (overflow == null) {
            overflow = new ReplyOverflow();
        }
        return overflow.add(bytes);
    }

    /** Posts packets while there is room, and returns how many. The last stays open for more unless {@code all}. */
    int post(SendQueue queue, boolean all) {
        for (int count = 0; ; count++) {
            refill();
            Buffer packet = first;
            if (packet == null
                    || (packet.next == null && !all)
                    || !queue.hasRoom()
                    || queue.heldBuffers() >= MAX_PACKETS) {
                return count;
            }
            Buffer next = packet.next;
            queue.post(Abi.IBV_WR_SEND, packet.address, packet.length, packet.localKey, 0, 0, packet, false);
            packets--;
            first = next;
            last = next == null ? null : last;
        }
    }

    void discard() {
        for (Buffer packet; (packet = first) != null; packet.release()) {
            first = packet.next;
        }
        last = null;
        packets = 0;
        overflow = null;
    }

    /** Moves overflowed replies into packets. */
    private void refill() {
        while (overflow != null && !overflow.isEmpty()) {
            int bytes = Packet.messageBytes(overflow.first());
            long message = pack(bytes);
            if (message == 0) {
                return;
            }
            Memory.copy(overflow.first() + Packet.LENGTH_BYTES, message, bytes);
            overflow.removeFirst();
        }
    }

    private long pack(int messageBytes) {
        int bytes = Packet.recordBytes(messageBytes);
        Buffer packet = last;
        if (packet == null || packet.length + bytes > Packet.BYTES) {
            SendQueue queue = connection.openQueue();
            int held = packets + (queue == null ? 0 : queue.heldBuffers());
            packet = packets < MAX_PACKETS && pool.hasShareFor(held) ? pool.take() : null;
            if (packet == null) {
                return 0;
            }
            Memory.setLong(packet.address, me);
            packet.length = Packet.HEADER_BYTES;
            if (last == null) {
                first = packet;
            } else {
                last.next = packet;
            }
            last = packet;
            packets++;
        }
        packet.length += bytes;
        return Packet.startRecord(packet.address + packet.length - bytes, messageBytes);
    }
}
