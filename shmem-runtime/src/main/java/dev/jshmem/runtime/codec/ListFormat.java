package dev.jshmem.runtime.codec;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list: its size, and then its elements. */
final class ListFormat extends Format {
    private final Format element;

    ListFormat(Format element) {
        this.element = element;
    }

    @Override
    void write(Object value, Encoder out) {
        List<?> list = (List<?>) value;
        out.enter(list);
        int size = list.size();
        out.writeLength(size, 1);
        int written = 0;
        for (Object each : list) {
            element.writeNullable(each, out);
            written++;
        }
        out.checkUnchanged("list", size, written);
        out.exit();
    }

    @Override
    Object read(Decoder in) {
        in.enter();
        int size = in.readCount(1);
        List<@Nullable Object> list = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            list.add(in.readElement(element));
        }
        in.exit();
        return list;
    }

    @Override
    String kind() {
        return "List";
    }

    @Override
    List<Format> parts() {
        return List.of(element);
    }
}
