package dev.jshmem.runtime.codec;

import java.nio.charset.StandardCharsets;

/**
 * A string: twice its length, plus one if it is wide, and then its chars. They take one byte each, or in a wide string
 * two. UTF-8 would lose a lone surrogate.
 */
final class StringFormat extends Format {
    @Override
    void write(Object value, Encoder out) {
        String text = (String) value;
        int length = text.length();
        int allBits = 0;
        for (int i = 0; i < length; i++) {
            allBits |= text.charAt(i);
        }
        boolean wide = allBits > 0xFF;
        out.writeLength(2L * length + (wide ? 1 : 0));
        int at = out.claim(wide ? 2L * length : length);
        byte[] bytes = out.bytes();
        if (wide) {
            for (int i = 0; i < length; i++) {
                Packing.putChar(bytes, at + 2 * i, text.charAt(i));
            }
        } else {
            for (int i = 0; i < length; i++) {
                bytes[at + i] = (byte) text.charAt(i);
            }
        }
    }

    @Override
    Object read(Decoder in) {
        long header = in.readLength();
        long length = header / 2;
        if (header % 2 == 0) {
            return new String(in.bytes(), in.take(length), (int) length, StandardCharsets.ISO_8859_1);
        }
        int at = in.take(2 * length);
        char[] chars = new char[(int) length];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = Packing.getChar(in.bytes(), at + 2 * i);
        }
        return new String(chars);
    }

    @Override
    String kind() {
        return "String";
    }
}
