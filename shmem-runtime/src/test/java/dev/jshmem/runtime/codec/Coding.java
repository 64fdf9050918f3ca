package dev.jshmem.runtime.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.runtime.base.Mistakes;
import java.util.Arrays;

/** Runs a codec as PE 3 would in a {@code route}. */
final class Coding {
    private Coding() {}

    static Encoder encoder() {
        return new Encoder(new Mistakes(3), "route");
    }

    static Decoder decoder(byte[] bytes) {
        return new Decoder(new Mistakes(3), "route").reset(bytes, 0, bytes.length);
    }

    static <V> byte[] encode(RuntimeCodec<V> codec, V value) {
        Encoder out = encoder();
        codec.encode(value, out);
        return Arrays.copyOf(out.bytes(), out.size());
    }

    static <V> V copy(RuntimeCodec<V> codec, V value) {
        Decoder in = decoder(encode(codec, value));
        V copy = codec.decode(in);
        assertEquals(0, in.remaining());
        return copy;
    }

    static <V> V copy(Class<V> type, V value) {
        return copy(RuntimeCodec.of(type), value);
    }
}
