package dev.jshmem.runtime.codec;

import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record: a block with its primitive components, and then the others, each in their order. A record with no
 * components has a block of one byte. {@link RecordClasses} writes a subclass for each record.
 */
abstract class RecordFormat extends Format {
    /** The formats of the components that are no primitives. {@link Formats} fills it, since one may be this format. */
    final Format[] references;

    private final int blockBytes;
    private final String kind;

    RecordFormat(RecordComponent[] components) {
        StringBuilder types = new StringBuilder("record");
        int bytes = components.length == 0 ? 1 : 0;
        int others = 0;
        for (RecordComponent component : components) {
            Primitive primitive = primitiveOf(component);
            types.append(' ').append(primitive == null ? "reference" : primitive.suffix);
            bytes += primitive == null ? 0 : primitive.bytes;
            others += primitive == null ? 1 : 0;
        }
        references = new Format[others];
        blockBytes = bytes;
        kind = types.toString();
    }

    static @Nullable Primitive primitiveOf(RecordComponent component) {
        return component.getType().isPrimitive() ? Primitive.of(component.getType()) : null;
    }

    /** Fills the block. */
    @Override
    abstract void put(Object record, byte[] bytes, int at);

    abstract void writeReferences(Object record, Encoder out);

    /** Builds a record from its block, and from {@code in} if it has references. */
    abstract Object build(byte[] bytes, int at, @Nullable Decoder in);

    @Override
    final void write(Object value, Encoder out) {
        out.enter(value);
        int at = out.claim(blockBytes);
        put(value, out.bytes(), at);
        writeReferences(value, out);
        out.exit();
    }

    @Override
    final Object read(Decoder in) {
        in.enter();
        Object record = build(in.bytes(), in.take(blockBytes), in);
        in.exit();
        return record;
    }

    @Override
    final Object get(byte[] bytes, int at) {
        return build(bytes, at, null);
    }

    @Override
    final int fixedBytes() {
        return references.length == 0 ? blockBytes : RuntimeCodec.VARIABLE;
    }

    @Override
    final String kind() {
        return kind;
    }

    @Override
    final List<Format> parts() {
        return List.of(references);
    }
}
