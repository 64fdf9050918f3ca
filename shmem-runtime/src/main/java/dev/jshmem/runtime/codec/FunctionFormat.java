package dev.jshmem.runtime.codec;

import java.util.Arrays;
import java.util.function.Function;

/** The program's own format: a length, and then the bytes that its function gave. */
final class FunctionFormat<V> extends Format {
    private final Function<V, byte[]> encode;
    private final Function<byte[], V> decode;

    FunctionFormat(Function<V, byte[]> encode, Function<byte[], V> decode) {
        this.encode = encode;
        this.decode = decode;
    }

    @Override
    @SuppressWarnings("unchecked")
    void write(Object value, Encoder out) {
        byte[] bytes = encode.apply((V) value);
        if (bytes == null) {
            throw new NullPointerException(out.message("the codec's encode returned null. Return an array."));
        }
        out.writeLength(bytes.length);
        int at = out.claim(bytes.length);
        System.arraycopy(bytes, 0, out.bytes(), at, bytes.length);
    }

    @Override
    Object read(Decoder in) {
        long length = in.readLength();
        int at = in.take(length);
        V value = decode.apply(Arrays.copyOfRange(in.bytes(), at, at + (int) length));
        if (value == null) {
            throw new NullPointerException(in.message("the codec's decode returned null. Return a value."));
        }
        return value;
    }

    @Override
    String kind() {
        return "functions";
    }
}
