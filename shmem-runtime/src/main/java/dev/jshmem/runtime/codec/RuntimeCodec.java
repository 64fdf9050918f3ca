package dev.jshmem.runtime.codec;

import dev.jshmem.Codec;
import dev.jshmem.runtime.base.Mistakes;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A codec, as the runtime uses it. What a program's function, accessor or constructor throws comes out of
 * {@code encode} and {@code decode} unchanged.
 */
public final class RuntimeCodec<V> implements Codec<V> {
    /** The most that an {@link Encoder} holds. It is a little less than the longest Java array. */
    public static final int MAX_BYTES = 2_000_000_000;

    /** How deep records, arrays, lists and maps may nest. */
    public static final int MAX_DEPTH = 1000;

    /** The {@link #fixedBytes()} of a codec whose values differ in size. */
    public static final int VARIABLE = 0;

    private static final int BATCH = 128;

    private static final ClassValue<RuntimeCodec<?>> OF_CLASS = new ClassValue<>() {
        @Override
        protected RuntimeCodec<?> computeValue(Class<?> type) {
            return new RuntimeCodec<>(Formats.of(type), "Codec.of(" + type.getSimpleName() + ".class)");
        }
    };

    private final Format format;
    private final String name;
    private final long shape;
    private final int fixedBytes;

    // Threads may race to set it: any of their codecs will do, and its fields are final.
    private @Nullable RuntimeCodec<List<V>> list;

    private RuntimeCodec(Format format, String name) {
        this.format = format;
        this.name = name;
        shape = Shapes.of(format);
        fixedBytes = format.fixedBytes();
    }

    @SuppressWarnings("unchecked")
    public static <V> RuntimeCodec<V> of(Class<V> type) {
        return (RuntimeCodec<V>) OF_CLASS.get(Objects.requireNonNull(type, "type"));
    }

    public static <V> RuntimeCodec<V> of(Function<V, byte[]> encode, Function<byte[], V> decode) {
        return new RuntimeCodec<>(
                new FunctionFormat<>(
                        Objects.requireNonNull(encode, "encode"), Objects.requireNonNull(decode, "decode")),
                "Codec.of(encode, decode)");
    }

    /** Checks a call's argument. */
    public static <V> RuntimeCodec<V> cast(@Nullable Codec<V> codec, Mistakes mistakes, String operation) {
        if (codec instanceof RuntimeCodec<V> ours) {
            return ours;
        }
        if (codec == null) {
            throw new NullPointerException(mistakes.message(operation, "the codec is null."));
        }
        throw mistakes.argument(
                operation, "the codec is a " + codec.getClass().getName() + ". Pass one that Codec.of made.");
    }

    @Override
    public RuntimeCodec<List<V>> list() {
        RuntimeCodec<List<V>> known = list;
        if (known == null) {
            known = new RuntimeCodec<>(new ListFormat(format), name + ".list()");
            list = known;
        }
        return known;
    }

    /** A hash of the types and their order, which is the same in every process. */
    public long shape() {
        return shape;
    }

    /** The size of every value, or {@link #VARIABLE}. */
    public int fixedBytes() {
        return fixedBytes;
    }

    /**
     * Appends a value, as at least one byte. If this throws, {@code out} keeps its former size.
     *
     * @throws NullPointerException if the value is null
     * @throws IllegalArgumentException if the value is past a limit
     */
    public void encode(@Nullable V value, Encoder out) {
        if (value == null) {
            throw out.nullValue();
        }
        if (fixedBytes == VARIABLE) {
            out.writeWhole(format, value);
        } else {
            format.put(value, out.room(fixedBytes), out.size());
            out.skip(fixedBytes);
        }
    }

    /**
     * Takes the next value.
     *
     * @throws dev.jshmem.ShmemException if the bytes are not a value of this shape
     */
    @SuppressWarnings("unchecked")
    public V decode(Decoder in) {
        return (V) (fixedBytes == VARIABLE ? in.readWhole(format) : format.read(in));
    }

    /** Adds all the values that remain to a list. */
    @SuppressWarnings("unchecked")
    public void decodeAll(Decoder in, List<V> values) {
        // In batches, since each add would wait for the size that the one before has stored.
        Object[] batch = {};
        while (fixedBytes != VARIABLE && in.remaining() >= fixedBytes) {
            int count = Math.min(BATCH, in.remaining() / fixedBytes);
            batch = batch.length == count ? batch : new Object[count];
            fill(batch, in.bytes(), in.take((long) count * fixedBytes));
            values.addAll((List<V>) Arrays.asList(batch));
        }
        while (in.remaining() > 0) {
            values.add(decode(in));
        }
    }

    /** For a codec with {@link #fixedBytes()}: writes what {@link #encode} would, at a place that has room. */
    public void encodeAt(V value, byte[] bytes, int at) {
        format.put(value, bytes, at);
    }

    /**
     * For a codec with {@link #fixedBytes()}: appends each value {@code i} of a range to the buffer numbered
     * {@code chosen[i]}, whose size is in {@code sizes}. Returns the first index that found no room, or {@code to}.
     */
    public int encodeEach(Object[] values, int[] chosen, int from, int to, byte[][] buffers, int[] sizes) {
        Format each = format;
        int step = fixedBytes;
        for (int i = from; i < to; i++) {
            byte[] buffer = buffers[chosen[i]];
            int at = sizes[chosen[i]];
            if (at > buffer.length - step) {
                return i;
            }
            sizes[chosen[i]] = at + step;
            each.put(values[i], buffer, at);
        }
        return to;
    }

    /** For a codec with {@link #fixedBytes()}: reads what {@link #encodeAt} wrote. */
    @SuppressWarnings("unchecked")
    public V decodeAt(byte[] bytes, int at) {
        return (V) format.get(bytes, at);
    }

    @Override
    public String toString() {
        return name;
    }

    private void fill(Object[] batch, byte[] bytes, int start) {
        Format each = format;
        int step = fixedBytes;
        for (int i = 0; i < batch.length; i++) {
            batch[i] = each.get(bytes, start + i * step);
        }
    }
}
