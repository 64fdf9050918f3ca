package dev.jshmem.runtime.collective;

import dev.jshmem.btl.Buffers;
import org.jspecify.annotations.Nullable;

/** Bytes on the Java heap that go from one member to another, which does not know their number beforehand. */
public final class Parcel {
    private static final byte[] EMPTY = {};

    private byte[] bytes;
    private int size;

    // A member with no room for a parcel must still take it, or the sender would wait for ever. It throws afterwards.
    private @Nullable OutOfMemoryError shortage;

    public Parcel() {
        this(EMPTY, 0);
    }

    public Parcel(byte[] bytes, int size) {
        this.bytes = bytes;
        this.size = size;
    }

    /**
     * The array whose first {@link #size()} bytes are the parcel.
     *
     * @throws OutOfMemoryError if there was no room to receive it
     */
    public byte[] bytes() {
        if (shortage != null) {
            throw shortage;
        }
        return bytes;
    }

    /** Whether {@link #expect} found no room. */
    public boolean isLost() {
        return shortage != null;
    }

    public int size() {
        return size;
    }

    /** The memory that it holds on to. */
    public int capacity() {
        return bytes.length;
    }

    /** Gets ready to receive, in the present array if that is large enough. */
    public void expect(int newSize) {
        size = newSize;
        shortage = null;
        if (bytes.length < newSize) {
            bytes = EMPTY;
            try {
                bytes = new byte[newSize];
            } catch (OutOfMemoryError e) {
                shortage = e;
            }
        }
    }

    void fill(long fromAddress, int at, int count) {
        if (shortage == null) {
            Buffers.write(fromAddress, bytes, at, count);
        }
    }
}
