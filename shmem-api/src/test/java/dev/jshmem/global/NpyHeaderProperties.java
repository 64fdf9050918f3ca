package dev.jshmem.global;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

/** The header's parser on what NumPy no longer writes, and on what nothing does. */
class NpyHeaderProperties {
    private static final long FILE_BYTES = 1 << 20;
    private static final String VALID = shaped("(2, 3)");
    private static final List<String> PIECES = List.of(
            "{",
            "}",
            "(",
            ")",
            "[",
            ",",
            ":",
            "'",
            "\"",
            "\\",
            "L",
            "-",
            "0",
            "99999999999",
            "True",
            "'shape'",
            "'descr'",
            "'>f8'",
            " ",
            "\n",
            "\u001b",
            "\u00ff",
            "(".repeat(3000),
            "1,".repeat(1500),
            "");

    @Property(tries = 100)
    void whatIsWrittenIsRead(@ForAll @LongRange(max = Long.MAX_VALUE - 128) long length) throws IOException {
        byte[] header = NpyHeader.encode(JAVA_BYTE, length).array();
        assertEquals(new NpyHeader(128, length, LITTLE_ENDIAN), NpyHeader.decode(header, 128 + length, JAVA_BYTE));
        assertThrows(IOException.class, () -> NpyHeader.decode(header, 127 + length, JAVA_BYTE));
    }

    @Example
    void otherWritersAreUnderstood() throws IOException {
        assertEquals(6, decode(shaped("(2L, 3L)")).length());
        assertEquals(1, decode(shaped("()")).length());
        assertEquals(
                0,
                decode(shaped("(4611686018427387904, 4611686018427387904, 0,)")).length());
        String text = " {\"shape\":(5 ,) ,\n\t\"fortran_order\" : False,\"descr\":\">f8\"}";
        assertEquals(new NpyHeader(10 + text.length(), 5, BIG_ENDIAN), decode(text));
    }

    @Example
    void eachFaultIsNamed() {
        assertRefused("should be ','", file(1, shaped("(3)")));
        assertRefused("a dimension of 0 or more", file(1, shaped("(-1,)")));
        assertRefused("2^63 or more", file(1, shaped("(9223372036854775808,)")));
        assertRefused("more elements than a file", file(1, shaped("(4294967296, 4294967296)")));
        assertRefused("more elements than a file", file(1, shaped("(2305843009213693952,)")));
        assertRefused("too short", file(1, shaped("(1000000000000,)")));
        assertRefused("'shape' is unknown or repeated", file(1, shaped("(1,), 'shape': (2,)")));
        assertRefused("it lacks", file(1, "{'descr': '<f8', 'shape': (1,)}"));
        assertRefused("should be the end", file(1, VALID + "x"));
        assertRefused("Fortran order", file(1, VALID.replace("False", "True")));
        assertRefused("type is '<i8', and an array of doubles needs float64", file(1, VALID.replace("f8", "i8")));
        assertRefused("version 4.0", file(4, VALID));
        assertRefused("not a .npy file", "1.5 2.5 3.5\n".getBytes(ISO_8859_1));
        byte[] endless = file(2, VALID);
        Arrays.fill(endless, 8, 12, (byte) -1);
        assertRefused("4294967295 bytes, and the limit is 10000", endless);
        byte[] whole = file(3, VALID);
        for (int length = 0; length < whole.length; length++) {
            assertRefused("too short", Arrays.copyOf(whole, length));
        }
    }

    /** Any other exception, or a stack that overflows, fails it. */
    @Property(tries = 5000)
    void damageIsRefusedOrGivesAHeaderThatFitsTheFile(
            @ForAll Random random, @ForAll @IntRange(min = 1, max = 3) int version) {
        StringBuilder text = new StringBuilder(VALID);
        for (int edits = random.nextInt(4); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            text.replace(at, at + random.nextInt(3), PIECES.get(random.nextInt(PIECES.size())));
        }
        byte[] bytes = file(version, text.toString());
        for (int flips = random.nextInt(4) - 1; flips > 0; flips--) {
            bytes[random.nextInt(random.nextBoolean() ? 12 : bytes.length)] = (byte) random.nextInt();
        }
        try {
            NpyHeader header = NpyHeader.decode(bytes, FILE_BYTES, JAVA_DOUBLE);
            assertTrue(header.bytes() <= bytes.length && header.length() >= 0, header.toString());
            assertTrue(header.length() <= (FILE_BYTES - header.bytes()) / Double.BYTES, header.toString());
        } catch (IOException refusal) {
            assertTrue(refusal.getMessage().matches("[ -~]{20,250}"), refusal.getMessage());
        }
    }

    private static String shaped(String shape) {
        return "{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + ", }\n";
    }

    private static byte[] file(int version, String text) {
        ByteBuffer file =
                ByteBuffer.allocate((version == 1 ? 10 : 12) + text.length()).order(LITTLE_ENDIAN);
        file.put("\u0093NUMPY".getBytes(ISO_8859_1)).putShort((short) version).putShort((short) text.length());
        return file.put(file.capacity() - text.length(), text.getBytes(ISO_8859_1))
                .array();
    }

    private static NpyHeader decode(String text) throws IOException {
        return NpyHeader.decode(file(1, text), FILE_BYTES, JAVA_DOUBLE);
    }

    private static void assertRefused(String words, byte[] start) {
        String message = assertThrows(IOException.class, () -> NpyHeader.decode(start, FILE_BYTES, JAVA_DOUBLE))
                .getMessage();
        assertTrue(message.contains(words), message);
    }
}
