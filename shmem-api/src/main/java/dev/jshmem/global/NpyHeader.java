package dev.jshmem.global;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What precedes the elements in a file of NumPy's format.
 *
 * <pre>
 * | \x93NUMPY | major | minor | the text's length | the text, padded with spaces, and a newline |
 * </pre>
 *
 * <p>The length is little-endian, with 2 bytes in version 1.0 and 4 in versions 2.0 and 3.0. The text is a Python
 * dictionary, which {@link NpyDictionary} reads.
 *
 * @param bytes the header's size, and so where the elements begin
 * @param length the number of elements
 */
record NpyHeader(int bytes, long length, ByteOrder order) {
    /** The limit that {@code numpy.load} has too. A header of plain numbers is far shorter. */
    private static final int MAX_TEXT_BYTES = 10_000;

    private static final String MAGIC = "\u0093NUMPY";
    private static final int LENGTH_OFFSET = MAGIC.length() + 2;
    private static final int ALIGNMENT = 64;

    /** The digits that NumPy leaves room for, so that other programs can append to the file. */
    private static final int LENGTH_DIGITS = 21;

    static final int MAX_BYTES = LENGTH_OFFSET + Integer.BYTES + MAX_TEXT_BYTES;

    /** In version 1.0, for one dimension. */
    static ByteBuffer encode(ValueLayout element, long length) {
        char order = element.byteSize() == 1 ? '|' : element.order() == LITTLE_ENDIAN ? '<' : '>';
        String text = "{'descr': '" + order + typeCode(element) + "', 'fortran_order': False, 'shape': (" + length
                + ",), }" + " ".repeat(LENGTH_DIGITS - Long.toString(length).length());
        int textOffset = LENGTH_OFFSET + Short.BYTES;
        text += " ".repeat(Math.floorMod(-(textOffset + text.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(textOffset + text.length())
                .order(LITTLE_ENDIAN)
                .put(MAGIC.getBytes(ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(ISO_8859_1))
                .flip();
    }

    /**
     * Reads a file's first {@link #MAX_BYTES}, or all of a shorter one.
     *
     * @throws IOException unless the file holds all its elements, of this type and in C order
     */
    static NpyHeader decode(byte[] start, long fileBytes, ValueLayout element) throws IOException {
        // Version 3.0 is UTF-8, but only the names of a structured type need that, and those are refused.
        String all = new String(start, ISO_8859_1);
        if (all.startsWith("PK")) {
            throw new IOException("it is a zip archive, such as an .npz file. Write one array with numpy.save");
        } else if (!all.startsWith(MAGIC) && !MAGIC.startsWith(all)) {
            throw new IOException("it is not a .npy file. Write it with save or numpy.save");
        }
        checkSize(start.length, LENGTH_OFFSET, "its header");
        int major = all.charAt(MAGIC.length());
        int minor = all.charAt(MAGIC.length() + 1);
        if (major < 1 || major > 3 || minor != 0) {
            throw new IOException("its format has version " + major + "." + minor + ". Write 1.0, 2.0 or 3.0");
        }
        int textOffset = LENGTH_OFFSET + (major == 1 ? Short.BYTES : Integer.BYTES);
        checkSize(start.length, textOffset, "its header");
        ByteBuffer numbers = ByteBuffer.wrap(start).order(LITTLE_ENDIAN);
        long textBytes =
                major == 1 ? numbers.getChar(LENGTH_OFFSET) : Integer.toUnsignedLong(numbers.getInt(LENGTH_OFFSET));
        if (textBytes > MAX_TEXT_BYTES) {
            throw new IOException("its header has " + textBytes + " bytes, and the limit is " + MAX_TEXT_BYTES
                    + ". Save an array of plain numbers");
        }
        int bytes = textOffset + (int) textBytes;
        checkSize(start.length, bytes, "its header");

        NpyDictionary dictionary = NpyDictionary.parse(all.substring(textOffset, bytes));
        ByteOrder order = orderOf(dictionary.descr(), element);
        if (dictionary.fortranOrder()) {
            throw new IOException("its elements are in Fortran order. Save numpy.ascontiguousarray(array)");
        }
        long length = dictionary.length();
        if (length > (Long.MAX_VALUE - bytes) / element.byteSize()) {
            throw new IOException("its shape has more elements than a file can hold. Save it again");
        }
        checkSize(fileBytes, bytes + length * element.byteSize(), "an array of " + length + " elements");
        return new NpyHeader(bytes, length, order);
    }

    private static ByteOrder orderOf(String descr, ValueLayout element) throws IOException {
        String code = typeCode(element);
        if (descr.equals("<" + code) || (element.byteSize() == 1 && descr.equals("|" + code))) {
            return LITTLE_ENDIAN;
        } else if (descr.equals(">" + code)) {
            return BIG_ENDIAN;
        }
        String name = (code.startsWith("f") ? "float" : "int") + element.byteSize() * Byte.SIZE;
        throw new IOException("its element type is '" + descr + "', and an array of " + element.carrier() + "s needs "
                + name + " ('" + code + "'). Load it as its own type, or save array.astype('" + name + "')");
    }

    private static String typeCode(ValueLayout element) {
        boolean floating = element instanceof ValueLayout.OfFloat || element instanceof ValueLayout.OfDouble;
        return (floating ? "f" : "i") + element.byteSize();
    }

    private static void checkSize(long size, long needed, String what) throws IOException {
        if (size < needed) {
            throw new IOException("it is too short: it has " + size + " bytes, and " + what + " needs " + needed
                    + ". Copy or save it again");
        }
    }
}
