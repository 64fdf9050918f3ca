package dev.jshmem.runtime.codec;

import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Java's eight primitive types. */
@SuppressWarnings("ImmutableEnumChecker")
enum Primitive {
    BOOLEAN("Boolean", Boolean.class, ValueLayout.JAVA_BOOLEAN),
    BYTE("Byte", Byte.class, ValueLayout.JAVA_BYTE),
    SHORT("Short", Short.class, ValueLayout.JAVA_SHORT_UNALIGNED),
    CHAR("Char", Character.class, ValueLayout.JAVA_CHAR_UNALIGNED),
    INT("Int", Integer.class, ValueLayout.JAVA_INT_UNALIGNED),
    LONG("Long", Long.class, ValueLayout.JAVA_LONG_UNALIGNED),
    FLOAT("Float", Float.class, ValueLayout.JAVA_FLOAT_UNALIGNED),
    DOUBLE("Double", Double.class, ValueLayout.JAVA_DOUBLE_UNALIGNED);

    /** How the names of its methods in {@link Packing} end. */
    final String suffix;

    final Class<?> type;
    final Class<?> box;
    final ValueLayout layout;
    final int bytes;

    Primitive(String suffix, Class<?> box, ValueLayout layout) {
        this.suffix = suffix;
        this.box = box;
        this.layout = layout.withOrder(ByteOrder.LITTLE_ENDIAN);
        type = layout.carrier();
        bytes = (int) layout.byteSize();
    }

    /** The one that is this class, or that this class boxes. */
    static @Nullable Primitive of(Class<?> type) {
        for (Primitive primitive : values()) {
            if (primitive.type == type || primitive.box == type) {
                return primitive;
            }
        }
        return null;
    }
}
