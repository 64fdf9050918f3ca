package dev.jshmem.btl.packet;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.linux.Memory;
import org.jspecify.annotations.Nullable;

/** The messages to one peer that are not posted yet: a list of packets, then the replies for which no packet was free. */
final class PacketQueue {
    /** The most packets that wait here. As many again may be on their way. */
    private static final int MAX_PACKETS = 16;

    private static final int PAIR_BYTES = 2 * Long.BYTES;

    final PacketPath path;

    /** Whether {@link PacketSender} has it in its backlog. */
    boolean inBacklog;

    private final PacketFormat format;
    private final BufferPool pool;
    private @Nullable Buffer first;
    private @Nullable Buffer last;
    private int packets;

    /** The head of the last record's message, if that is a run of pairs which may still grow. Else 0. */
    private long runHead;

    private long runRecord;

    /** Made when first needed, which for most peers is never. */
    private @Nullable ReplyOverflow overflow;

    PacketQueue(PacketPath path, PacketFormat format, BufferPool pool) {
        this.path = path;
        this.format = format;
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
        runHead = 0;
        long message = hasOverflowed() ? 0 : pack(bytes);
        if (message != 0 || lane == Lane.REQUEST) {
            return message;
        }
        if (overflow == null) {
            overflow = new ReplyOverflow();
        }
        return overflow.add(bytes);
    }

    /** Adds a pair to the last message, if that is a run with this head and has room. */
    boolean extendRun(long head, long firstWord, long secondWord) {
        Buffer packet = last;
        if (head != runHead || packet == null || packet.length + PAIR_BYTES > format.maxPayloadBytes()) {
            return false;
        }
        long pair = packet.address + packet.length;
        Memory.setLong(pair, firstWord);
        Memory.setLong(pair + Long.BYTES, secondWord);
        packet.length += PAIR_BYTES;
        Memory.setLong(runRecord, pair + PAIR_BYTES - runRecord - PacketFormat.LENGTH_BYTES);
        return true;
    }

    /** Adds a run with one pair. Returns false if there is no room. */
    boolean startRun(long head, long firstWord, long secondWord) {
        long message = claim(Lane.REQUEST, 2 * PAIR_BYTES);
        if (message == 0) {
            return false;
        }
        Memory.setLong(message, head);
        Memory.setLong(message + Long.BYTES, 0);
        Memory.setLong(message + PAIR_BYTES, firstWord);
        Memory.setLong(message + PAIR_BYTES + Long.BYTES, secondWord);
        runHead = head;
        runRecord = message - PacketFormat.LENGTH_BYTES;
        return true;
    }

    /** Sends packets while there is room, and returns how many. The last stays open for more unless {@code all}. */
    int post(boolean all) {
        int count = 0;
        for (; ; count++) {
            refill();
            Buffer packet = first;
            if (packet == null
                    || (packet.next == null && !all)
                    || !path.hasRoom()
                    || path.heldPackets() >= MAX_PACKETS) {
                break;
            }
            packets--;
            first = packet.next;
            last = first == null ? null : last;
            path.send(packet);
        }
        if (path.discards()) {
            discard();
        }
        return count;
    }

    private void discard() {
        for (Buffer packet; (packet = first) != null; packet.release()) {
            first = packet.next;
        }
        last = null;
        packets = 0;
        runHead = 0;
        overflow = null;
    }

    /** Moves overflowed replies into packets. */
    private void refill() {
        while (overflow != null && !overflow.isEmpty()) {
            int bytes = PacketFormat.messageBytes(overflow.first());
            long message = pack(bytes);
            if (message == 0) {
                return;
            }
            Memory.copy(overflow.first() + PacketFormat.LENGTH_BYTES, message, bytes);
            overflow.removeFirst();
        }
    }

    private long pack(int messageBytes) {
        int bytes = PacketFormat.recordBytes(messageBytes);
        Buffer packet = last;
        if (packet == null || packet.length + bytes > format.bytes()) {
            int held = packets + path.heldPackets();
            packet = packets < MAX_PACKETS && pool.hasShareFor(held) ? pool.take() : null;
            if (packet == null) {
                return 0;
            }
            packet.length = format.headerBytes();
            if (last == null) {
                first = packet;
            } else {
                last.next = packet;
            }
            last = packet;
            packets++;
        }
        packet.length += bytes;
        return PacketFormat.startRecord(packet.address + packet.length - bytes, messageBytes);
    }
}
