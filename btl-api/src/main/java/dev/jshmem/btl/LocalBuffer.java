package dev.jshmem.btl;

import dev.jshmem.linux.Memory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * This PE's side of a transfer, in a form that any thread may read or write. Positions count in bytes from the offset
 * that was {@linkplain #set set}. The objects are reused, and one thread uses one at a time.
 *
 * <p>The memory is the program's, so it can fail: another thread may close its arena, or its file may be cut short. The
 * thread that finds this out may be serving other transfers too, so the failure is kept here and not thrown.
 */
public final class LocalBuffer {
    private Object given = Memory.ALL;
    private long givenOffset;

    /** What is accessed: the given buffer, or {@link Memory#ALL} in place of a confined segment. */
    private Object memory = Memory.ALL;

    private long start;
    private @Nullable MemorySegment segment;
    private boolean fileBacked;
    private boolean held;
    private @Nullable Throwable failure;

    public LocalBuffer() {}

    /**
     * Points this at a buffer as {@link Buffers} describes. The owner of a confined segment must call it, and then stay
     * in the library until the transfer has ended, so that it cannot close the segment.
     */
    @SuppressWarnings("ReferenceEquality")
    public void set(Object buffer, long offset) {
        given = buffer;
        givenOffset = offset;
        memory = buffer;
        start = offset;
        segment = null;
        fileBacked = false;
        held = false;
        failure = null;
        if (buffer != Memory.ALL && buffer instanceof MemorySegment candidate && candidate.isNative()) {
            fileBacked = candidate.isMapped();
            if (Buffers.isConfined(candidate)
                    && candidate.isAccessibleBy(Thread.currentThread())
                    && candidate.scope().isAlive()) {
                memory = Memory.ALL;
                start += candidate.address();
            }
        }
    }

    /** Lets go of the buffer, so that it can be collected. */
    public void clear() {
        set(Memory.ALL, 0);
    }

    /** Says that a {@link SegmentHold} keeps the segment open until the transfer has ended. */
    public void markHeld() {
        held = true;
    }

    /** The buffer as it was set. Only a confined segment's owner may access memory through it. */
    public Object given() {
        return given;
    }

    public long givenOffset() {
        return givenOffset;
    }

    /** Whether it is native memory, which the collector never moves. */
    public boolean isNative() {
        return Buffers.isNative(memory);
    }

    /** Whether it is a mapped file. The kernel may replace such pages, so a device must not keep them pinned. */
    public boolean isFileBacked() {
        return fileBacked;
    }

    /** Whether it is native memory that cannot be freed before the transfer has ended, so a device may access it. */
    @SuppressWarnings("ReferenceEquality") // only that one object stands for memory whose lifetime is certain
    public boolean isSafeFromClose() {
        return held || memory == Memory.ALL;
    }

    /** A segment for a system call that holds it open. For a Java array, the first call allocates. */
    public MemorySegment segment() {
        if (segment == null) {
            segment = Buffers.asSegment(memory);
        }
        return segment;
    }

    /** Where a position lies in {@link #segment()}. */
    public long segmentOffset(long position) {
        return start + position;
    }

    /** The address of a position in native memory. */
    public long address(long position) {
        return segment().address() + start + position;
    }

    /** Copies to native memory. Returns false if the buffer has failed, now or earlier. */
    public boolean read(long position, long toAddress, long bytes) {
        try {
            if (failure == null && fileBacked) {
                Memory.copyFileBacked(segment(), start + position, Memory.ALL, toAddress, bytes);
            } else if (failure == null) {
                Buffers.read(memory, start + position, toAddress, bytes);
            }
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            failure = e;
        }
        return failure == null;
    }

    /** Copies from native memory. Returns false if the buffer has failed, now or earlier. */
    public boolean write(long fromAddress, long position, long bytes) {
        try {
            if (failure == null && fileBacked) {
                Memory.copyFileBacked(Memory.ALL, fromAddress, segment(), start + position, bytes);
            } else if (failure == null) {
                Buffers.write(fromAddress, memory, start + position, bytes);
            }
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            failure = e;
        }
        return failure == null;
    }

    /** Keeps what a system call on {@link #segment()} threw. */
    public void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
    }

    /** Keeps a system call's {@code EFAULT}, as the error that the JDK's own copy gives for such memory. */
    public void failWithFault() {
        failure = failure == null ? new InternalError("the kernel could not access the memory (EFAULT)") : failure;
    }

    /** Why the buffer could not be used to the end, or null. */
    public @Nullable Throwable failure() {
        return failure;
    }
}
