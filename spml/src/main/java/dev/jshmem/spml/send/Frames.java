package dev.jshmem.spml.send;

import dev.jshmem.spml.memory.AtomicOp;

/**
 * The messages of the send protocol. Fields are 64-bit words in native byte order.
 *
 * <pre>
 * PUT      head  offset   payload
 * UPDATE   head  offset   operand
 * SCATTER  head  unused   pairs of offset and operand
 * NOTICE   head  subject  text
 *
 * GET      head  id  position  offset  length
 * FETCH    head  id  expected  offset  operand
 * GATHER   head  id  position  offsets; the reply has a word for each
 * FLUSH    head  id
 * REPLY    head  id  position  payload
 *
 * head:    bits 0-7 kind, 8-15 detail, 16-23 width, 32-63 region
 * </pre>
 *
 * The detail is an atomic's operation, a notice's type, or the kind of request that a reply answers. A reply repeats its
 * request's position, which says where in the origin's buffer the payload goes.
 */
final class Frames {
    /** Fills a claim whose message could not be written. */
    static final int NOTHING = 0;

    static final int PUT = 1;
    static final int GET = 2;
    static final int UPDATE = 3;
    static final int FETCH = 4;
    static final int FLUSH = 5;
    static final int NOTICE = 6;
    static final int REPLY = 7;
    static final int SCATTER = 8;
    static final int GATHER = 9;

    // The fields of the messages that need no reply.
    static final int OFFSET = 8;
    static final int SUBJECT = 8;
    static final int OPERAND = 16;
    static final int PAYLOAD = 16;

    // The fields of requests and replies.
    static final int ID = 8;
    static final int POSITION = 16;
    static final int EXPECTED = 16;
    static final int REQUEST_OFFSET = 24;
    static final int REQUEST_OPERAND = 32;
    static final int LENGTH = 32;
    static final int GATHER_OFFSETS = 24;
    static final int REPLY_PAYLOAD = 24;

    static final int MIN_BYTES = 16;
    static final int FLUSH_BYTES = 16;
    static final int UPDATE_BYTES = 24;
    static final int GET_BYTES = 40;
    static final int FETCH_BYTES = 40;
    static final int PAIR_BYTES = 16;

    private Frames() {}

    static long head(int kind, int detail, int width, int region) {
        return kind | (long) detail << 8 | (long) width << 16 | (long) region << 32;
    }

    @SuppressWarnings("EnumOrdinal") // all PEs run one release
    static long head(int kind, AtomicOp op, int width, int region) {
        return head(kind, op.ordinal(), width, region);
    }

    static int kind(long head) {
        return (int) head & 0xff;
    }

    static int detail(long head) {
        return (int) head >> 8 & 0xff;
    }

    static int width(long head) {
        return (int) head >> 16 & 0xff;
    }

    static int region(long head) {
        return (int) (head >> 32);
    }
}
