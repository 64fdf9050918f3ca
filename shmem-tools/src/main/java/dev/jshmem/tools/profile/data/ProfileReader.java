package dev.jshmem.tools.profile.data;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Unpacks what a {@link ProfileWriter} has packed. Damaged input makes it throw an unchecked exception. */
public final class ProfileReader {
    private final List<String> texts = new ArrayList<>();
    private final ByteBuffer bytes;

    public ProfileReader(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    public long number() {
        return bytes.getLong();
    }

    public int smallNumber() {
        return Math.toIntExact(number());
    }

    public String text() {
        int index = smallNumber();
        if (index == texts.size()) {
            char[] chars = new char[length()];
            for (int i = 0; i < chars.length; i++) {
                chars[i] = bytes.getChar();
            }
            texts.add(new String(chars));
        }
        return texts.get(index);
    }

    /** The length of a list, which a damaged file must not make fill the heap. */
    int length() {
        long length = number();
        if (length < 0 || length > bytes.remaining()) {
            throw new IllegalArgumentException("a list of " + length + " does not fit in the rest");
        }
        return (int) length;
    }

    long[] numbers() {
        long[] values = new long[length()];
        bytes.asLongBuffer().get(values);
        bytes.position(bytes.position() + values.length * Long.BYTES);
        return values;
    }

    Tally tally() {
        Tally tally = new Tally();
        tally.add(number(), number(), number());
        return tally;
    }

    Map<String, Tally> tallies() {
        Map<String, Tally> tallies = new TreeMap<>();
        for (int left = length(); left > 0; left--) {
            tallies.put(text(), tally());
        }
        return tallies;
    }
}
