package dev.jshmem.runtime.mailbox;

import dev.jshmem.linux.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The layout of a packet, which is a slot of a ring at its receiver and an array at its sender: a {@code byte[]} for
 * values, and for words a {@code long[]}, which is faster to fill until the JIT has done its work.
 *
 * <pre>
 * +0  a word: the packet's length in bytes in the low half, and in the high half that of the {@link LongMessage} that the packet
 *     is a piece of, or 0
 * +8  the piece, or whole messages. Where those differ in size, each follows its size, as an unsigned short
 * </pre>
 */
final class Packets {
    static final int HEADER_BYTES = Long.BYTES;
    static final int SIZE_BYTES = Character.BYTES;

    private static final VarHandle HEADER = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Packets() {}

    static Object allocate(Contents contents, int bytes) {
        return contents == Contents.WORDS ? new long[bytes / Long.BYTES] : new byte[bytes];
    }

    /** The index of the first element behind the header. */
    static int start(Object packet) {
        return packet instanceof long[] ? 1 : HEADER_BYTES;
    }

    /** Fills a packet with the elements in a range of an array of its own type, which may be the packet itself. */
    @SuppressWarnings("ReferenceEquality")
    static void fill(Object packet, Object source, int from, int to, int longMessageLength) {
        if (source != packet || from != start(packet)) {
            System.arraycopy(source, from, packet, start(packet), to - from);
        }
        if (packet instanceof long[] words) {
            words[0] = HEADER_BYTES + (long) (to - from) * Long.BYTES;
        } else {
            HEADER.set((byte[]) packet, 0, (HEADER_BYTES + to - from) | (long) longMessageLength << Integer.SIZE);
        }
    }

    static int length(Object packet) {
        return (int) (packet instanceof long[] words ? words[0] : (long) HEADER.get((byte[]) packet, 0));
    }

    static int lengthAt(long packet) {
        return (int) Memory.getLong(packet);
    }

    static int longMessageLengthAt(long packet) {
        return (int) (Memory.getLong(packet) >>> Integer.SIZE);
    }

    static void setSize(byte[] packet, int at, int size) {
        packet[at] = (byte) size;
        packet[at + 1] = (byte) (size >> Byte.SIZE);
    }

    static int size(byte[] packet, int at) {
        return Byte.toUnsignedInt(packet[at]) | Byte.toUnsignedInt(packet[at + 1]) << Byte.SIZE;
    }
}
