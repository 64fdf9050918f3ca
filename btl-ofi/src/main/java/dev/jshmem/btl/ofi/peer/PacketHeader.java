package dev.jshmem.btl.ofi.peer;

import dev.jshmem.linux.Memory;

/**
 * The start of every packet.
 *
 * <pre>
 * token (64 bits)   derived from the job's secret. Anyone can send to an endpoint, so other packets are dropped
 * source (32)       the sending PE
 * flags (32)        0 for a packet of messages. Otherwise it holds none
 * number (32)       counts the source's packets to this PE, and wraps around
 * taken (32)        how many of this PE's packets the source has taken
 * </pre>
 */
public final class PacketHeader {
    public static final int BYTES = 24;

    /** Set in every packet that holds no messages. */
    static final int CONTROL = 1;

    /** Asks for an {@link #ANSWER}. */
    static final int PROBE = 2;

    /** The source is alive, and the writes and reads that it had begun when the probe came have completed. */
    static final int ANSWER = 4;

    private static final int SOURCE = 8;
    private static final int FLAGS = 12;
    private static final int NUMBER = 16;
    private static final int TAKEN = 20;

    private PacketHeader() {}

    static void write(long packet, long token, int source, int flags, int number, int taken) {
        Memory.setLong(packet, token);
        Memory.setInt(packet + SOURCE, source);
        Memory.setInt(packet + FLAGS, flags);
        Memory.setInt(packet + NUMBER, number);
        Memory.setInt(packet + TAKEN, taken);
    }

    static long token(long packet) {
        return Memory.getLong(packet);
    }

    static int source(long packet) {
        return Memory.getInt(packet + SOURCE);
    }

    static int flags(long packet) {
        return Memory.getInt(packet + FLAGS);
    }

    static int number(long packet) {
        return Memory.getInt(packet + NUMBER);
    }

    static int taken(long packet) {
        return Memory.getInt(packet + TAKEN);
    }
}
