package dev.jshmem.btl.tcp;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;
import org.jspecify.annotations.Nullable;

/**
 * What is on its way to one peer. Every method but {@link #error} needs the connection's lock.
 *
 * <p>Both lanes share one buffer, of which requests may fill only a part, so there is always room for the replies that
 * the peer's window allows. The data of a long transfer never enters the buffer. The head of each piece does, and the
 * piece's data leaves right after it, before whatever was added to the buffer later.
 *
 * <p>A thread that only sends messages starts no piece and finishes no transfer. While any such work is left, the
 * poller watches for room in the socket, and the thread that serves it calls {@link #stream}.
 */
final class Outbound {
    static final int REPLY_WINDOW_BYTES = 128 << 10;

    /** This much leaves without waiting for a push. */
    private static final int PACKET_BYTES = 60 << 10;

    private static final int REQUEST_BYTES = 64 << 10;

    /** The last part holds a GET for every slot, the head of a piece, and what compaction leaves for alignment. */
    private static final int CAPACITY = REQUEST_BYTES + REPLY_WINDOW_BYTES + (4 << 10);

    /** After this much, a turn starts no further piece, so that the locks are released and the sockets are read. */
    private static final int TURN_BYTES = Frame.MAX_DATA_BYTES;

    private static final int PAIR_BYTES = 2 * Long.BYTES;

    private final AnonymousPages pages = new AnonymousPages(CAPACITY);
    private final long base = pages.address();
    private final WorkHandoff handoff;
    private final Puts puts = new Puts();
    private final Gets gets;
    private final Answers answers;

    private @Nullable TcpSocket socket;

    /** A write has failed, or the connection has ended. */
    private boolean discarding;

    private boolean socketIsFull;
    private volatile int error;
    private long bytesSent;

    // The bytes from head to tail are unsent.
    private int head;
    private int tail;
    private int claimedTail;

    /** The head of the last frame's message, if that is a run of pairs which may still grow. Else 0. */
    private long runHead;

    // Where that frame starts, and where it may end at most.
    private int runAt;
    private int runLimit;

    /** The source of the last piece. */
    private PieceSource piece = puts;

    /** Where in the buffer that piece's head ends. */
    private int pieceAt;

    Outbound(WorkHandoff handoff, Gets gets, Answers answers) {
        this.handoff = handoff;
        this.gets = gets;
        this.answers = answers;
    }

    /** Returns the address of a frame of this size, or 0 if there is no room. */
    long claim(Lane lane, int frameBytes) {
        runHead = 0;
        int limit = lane == Lane.REQUEST ? REQUEST_BYTES : CAPACITY;
        if (tail + frameBytes > limit && !makeRoom(limit - frameBytes)) {
            return 0;
        }
        claimedTail = tail + frameBytes;
        return base + tail;
    }

    void commit() {
        tail = claimedTail;
        if (tail - head >= PACKET_BYTES && !socketIsFull) {
            flush();
        }
    }

    /** Adds a pair to the last frame, if that is a run with this head and has room. */
    boolean extendRun(long messageHead, long first, long second) {
        int end = tail + PAIR_BYTES;
        if (messageHead != runHead || end > runLimit) {
            return false;
        }
        Memory.setLong(base + tail, first);
        Memory.setLong(base + tail + Long.BYTES, second);
        Memory.setLong(base + runAt, Frame.head(Frame.MESSAGE, end - runAt - Frame.HEAD_BYTES));
        tail = end;
        return true;
    }

    /** Adds a run with one pair. Returns false if there is no room. */
    boolean startRun(long messageHead, long first, long second) {
        long frame = claim(Lane.REQUEST, Frame.HEAD_BYTES + 2 * PAIR_BYTES);
        if (frame == 0) {
            return false;
        }
        Memory.setLong(frame, Frame.head(Frame.MESSAGE, 2 * PAIR_BYTES));
        Memory.setLong(frame + Frame.HEAD_BYTES, messageHead);
        Memory.setLong(frame + Frame.HEAD_BYTES + Long.BYTES, 0);
        Memory.setLong(frame + Frame.HEAD_BYTES + PAIR_BYTES, first);
        Memory.setLong(frame + Frame.HEAD_BYTES + PAIR_BYTES + Long.BYTES, second);
        runHead = messageHead;
        runAt = tail;
        runLimit = Math.min(tail + Frame.HEAD_BYTES + PAIR_BYTES + Frame.MAX_PAYLOAD_BYTES, REQUEST_BYTES);
        commit();
        return true;
    }

    /** Writes the buffered frames, and the rest of a piece that lies before them, as far as the socket takes them. */
    void flush() {
        writeAndWatch(0);
    }

    /** As {@link #flush}, and gives the transfers and the answers a turn. */
    void stream() {
        if (handoff.isWatchingRoom()) {
            handoff.moveTo(puts, gets);
        }
        requestGets();
        writeAndWatch(TURN_BYTES);
    }

