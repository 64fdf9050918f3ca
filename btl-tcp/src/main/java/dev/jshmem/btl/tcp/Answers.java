package dev.jshmem.btl.tcp;

import dev.jshmem.Protection;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;

/**
 * The data that this PE owes for one peer's gets, by slot. The slots take turns by pieces.
 *
 * <p>If the memory of an answer fails, the job fails, and no get is answered any more. The zeros that fill up the open
 * piece must not complete the peer's get. So from memory that can fail, the last word is a piece of its own, which is
 * copied before its head is sent. The connection then survives, and can carry the notice of the failure.
 */
final class Answers implements PieceSource {
    /** The memory of the current answer. After a failure it stays as it is, like the answer's region and offset. */
    final LocalBuffer memory = new LocalBuffer();

    private final int peer;
    private final Receiver receiver;
    private final int[] regions = new int[Frame.GET_SLOTS];
    private final long[] offsets = new long[Frame.GET_SLOTS];
    private final long[] remaining = new long[Frame.GET_SLOTS];

    /** One bit for each slot that is owed data. */
    private long owedSlots;

    /** The current answer: that of the last piece. */
    private int slot;

    private int unwrittenBytes;
    private long bytesAfterPiece;
    private boolean failed;

    /** The one field that is also used without the connection's lock. */
    private volatile boolean unreportedFailure;

    Answers(int peer, Receiver receiver) {
        this.peer = peer;
        this.receiver = receiver;
    }

    /** Returns false if there is no such slot, or if it is in use. */
    boolean add(int newSlot, int region, long offset, long bytes) {
        if (newSlot >= Frame.GET_SLOTS || (owedSlots & 1L << newSlot) != 0) {
            return false;
        }
        if (!failed) {
            regions[newSlot] = region;
            offsets[newSlot] = offset;
            remaining[newSlot] = bytes;
            owedSlots |= 1L << newSlot;
        }
        return true;
    }

    @Override
    public boolean isEmpty() {
        return owedSlots == 0;
    }

    @Override
    public int startPiece(long address) {
        slot = (slot + 1 + Long.numberOfTrailingZeros(Long.rotateRight(owedSlots, slot + 1))) % Frame.GET_SLOTS;
        long left = remaining[slot];
        if (!resolve(left)) {
            return 0;
        }
        boolean canFail = !memory.isSafeFromClose() || memory.isFileBacked();
        if (canFail && left == Long.BYTES) {
            return copyLastWord(address);
        }
        int bytes = (int) Math.min(canFail && left > Long.BYTES ? left - Long.BYTES : left, Frame.MAX_DATA_BYTES);
        Memory.setLong(address, Frame.head(Frame.DATA, bytes, slot));
        unwrittenBytes = bytes;
        bytesAfterPiece = left - bytes;
        return Frame.HEAD_BYTES;
    }

    @Override
    public int unwrittenBytes() {
        return unwrittenBytes;
    }

    @Override
    public long write(TcpSocket socket) {
        if (!failed && resolve(unwrittenBytes)) {
            long written = socket.write(memory, 0, unwrittenBytes, bytesAfterPiece == Long.BYTES);
            if (memory.failure() == null) {
                unwrittenBytes -= (int) Math.max(0, written);
                advance(Math.max(0, written));
                return written;
            }
            fail();
        }
        if (bytesAfterPiece == 0) {
            return -Errno.EFAULT; // ends the connection, since zeros would complete the get
        }
        long zeros = socket.writeZeros(unwrittenBytes);
        unwrittenBytes -= (int) Math.max(0, zeros);
        return zeros;
    }

    /** Forgets every answer, because the connection has ended. */
    void discard() {
        owedSlots = 0;
        unwrittenBytes = 0;
    }

    /** Whether the current answer's memory has failed or was refused, and the layer above does not know yet. */
    boolean hasUnreportedFailure() {
        return unreportedFailure;
    }

    void markReported() {
        unreportedFailure = false;
    }

    int region() {
        return regions[slot];
    }

    long offset() {
        return offsets[slot];
    }

    long remaining() {
        return remaining[slot];
    }

    private int copyLastWord(long address) {
        if (!memory.read(0, address + Frame.HEAD_BYTES, Long.BYTES)) {
            fail();
            return 0;
        }
        Memory.setLong(address, Frame.head(Frame.DATA, Long.BYTES, slot));
        advance(Long.BYTES);
        return Frame.HEAD_BYTES + Long.BYTES;
    }

    private boolean resolve(long bytes) {
        if (!receiver.resolve(peer, regions[slot], offsets[slot], bytes, Protection.READ, memory)) {
            memory.clear();
            fail();
        }
        return !failed;
    }

    private void advance(long bytes) {
        offsets[slot] += bytes;
        remaining[slot] -= bytes;
        if (remaining[slot] == 0) {
            owedSlots &= ~(1L << slot);
            memory.clear();
        }
    }

    private void fail() {
        failed = true;
        owedSlots = 0;
        unreportedFailure = true;
    }
}
