package dev.jshmem.runtime.codec;

/** A boxed primitive. */
final class BoxFormat extends Format {
    private final Primitive primitive;

    BoxFormat(Primitive primitive) {
        this.primitive = primitive;
    }

    @Override
    void write(Object value, Encoder out) {
        int at = out.claim(primitive.bytes);
        put(value, out.bytes(), at);
    }

    @Override
    Object read(Decoder in) {
        return get(in.bytes(), in.take(primitive.bytes));
    }

    @Override
    String kind() {
        return primitive.suffix;
    }

    @Override
    int fixedBytes() {
        return primitive.bytes;
    }

    @Override
    void put(Object value, byte[] bytes, int at) {
        switch (primitive) {
            case BOOLEAN -> Packing.putBoolean(bytes, at, (Boolean) value);
            case BYTE -> Packing.putByte(bytes, at, (Byte) value);
            case SHORT -> Packing.putShort(bytes, at, (Short) value);
            case CHAR -> Packing.putChar(bytes, at, (Character) value);
            case INT -> Packing.putInt(bytes, at, (Integer) value);
            case LONG -> Packing.putLong(bytes, at, (Long) value);
            case FLOAT -> Packing.putFloat(bytes, at, (Float) value);
            case DOUBLE -> Packing.putDouble(bytes, at, (Double) value);
        }
    }

    @Override
    Object get(byte[] bytes, int at) {
        return switch (primitive) {
            case BOOLEAN -> Packing.getBoolean(bytes, at);
            case BYTE -> Packing.getByte(bytes, at);
            case SHORT -> Packing.getShort(bytes, at);
            case CHAR -> Packing.getChar(bytes, at);
            case INT -> Packing.getInt(bytes, at);
            case LONG -> Packing.getLong(bytes, at);
            case FLOAT -> Packing.getFloat(bytes, at);
            case DOUBLE -> Packing.getDouble(bytes, at);
        };
    }
}
