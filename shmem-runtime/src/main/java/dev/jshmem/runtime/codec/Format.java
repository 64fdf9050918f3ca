package dev.jshmem.runtime.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the values of one type are laid out. The formats of a recursive type form a cycle. */
abstract class Format {
    abstract void write(Object value, Encoder out);

    abstract Object read(Decoder in);

    /** What this format adds to a shape, apart from its {@link #parts()}. It holds no name from the program. */
    abstract String kind();

    /** The formats that this one contains, in order. */
    List<Format> parts() {
        return List.of();
    }

    /** The size of every value, if the format has {@link #put} and {@link #get}. */
    int fixedBytes() {
        return RuntimeCodec.VARIABLE;
    }

    void put(Object value, byte[] bytes, int at) {
        throw new IllegalStateException(kind() + " has no fixed size");
    }

    Object get(byte[] bytes, int at) {
        throw new IllegalStateException(kind() + " has no fixed size");
    }

    final void writeNullable(@Nullable Object value, Encoder out) {
        out.writeByte(value == null ? 0 : 1);
        if (value != null) {
            write(value, out);
        }
    }

    final @Nullable Object readNullable(Decoder in) {
        return in.readByte() == 0 ? null : read(in);
    }
}
