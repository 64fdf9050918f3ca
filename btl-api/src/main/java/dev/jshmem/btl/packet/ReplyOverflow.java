package dev.jshmem.btl.packet;

import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Replies to one peer for which no packet was free, as {@link PacketFormat} records. The peer's window bounds them. */
public final class ReplyOverflow {
    public static final int WINDOW_BYTES = 128 << 10;

    /** With twice the window, a byte is moved to the front at most once on average. */
    private final MemorySegment memory = Arena.ofAuto().allocate(2L * WINDOW_BYTES, Long.BYTES);

    private int head;
    private int tail;

    ReplyOverflow() {}

    boolean isEmpty() {
        return head == tail;
    }

    /** Returns the message's address, or 0 if the peer has overrun its window. */
    long add(int messageBytes) {
        int bytes = PacketFormat.recordBytes(messageBytes);
        if (tail - head + bytes > WINDOW_BYTES) {
            return 0;
        }
        if (tail + bytes > memory.byteSize()) {
            Memory.copy(first(), memory.address(), tail - head);
            tail -= head;
            head = 0;
        }
        tail += bytes;
        return PacketFormat.startRecord(memory.address() + tail - bytes, messageBytes);
    }

    /** The address of the oldest record. */
    long first() {
        return memory.address() + head;
    }

    void removeFirst() {
        head += PacketFormat.recordBytes(PacketFormat.messageBytes(first()));
    }
}
