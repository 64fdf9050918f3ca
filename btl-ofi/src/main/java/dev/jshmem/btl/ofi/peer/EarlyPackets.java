package dev.jshmem.btl.ofi.peer;

import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Keeps copies of packets that have passed an earlier one. In their receive buffers they could leave none for that one.
 * The peers' windows bound the copies, and they are reused. For the thread that polls.
 */
final class EarlyPackets {
    static final class Copy {
        final MemorySegment memory;
        int bytes;

        @Nullable
        Copy next;

        private Copy(int capacity) {
            memory = Arena.ofAuto().allocate(capacity, Long.BYTES);
        }

        int number() {
            return PacketHeader.number(memory.address());
        }
    }

    private final int packetBytes;
    private @Nullable Copy free;

    EarlyPackets(int packetBytes) {
        this.packetBytes = packetBytes;
    }

    void keep(OfiPeer peer, long packet, int bytes) {
        Copy copy = free == null ? new Copy(packetBytes) : free;
        free = copy.next;
        Memory.copy(packet, copy.memory.address(), bytes);
        copy.bytes = bytes;
        Copy before = null;
        Copy after = peer.early;
        for (; after != null && after.number() - copy.number() < 0; after = after.next) {
            before = after;
        }
        copy.next = after;
        if (before == null) {
            peer.early = copy;
        } else {
            before.next = copy;
        }
    }

    /** Takes the peer's first copy off its list. The memory stays as it is until the next {@link #keep}. */
    void removeFirst(OfiPeer peer, Copy first) {
        peer.early = first.next;
        first.next = free;
        free = first;
    }
}
