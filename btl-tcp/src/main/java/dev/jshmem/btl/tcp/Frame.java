package dev.jshmem.btl.tcp;

import dev.jshmem.btl.Transport;

/**
 * What a connection carries after its handshake. Fields are 64-bit words in native byte order.
 *
 * <pre>
 * MESSAGE  head  message, padded to a multiple of 8
 * PUT      head  region  offset  data
 * GET      head  region  offset  length
 * DATA     head  data                        the next piece of the GET with the same slot
 *
 * head:    bits 0-31 the length of the message or data, 32-47 the kind, 48-63 the slot of a GET or DATA
 * </pre>
 */
final class Frame {
    static final int MESSAGE = 1;
    static final int PUT = 2;
    static final int GET = 3;
    static final int DATA = 4;

    static final int HEAD_BYTES = 8;
    static final int REGION = 8;
    static final int OFFSET = 16;
    static final int LENGTH = 24;
    static final int PUT_BYTES = 24;
    static final int GET_BYTES = 32;

    static final int MAX_PAYLOAD_BYTES = 16 << 10;
    static final int MAX_MESSAGE_BYTES = MAX_PAYLOAD_BYTES + Transport.MAX_HEADER_BYTES;

    /** A long transfer is cut into pieces, so that replies can pass between them and safepoints are not held up. */
    static final int MAX_DATA_BYTES = 1 << 20;

    /** A PE has at most this many GETs unanswered with one peer. A set of slots fits the bits of a {@code long}. */
    static final int GET_SLOTS = Long.SIZE;

    private Frame() {}

    static long head(int kind, int length) {
        return (long) kind << 32 | Integer.toUnsignedLong(length);
    }

    static long head(int kind, int length, int slot) {
        return (long) slot << 48 | head(kind, length);
    }

    static int slot(long head) {
        return (int) (head >>> 48);
    }

    static int kind(long head) {
        return (char) (head >>> 32);
    }

    /** Negative if it is absurd. */
    static int length(long head) {
        return (int) head;
    }

    static int messageFrameBytes(int messageBytes) {
        return HEAD_BYTES + ((messageBytes + Long.BYTES - 1) & -Long.BYTES);
    }
}
