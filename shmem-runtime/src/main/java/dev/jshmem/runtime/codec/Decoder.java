package dev.jshmem.runtime.codec;

import dev.jshmem.ShmemException;
import dev.jshmem.runtime.base.Mistakes;
import org.jspecify.annotations.Nullable;

/**
 * Reads values from a range of an array. It trusts no length: an element must have a byte of the range to itself before
 * memory is allocated for it, so nested lengths cannot all count on the same bytes.
 */
public final class Decoder {
    private static final byte[] EMPTY = {};

    /** A length has at most 32 bits, at seven a byte. */
    private static final int MAX_LENGTH_SHIFT = 28;

    private final Mistakes mistakes;
    private final String operation;
    private byte[] bytes = EMPTY;
    private int position;
    private int depth;

    // The end of the range, less a byte for each element that a length has announced and that has not begun.
    private int limit;

    /** Its exceptions name the PE of {@code mistakes}, and the operation. */
    public Decoder(Mistakes mistakes, String operation) {
        this.mistakes = mistakes;
        this.operation = operation;
    }

    /** Starts on the bytes from {@code from} up to {@code to}. After an exception, only this call may follow. */
    public Decoder reset(byte[] source, int from, int to) {
        bytes = source;
        position = from;
        limit = to;
        depth = 0;
        return this;
    }

    /** Lets the collector have the array. */
    public void clear() {
        reset(EMPTY, 0, 0);
    }

    public int remaining() {
        return limit - position;
    }

    byte[] bytes() {
        return bytes;
    }

    /** Passes over {@code count} bytes, and returns their place in {@link #bytes()}. */
    int take(long count) {
        int at = position;
        if (count > limit - at) {
            throw malformed("it ends too early");
        }
        position = at + (int) count;
        return at;
    }

    byte readByte() {
        return bytes[take(1)];
    }

    long readLength() {
        long length = 0;
        for (int shift = 0; shift <= MAX_LENGTH_SHIFT; shift += 7) {
            byte next = readByte();
            length |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return length;
            }
        }
        throw malformed("a length has no end");
    }

    /** Reads a count of entries of {@code width} elements. Each element must then be read by {@link #readElement}. */
    int readCount(int width) {
        long count = readLength();
        if (count * width > remaining()) {
            throw malformed("it is too short for " + count + " elements");
        }
        limit -= (int) count * width;
        return (int) count;
    }

    @Nullable
    Object readElement(Format format) {
        limit++;
        return format.readNullable(this);
    }

    /** Reads an outermost value. */
    Object readWhole(Format format) {
        try {
            return format.read(this);
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException(
                    message("a value nests too deep for this thread's stack. Give the thread a larger one."), e);
        }
    }

    /** Starts on the contents of a record, array, list or map. */
    void enter() {
        if (++depth > RuntimeCodec.MAX_DEPTH) {
            throw malformed("it nests more than " + RuntimeCodec.MAX_DEPTH + " deep");
        }
    }

    void exit() {
        depth--;
    }

    ShmemException malformed(String fault) {
        return new ShmemException(
                message("a message does not fit the codec: " + fault + ". Use the same codec on every member."));
    }

    String message(String problem) {
        return mistakes.message(operation, problem);
    }
}
