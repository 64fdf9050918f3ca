package dev.jshmem.runtime.codec;

import dev.jshmem.runtime.base.Mistakes;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import org.jspecify.annotations.Nullable;

/** A buffer that grows as values are appended to it, and holds them to the limits. It may be cleared and used again. */
public final class Encoder {
    private static final byte[] EMPTY = {};
    private static final int MIN_CAPACITY = 64;

    /** Shallower values, which are nearly all, pay nothing for the search for a cycle. */
    private static final int FIRST_WATCHED_DEPTH = 8;

    private final Mistakes mistakes;
    private final String operation;
    private byte[] bytes;
    private int size;
    private int depth;

    // Element k is the container at depth 2^k on the way to the present one. A cycle soon meets one of them again.
    private @Nullable Object @Nullable [] ancestors;

    /** Its exceptions name the PE of {@code mistakes}, and the operation. */
    public Encoder(Mistakes mistakes, String operation) {
        this(mistakes, operation, EMPTY);
    }

    /** The same, which writes over {@code spare} until that is too small. */
    public Encoder(Mistakes mistakes, String operation, byte[] spare) {
        bytes = spare;
        this.mistakes = mistakes;
        this.operation = operation;
    }

    /** The buffer, whose first {@link #size()} bytes count. The next write may replace it. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** Empties the buffer, and keeps its memory. */
    public void clear() {
        size = 0;
    }

    /** Returns the buffer, with room for {@code count} bytes after {@link #size()}. */
    public byte[] room(long count) {
        return count <= bytes.length - size ? bytes : grow(count);
    }

    /** Counts bytes that have been written into the {@link #room}. */
    public void skip(int count) {
        size += count;
    }

    /** Appends {@code count} bytes for the caller to fill, and returns their place in {@link #bytes()}. */
    int claim(long count) {
        room(count);
        int at = size;
        size = at + (int) count;
        return at;
    }

    void writeByte(int value) {
        int at = claim(1);
        bytes[at] = (byte) value;
    }

    void writeLength(long length) {
        long rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            writeByte((int) rest | 0x80);
        }
        writeByte((int) rest);
    }

    /** Writes the length of a sequence, and refuses at once one whose elements cannot fit. */
    void writeLength(int length, int leastElementBytes) {
        writeLength(length);
        room((long) length * leastElementBytes);
    }

    /** Writes an outermost value, or nothing. */
    void writeWhole(Format format, Object value) {
        int start = size;
        int end = start;
        try {
            format.write(value, this);
            end = size;
        } catch (StackOverflowError e) {
            throw outOfStack(e);
        } finally {
            size = end;
            depth = 0;
            ancestors = null;
        }
    }

    /** Starts on the contents of a record, array, list or map. */
    void enter(Object container) {
        if (++depth >= FIRST_WATCHED_DEPTH) {
            watch(container);
        }
    }

    void exit() {
        depth--;
    }

    /** A concurrent collection does not notice a change itself, and the receiver would misread what follows. */
    void checkUnchanged(String collection, int announced, int written) {
        if (written != announced) {
            throw new ConcurrentModificationException(message("a " + collection + " of size " + announced + " gave "
                    + written + " elements. Do not change a value while it is being sent."));
        }
    }

    public NullPointerException nullValue() {
        return new NullPointerException(
                message("a value is null. Only components and elements may be, so wrap it in a record or a list."));
    }

    String message(String problem) {
        return mistakes.message(operation, problem);
    }

    @SuppressWarnings("ReferenceEquality")
    private void watch(Object container) {
        if (depth > RuntimeCodec.MAX_DEPTH) {
            throw mistakes.argument(
                    operation,
                    "a value nests more than " + RuntimeCodec.MAX_DEPTH + " deep, which is the limit, or contains"
                            + " itself. Send a long chain as a list, and refer to shared parts by an index.");
        }
        if (ancestors == null) {
            ancestors = new Object[Integer.SIZE];
        }
        int level = Integer.numberOfTrailingZeros(Integer.highestOneBit(depth));
        if (depth == 1 << level) {
            ancestors[level] = container;
        } else if (ancestors[level] == container) {
            throw mistakes.argument(
                    operation,
                    "a value contains itself, through a " + container.getClass().getTypeName()
                            + ". Break the cycle, for example by referring to that part by an index.");
        }
    }

    private byte[] grow(long count) {
        long needed = size + count;
        if (needed > RuntimeCodec.MAX_BYTES) {
            throw mistakes.argument(
                    operation,
                    "a message takes at least " + needed + " bytes, and the limit is " + RuntimeCodec.MAX_BYTES
                            + ". Send the data in several calls.");
        }
        // The slack keeps a few bytes after one large array from doubling the buffer.
        long least = needed + MIN_CAPACITY;
        long gentle = Math.max(least, bytes.length + bytes.length / 8L);
        long doubled = Math.max(least, 2L * bytes.length);
        try {
            bytes = copy(doubled);
        } catch (OutOfMemoryError e) {
            // Small steps copy far more in all, so they are only for a heap that is short.
            if (gentle == doubled) {
                throw e;
            }
            bytes = copy(gentle);
        }
        return bytes;
    }

    private byte[] copy(long capacity) {
        return Arrays.copyOf(bytes, (int) Math.min(capacity, RuntimeCodec.MAX_BYTES));
    }

    private IllegalArgumentException outOfStack(StackOverflowError cause) {
        return new IllegalArgumentException(
                message("a value nests too deep for this thread's stack, or contains itself. Flatten it, or give the"
                        + " thread a larger stack."),
                cause);
    }
}
