package dev.jshmem.btl.nic;

import dev.jshmem.linux.Mapping;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Buffers of one size in one registration. Its user serializes the calls. */
public final class BufferPool {
    public final class Buffer {
        public final int index;
        public final long address;
        public final long localKey;

        // For whoever has taken it.
        public int length;

        @Nullable
        public Buffer next;

        private Buffer(int index, long address, long localKey) {
            this.index = index;
            this.address = address;
            this.localKey = localKey;
        }

        public void release() {
            next = free;
            free = this;
            freeCount++;
        }
    }

    /** The collector frees it with the last buffer, so a thread that still copies during the close does no harm. */
    public final MemorySegment memory;

    private final Buffer[] all;
    private @Nullable Buffer free;
    private int freeCount;

    public BufferPool(Nic device, int count, int bufferBytes) {
        memory = Arena.ofAuto().allocate((long) count * bufferBytes, Mapping.PAGE_BYTES);
        long localKey =
                device.registerBuffers(memory.address(), memory.byteSize()).localKey();
        all = new Buffer[count];
        for (int index = count - 1; index >= 0; index--) {
            all[index] = new Buffer(index, memory.address() + (long) index * bufferBytes, localKey);
            all[index].release();
        }
    }

    /**
     * Whether a peer that holds this many buffers may take one more. It gets half of what the others leave, so one that
     * does not answer cannot take them all.
     */
    public boolean hasShareFor(int held) {
        return held < freeCount;
    }

    /** The most recently released, which is the likeliest to be in the cache, or null. */
    @Nullable
    public Buffer take() {
        Buffer buffer = free;
        if (buffer != null) {
            free = buffer.next;
            buffer.next = null;
            freeCount--;
        }
        return buffer;
    }

    public Buffer get(long index) {
        return all[(int) index];
    }
}
