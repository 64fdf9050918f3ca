package dev.jshmem.tools.profile.data;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Packs a profile for a {@link ProfileReader}. A text is written once, and by its number from then on. */
public final class ProfileWriter {
    private final Map<String, Integer> texts = new HashMap<>();
    private ByteBuffer bytes = ByteBuffer.allocate(4096);

    public ProfileWriter number(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public ProfileWriter text(String text) {
        Integer known = texts.putIfAbsent(text, texts.size());
        if (known != null) {
            return number(known);
        }
        number(texts.size() - 1).number(text.length());
        for (int i = 0; i < text.length(); i++) {
            room(Character.BYTES).putChar(text.charAt(i));
        }
        return this;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    void numbers(long[] values) {
        number(values.length);
        room(values.length * Long.BYTES).asLongBuffer().put(values);
        bytes.position(bytes.position() + values.length * Long.BYTES);
    }

    void tally(Tally tally) {
        number(tally.count).number(tally.sum).number(tally.most);
    }

    void tallies(Map<String, Tally> tallies) {
        number(tallies.size());
        for (Map.Entry<String, Tally> entry : tallies.entrySet()) {
            text(entry.getKey()).tally(entry.getValue());
        }
    }

    private ByteBuffer room(int more) {
        if (bytes.remaining() < more) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity() + more).put(bytes.flip());
        }
        return bytes;
    }
}
