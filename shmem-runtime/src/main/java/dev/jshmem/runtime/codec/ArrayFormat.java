package dev.jshmem.runtime.codec;

import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array of references: its length, and then its elements. */
final class ArrayFormat extends Format {
    private final Class<?> elementType;
    private final Format element;

    ArrayFormat(Class<?> elementType, Format element) {
        this.elementType = elementType;
        this.element = element;
    }

    @Override
    void write(Object value, Encoder out) {
        Object[] array = (Object[]) value;
        out.enter(array);
        out.writeLength(array.length, 1);
        for (Object each : array) {
            element.writeNullable(each, out);
        }
        out.exit();
    }

    @Override
    Object read(Decoder in) {
        in.enter();
        @Nullable Object[] array = (Object[]) Array.newInstance(elementType, in.readCount(1));
        for (int i = 0; i < array.length; i++) {
            array[i] = in.readElement(element);
        }
        in.exit();
        return array;
    }

    @Override
    String kind() {
        return "array";
    }

    @Override
    List<Format> parts() {
        return List.of(element);
    }
}
