package dev.jshmem.btl.tcp;

import dev.jshmem.Protection;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.tcp.socket.ByteSource;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the frames from one peer, for one thread at a time. It never stops reading for want of room, so two PEs that
 * send to each other cannot deadlock.
 */
final class Inbound {
    /** What it needs besides the receiver. */
    interface Owner {
        /** Queues the answer to a GET. Returns false if the peer may not use that slot now. */
        boolean answer(int slot, int region, long offset, long bytes);

        /** A slot is free for another GET. */
        void onGetFinished();

        /** The peer named memory that it may not have. The stream is intact. */
        void refuse(String operation, int region, long offset, long bytes);
    }

    /** Results of {@link #receive} besides a count of bytes. Other negative ones are errnos. */
    static final long END_OF_STREAM = Long.MIN_VALUE;

    static final long MALFORMED = -Errno.EPROTO;

    private static final int CAPACITY = 64 << 10;

    private final AnonymousPages pages = new AnonymousPages(CAPACITY);
    private final long base = pages.address();
    private final int peer;
    private final Receiver receiver;
    private final Owner owner;
    private final Gets gets;

    /** The memory that the peer's frame names. */
    private final LocalBuffer served = new LocalBuffer();

    // The bytes from head to tail are undecoded.
    private int head;
    private int tail;

    /** Stays true if something was thrown from {@link #decode}, so that the next call goes on from there. */
    private boolean decoding;

    private long bytesReceived;

    // The PUT or DATA whose data comes next.
    private int dataKind;
    private int dataBytes;
    private int slot;
    private int region;
    private long offset;
    private boolean droppingPut;

    Inbound(int peer, Receiver receiver, Gets gets, Owner owner) {
        this.peer = peer;
        this.receiver = receiver;
        this.gets = gets;
        this.owner = owner;
    }

    /** Reads once and delivers what that completes. The result is positive if there were bytes, and 0 if not. */
    long receive(ByteSource source) {
        long count = 1;
        if (!decoding) {
            count = dataBytes > 0 && head == tail ? readData(source) : readFrames(source);
            if (count <= 0) {
                return count == 0 ? END_OF_STREAM : count == -Errno.EAGAIN ? 0 : count;
            }
            bytesReceived += count;
        }
        decoding = true;
        boolean wellFormed = decode();
        decoding = false;
        return wellFormed ? count : MALFORMED;
    }

    boolean isInsideData() {
        return dataBytes > 0;
    }

    long bytesReceived() {
        return bytesReceived;
    }

    void release() {
        pages.discard();
    }

    private long readFrames(ByteSource source) {
        compact();
        long count = source.read(base + tail, CAPACITY - tail);
        tail += (int) Math.max(0, count);
        return count;
    }

    /** Reads straight into the destination. Data that has none is read into the buffer, and dropped from there. */
    private long readData(ByteSource source) {
        LocalBuffer destination = destination();
        if (destination != null) {
            long count = source.read(destination, destinationPosition(), dataBytes);
            if (destination.failure() == null) {
                advanceData((int) Math.max(0, count));
                return count;
            }
            onDestinationFailed();
        }
        return readFrames(source);
    }

    /** Returns false if the stream makes no sense. */
    private boolean decode() {
        while (true) {
            if (dataBytes > 0) {
                copyData(Math.min(dataBytes, tail - head));
            }
            if (dataBytes > 0 || tail - head < Frame.HEAD_BYTES) {
                return true;
            }
            if (head % Long.BYTES != 0) { // data is not padded
                compact();
            }
            long frame = base + head;
            long word = Memory.getLong(frame);
            int frameBytes = frameBytes(Frame.kind(word), Frame.length(word));
            if (frameBytes < 0 || frameBytes > tail - head) {
                return frameBytes > 0;
            }
            if (Frame.kind(word) == Frame.MESSAGE) {
                head += frameBytes; // first, so that a message whose handler throws is not applied twice
                receiver.onMessage(peer, frame + Frame.HEAD_BYTES, Frame.length(word));
            } else if (startTransfer(frame, word)) {
                head += frameBytes;
            } else {
                return false;
            }
        }
    }

    /** The size of a frame without its data, or -1 if there is no such frame. */
    private static int frameBytes(int kind, int length) {
        if (kind == Frame.MESSAGE) {
            return length >= 0 && length <= Frame.MAX_MESSAGE_BYTES ? Frame.messageFrameBytes(length) : -1;
        } else if (kind == Frame.GET) {
            return length == 0 ? Frame.GET_BYTES : -1;
        } else if (length <= 0 || length > Frame.MAX_DATA_BYTES) {
            return -1;
        }
        return kind == Frame.PUT ? Frame.PUT_BYTES : kind == Frame.DATA ? Frame.HEAD_BYTES : -1;
    }

    private boolean startTransfer(long frame, long word) {
        dataKind = Frame.kind(word);
        slot = Frame.slot(word);
        if (dataKind == Frame.DATA) {
            dataBytes = Frame.length(word) <= gets.remaining(slot) ? Frame.length(word) : 0;
            return dataBytes > 0;
        }
        region = (int) Memory.getLong(frame + Frame.REGION);
        offset = Memory.getLong(frame + Frame.OFFSET);
        if (dataKind == Frame.PUT) {
            dataBytes = Frame.length(word);
            droppingPut = false;
            return true;
        }
        long bytes = Memory.getLong(frame + Frame.LENGTH);
        if (bytes > 0 && !receiver.resolve(peer, region, offset, bytes, Protection.READ, served)) {
            owner.refuse("get", region, offset, bytes);
            return true;
        }
        served.clear();
        return bytes > 0 && owner.answer(slot, region, offset, bytes);
    }

    private void copyData(int bytes) {
        LocalBuffer destination = bytes == 0 ? null : destination();
        if (destination != null && !destination.isNative()) { // a read can end inside an element of the array
            long at = destination.segmentOffset(destinationPosition());
            Memory.copy(Memory.ALL, base + head, destination.segment(), at, bytes);
        } else if (destination != null && !destination.write(base + head, destinationPosition(), bytes)) {
            onDestinationFailed();
        }
        head += bytes;
        advanceData(bytes);
    }

    /** Where the next data goes, or null if it is to be dropped. */
    private @Nullable LocalBuffer destination() {
        if (dataKind == Frame.DATA) {
            return gets.buffer(slot);
        }
        if (!droppingPut && !receiver.resolve(peer, region, offset, dataBytes, Protection.WRITE, served)) {
            owner.refuse("put", region, offset, dataBytes);
            droppingPut = true;
        }
        return droppingPut ? null : served;
    }

    private long destinationPosition() {
        return dataKind == Frame.DATA ? gets.position(slot) : 0;
    }

    /** The buffer of a get keeps its failure for the thread that started it. Served memory has no such thread. */
    private void onDestinationFailed() {
        if (dataKind == Frame.PUT) {
            receiver.onMemoryFailure(peer, region, offset, served);
            droppingPut = true;
        }
    }

    private void advanceData(int bytes) {
        dataBytes -= bytes;
        offset += bytes;
        if (dataKind == Frame.PUT) {
            served.clear();
        } else if (gets.advance(slot, bytes)) {
            owner.onGetFinished();
        }
    }

    private void compact() {
        if (head > 0 && head < tail) {
            Memory.copy(base + head, base, tail - head);
        }
        tail -= head;
        head = 0;
    }
}
