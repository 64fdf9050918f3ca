package dev.jshmem.runtime.codec;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map: its size, and then each key and its value, in the map's order. */
final class MapFormat extends Format {
    private final Format keys;
    private final Format values;

    MapFormat(Format keys, Format values) {
        this.keys = keys;
        this.values = values;
    }

    @Override
    void write(Object value, Encoder out) {
        Map<?, ?> map = (Map<?, ?>) value;
        out.enter(map);
        int size = map.size();
        out.writeLength(size, 2);
        int written = 0;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            keys.writeNullable(entry.getKey(), out);
            values.writeNullable(entry.getValue(), out);
            written++;
        }
        out.checkUnchanged("map", size, written);
        out.exit();
    }

    @Override
    Object read(Decoder in) {
        in.enter();
        int size = in.readCount(2);
        Map<@Nullable Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(size);
        for (int i = 0; i < size; i++) {
            map.put(in.readElement(keys), in.readElement(values));
        }
        in.exit();
        return map;
    }

    @Override
    String kind() {
        return "Map";
    }

    @Override
    List<Format> parts() {
        return List.of(keys, values);
    }
}
