package dev.jshmem.btl.verbs.message;

import dev.jshmem.btl.Transport;
import dev.jshmem.linux.Memory;

/**
 * What one SEND carries: messages of both lanes, in the order of their commits. Words have 64 bits.
 *
 * <pre>
 * packet:  source PE, record, record, ...
 * record:  length, message, padding to a whole word
 * </pre>
 */
public final class Packet {
    public static final int MAX_PAYLOAD_BYTES = 8 << 10;
    public static final int HEADER_BYTES = Long.BYTES;
    public static final int LENGTH_BYTES = Long.BYTES;

    /** Holds the largest message, and keeps buffers on cache lines. */
    public static final int BYTES = MAX_PAYLOAD_BYTES + 2 * Transport.MAX_HEADER_BYTES;

    /** Stands in place of the source in a packet that only tries a path, and holds no records. */
    public static final long TRIAL = -2;

    /** The largest MTU. */
    public static final int TRIAL_BYTES = 4096;

    private Packet() {}

    public static int recordBytes(int messageBytes) {
        return LENGTH_BYTES + (int) Memory.alignUp(messageBytes, Long.BYTES);
    }

    /** Starts a record, and returns the address of its message. */
    static long startRecord(long record, int messageBytes) {
        Memory.setLong(record, messageBytes);
        return record + LENGTH_BYTES;
    }

    public static int messageBytes(long record) {
        return (int) Memory.getLong(record);
    }
}
