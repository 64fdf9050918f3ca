package dev.jshmem.runtime.codec;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;

/** An array of primitives: its length, and then its elements. */
final class PrimitiveArrayFormat extends Format {
    private final Primitive element;

    PrimitiveArrayFormat(Primitive element) {
        this.element = element;
    }

    @Override
    void write(Object value, Encoder out) {
        int length = Array.getLength(value);
        out.writeLength(length);
        int at = out.claim((long) length * element.bytes);
        byte[] bytes = out.bytes();
        if (element == Primitive.BOOLEAN) {
            boolean[] flags = (boolean[]) value;
            for (int i = 0; i < length; i++) {
                Packing.putBoolean(bytes, at + i, flags[i]);
            }
        } else {
            MemorySegment.copy(value, 0, MemorySegment.ofArray(bytes), element.layout, at, length);
        }
    }

    @Override
    Object read(Decoder in) {
        long length = in.readLength();
        int at = in.take(length * element.bytes);
        Object array = Array.newInstance(element.type, (int) length);
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < flags.length; i++) {
                flags[i] = Packing.getBoolean(in.bytes(), at + i);
            }
        } else {
            MemorySegment.copy(MemorySegment.ofArray(in.bytes()), element.layout, at, array, 0, (int) length);
        }
        return array;
    }

    @Override
    String kind() {
        return element.type.getName() + "[]";
    }
}
