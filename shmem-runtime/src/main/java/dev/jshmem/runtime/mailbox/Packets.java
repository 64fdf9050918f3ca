package dev.jshmem.runtime.mailbox;

import dev.jshmem.linux.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The layout of a packet, which is an array at its sender and a slot of a ring at its receiver.
 *
 * <pre>
 * +0  a word: the packet's length in the low half, and in the high half that of the {@link LongMessage} that the packet
 *     is a piece of, or 0
 * +8  the piece, or whole messages. Where those differ in size, each follows its size, as an unsigned short
 * </pre>
 */
final class Packets {
    static final int HEADER_BYTES = Long.BYTES;
    static final int SIZE_BYTES = Character.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Packets() {}

    static void setHeader(byte[] packet, int length, int longMessageLength) {
        setWord(packet, 0, length | (long) longMessageLength << Integer.SIZE);
    }

    static int length(byte[] packet) {
        return (int) word(packet, 0);
    }

    static int lengthAt(long packet) {
        return (int) Memory.getLong(packet);
    }

    static int longMessageLengthAt(long packet) {
        return (int) (Memory.getLong(packet) >>> Integer.SIZE);
    }

    static void setWord(byte[] packet, int at, long word) {
        WORDS.set(packet, at, word);
    }

    static long word(byte[] packet, int at) {
        return (long) WORDS.get(packet, at);
    }

    static void setSize(byte[] packet, int at, int size) {
        packet[at] = (byte) size;
        packet[at + 1] = (byte) (size >> Byte.SIZE);
    }

    static int size(byte[] packet, int at) {
        return Byte.toUnsignedInt(packet[at]) | Byte.toUnsignedInt(packet[at + 1]) << Byte.SIZE;
    }
}
