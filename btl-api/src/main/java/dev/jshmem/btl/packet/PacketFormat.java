package dev.jshmem.btl.packet;

import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.Transport;
import dev.jshmem.linux.Memory;

/**
 * What one send of an adapter carries: messages of both lanes, in the order of their commits. Words have 64 bits.
 *
 * <pre>
 * packet:  the transport's header, record, record, ...
 * record:  length, message, padding to a whole word
 * </pre>
 *
 * @param headerBytes whole words, and at most seven
 * @param maxPayloadBytes as {@link Transport#maxPayloadBytes()}
 */
public record PacketFormat(int headerBytes, int maxPayloadBytes) {
    /** What a packet takes besides the largest payload. It keeps buffers on cache lines. */
    public static final int OVERHEAD_BYTES = 2 * Transport.MAX_HEADER_BYTES;

    static final int LENGTH_BYTES = Long.BYTES;

    /** The size of a buffer. */
    public int bytes() {
        return maxPayloadBytes + OVERHEAD_BYTES;
    }

    /** Hands each message of a packet to the receiver. */
    public void deliver(int source, long packet, int bytes, Receiver receiver) {
        long end = packet + bytes;
        for (long record = packet + headerBytes; record < end; ) {
            int length = end - record >= LENGTH_BYTES ? messageBytes(record) : -1;
            if (length < 0 || length > end - record - LENGTH_BYTES) {
                throw malformed(source, bytes);
            }
            receiver.onMessage(source, record + LENGTH_BYTES, length);
            record += recordBytes(length);
        }
    }

    public static IllegalStateException malformed(long source, int bytes) {
        return new IllegalStateException(
                "a packet of " + bytes + " bytes that claims to be from PE " + source + " is malformed");
    }

    static int recordBytes(int messageBytes) {
        return LENGTH_BYTES + (int) Memory.alignUp(messageBytes, Long.BYTES);
    }

    /** Starts a record, and returns the address of its message. */
    static long startRecord(long record, int messageBytes) {
        Memory.setLong(record, messageBytes);
        return record + LENGTH_BYTES;
    }

    static int messageBytes(long record) {
        return (int) Memory.getLong(record);
    }
}