    /** Starts a transfer whose caller waits for it. Returns whether that thread should call {@link #resume}. */
    boolean start(BulkTransfer transfer) {
        if (!transfer.isPut()) {
            gets.add(transfer);
            requestGets();
            flush();
        } else if (discarding) {
            transfer.finish();
        } else {
            puts.add(transfer);
            return resume(transfer);
        }
        return false;
    }

    /**
     * Gives a put a turn on its own thread, and returns whether to call again. If there are other puts, all are left to
     * {@link #stream}, since the layer above learns only from {@code progress()} that they have finished.
     */
    boolean resume(BulkTransfer put) {
        boolean goesOn = false;
        try {
            if (puts.holdsOnly(put)) {
                write(TURN_BYTES);
                goesOn = socket != null && !discarding && !socketIsFull && !put.isFinished();
            }
        } finally {
            if (!goesOn) {
                watchRoomIfNeeded();
            }
        }
        return goesOn;
    }

    /** Needs the serving lock too. */
    void cancel(BulkTransfer transfer) {
        handoff.moveTo(puts, gets);
        puts.cancel(transfer);
        gets.cancel(transfer);
    }

    void attach(TcpSocket connected) {
        socket = connected;
        handoff.attach(connected);
    }

    /** From now on, every message and put counts as sent at once. */
    void detach() {
        socket = null;
        discarding = true;
        handoff.detach();
        handoff.moveTo(puts, gets);
        puts.discard();
        answers.discard();
        runHead = 0;
        head = 0;
        tail = 0;
    }

    void release() {
        pages.discard();
    }

    /** The errno that a write took from the socket, or 0. */
    int error() {
        return error;
    }

    long bytesSent() {
        return bytesSent;
    }

    private void requestGets() {
        while (gets.canRequest()) {
            gets.request(reserve(Frame.GET_BYTES));
            tail += Frame.GET_BYTES;
        }
    }

    /** The address for a frame that {@link #CAPACITY} always has room for. */
    private long reserve(int frameBytes) {
        runHead = 0;
        if (tail + frameBytes > CAPACITY) {
            compact();
        }
        return base + tail;
    }

    private boolean makeRoom(int highestTail) {
        flush();
        if (tail - head + Long.BYTES > highestTail) {
            return false;
        }
        compact();
        return true;
    }

    private void compact() {
        int shift = head & -Long.BYTES;
        Memory.copy(base + shift, base, tail - shift);
        head -= shift;
        tail -= shift;
        pieceAt -= shift;
    }

    private void writeAndWatch(int turnBytes) {
        try {
            write(turnBytes);
        } finally {
            watchRoomIfNeeded();
        }
    }

    private void watchRoomIfNeeded() {
        handoff.watchRoom(head < tail
                || piece.unwrittenBytes() > 0
                || !puts.isEmpty()
                || !answers.isEmpty()
                || answers.hasUnreportedFailure()
                || gets.canRequest());
    }

    /** Writes until the socket is full or nothing is left. It starts pieces during the first {@code turnBytes}. */
    private void write(int turnBytes) {
        runHead = 0;
        TcpSocket open = socket;
        long turnEnd = bytesSent + turnBytes;
        socketIsFull = false;
        while (open != null && !discarding && !socketIsFull) {
            if (turnBytes > 0) {
                puts.endPiece();
            }
            if (piece.unwrittenBytes() == 0 && bytesSent < turnEnd && !(puts.isEmpty() && answers.isEmpty())) {
                startPiece();
            } else if (!writeOnce(open)) {
                break;
            }
        }
        if (discarding) {
            head = 0;
            tail = 0;
        }
    }

    /** Puts and answers take turns. */
    private void startPiece() {
        piece = answers.isEmpty() || (!puts.isEmpty() && piece.equals(answers)) ? puts : answers;
        int headBytes = piece.startPiece(reserve(PieceSource.MAX_HEAD_BYTES));
        tail += headBytes;
        pieceAt = tail;
    }

    /** Returns false if there was nothing to write. */
    private boolean writeOnce(TcpSocket open) {
        boolean insidePiece = piece.unwrittenBytes() > 0;
        int buffered = (insidePiece ? pieceAt : tail) - head;
        long written;
        if (buffered > 0) {
            written = open.write(base + head, buffered, insidePiece);
            head += (int) Math.max(0, written);
        } else if (insidePiece) {
            written = piece.write(open);
        } else {
            head = 0;
            tail = 0;
            return false;
        }
        if (written >= 0) {
            bytesSent += written;
        } else if (written == -Errno.EAGAIN) {
            socketIsFull = true;
        } else {
            error = (int) -written;
            discarding = true;
            open.shutDown(); // the receiving side then ends the connection
        }
        return true;
    }
}
