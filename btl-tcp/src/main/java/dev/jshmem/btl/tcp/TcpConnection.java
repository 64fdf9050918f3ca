package dev.jshmem.btl.tcp;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.tcp.socket.TcpPoller;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The stream to and from one peer. It takes messages before it has a socket, and sends nothing until the handshake has
 * settled on one, so no message can overtake another.
 *
 * <p>{@link #lock} guards the sending side. The receiving side needs the transport's serving lock, which comes first.
 */
final class TcpConnection implements Inbound.Owner {
    /** The most that is read from one peer before the others get a turn. */
    private static final int READS_PER_TURN = 8;

    final int peer;
    final SpinLock lock = new SpinLock();
    final Outbound outbound;

    // Its place in the packer's list, which it joins and leaves under its lock.
    boolean packed;

    @Nullable
    TcpConnection nextPacked;

    private final TransportContext context;
    private final TcpPoller poller;
    private final WorkHandoff handoff;
    private final Answers answers;
    private final Inbound inbound;

    private @Nullable TcpSocket socket;
    private boolean hasReplies;
    private boolean hasFreedSlot;
    private boolean answered;
    private boolean ended;

    /** Completes "PE n ...", until it has been reported. */
    private @Nullable String loss;

    private long lostAtNanos;

    TcpConnection(int peer, TransportContext context, TcpPoller poller) {
        this.peer = peer;
        this.context = context;
        this.poller = poller;
        Gets gets = new Gets();
        answers = new Answers(peer, context.receiver());
        handoff = new WorkHandoff(peer, poller);
        outbound = new Outbound(handoff, gets, answers);
        inbound = new Inbound(peer, context.receiver(), gets, this);
    }

    /** Returns with the lock held, unless it returns 0 or throws. */
    long claimMessage(Lane lane, int bytes) {
        long message = 0;
        lock.lock();
        try {
            long frame = outbound.claim(lane, Frame.messageFrameBytes(bytes));
            if (frame != 0) {
                Memory.setLong(frame, Frame.head(Frame.MESSAGE, bytes));
                message = frame + Frame.HEAD_BYTES;
            }
        } finally {
            if (message == 0) {
                lock.unlock();
            }
        }
        return message;
    }

    /** Leaves a transfer to the thread that serves the sockets. Returns false if the connection has ended. */
    boolean handOver(BulkTransfer transfer) {
        return handoff.add(transfer);
    }

    /** Starts a transfer, and writes what the socket takes of it now. Returns whether that has finished it. */
    boolean startInline(BulkTransfer transfer) {
        boolean goesOn = true;
        for (boolean first = true; goesOn; first = false) {
            lock.lock(); // anew for each turn, so that other threads' messages can pass
            try {
                goesOn = first ? outbound.start(transfer) : outbound.resume(transfer);
            } finally {
                lock.unlock();
            }
        }
        return transfer.isFinished();
    }

    /** Whether the poller will report room in the socket, for something that is still to be written. */
    boolean awaitsRoom() {
        return handoff.isWatchingRoom();
    }

    /** The reply leaves when the read that brought its request has been handled. */
    void noteReply() {
        hasReplies = true;
    }

    /** A hint: whether the last bytes from the peer asked for a reply. */
    boolean wasAnswered() {
        return answered;
    }

    long bytesSent() {
        lock.lock();
        try {
            return outbound.bytesSent();
        } finally {
            lock.unlock();
        }
    }

    // The rest is for the thread that holds the serving lock.

    @Nullable
    TcpSocket socket() {
        return socket;
    }

    boolean needsSocket() {
        return socket == null && !ended;
    }

    long bytesReceived() {
        return inbound.bytesReceived();
    }

    void attach(TcpSocket connected) {
        socket = connected;
        connected.markEstablished();
        poller.modify(connected, TcpPoller.READABLE, peer);
        lock.lock();
        try {
            outbound.attach(connected);
        } finally {
            lock.unlock();
        }
        stream();
    }

    /** Writes the buffered frames, and gives the transfers and the answers a turn. */
    void stream() {
        boolean answerFailed;
        lock.lock();
        try {
            outbound.stream();
            answerFailed = answers.hasUnreportedFailure();
        } finally {
            lock.unlock();
        }
        if (answerFailed) {
            reportFailedAnswer();
        }
    }

    /** Forgets a transfer, wherever it is queued. */
    void cancel(BulkTransfer transfer) {
        lock.lock();
        try {
            outbound.cancel(transfer);
        } finally {
            lock.unlock();
        }
    }

    /** Returns the number of reads that brought something, or ended the connection. */
    int receive() {
        int reads = 0;
        for (TcpSocket open; (open = socket) != null && reads < READS_PER_TURN; ) {
            long result = inbound.receive(open);
            answered = result > 0 ? hasReplies : answered;
            if (hasReplies || hasFreedSlot) {
                stream();
                hasReplies = false;
                hasFreedSlot = false;
            }
            if (result < 0) {
                lose(describeEnd(result));
            }
            reads += result == 0 ? 0 : 1;
            if (result <= 0 || !inbound.isInsideData()) {
                break;
            }
        }
        return reads;
    }

    @Override
    public boolean answer(int slot, int region, long offset, long bytes) {
        hasReplies = true;
        lock.lock();
        try {
            return answers.add(slot, region, offset, bytes);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void onGetFinished() {
        hasFreedSlot = true;
    }

    @Override
    public void refuse(String operation, int region, long offset, long bytes) {
        context.peerFailed(
                peer,
                "sent PE " + context.pe() + " a " + operation + " that cannot be served (" + bytes + " bytes at offset "
                        + offset + " of region " + region
                        + "). Complete all operations on an array before its free().");
    }

    void lose(String reason) {
        if (!ended) {
            loss = reason;
            lostAtNanos = System.nanoTime();
            end();
            if (answers.hasUnreportedFailure()) {
                reportFailedAnswer();
            }
        }
    }

    /** Reports a loss that is at least this old, once. */
    void reportLoss(long nowNanos, long ageNanos) {
        String reason = loss;
        if (reason != null && nowNanos - lostAtNanos >= ageNanos) {
            context.peerFailed(peer, reason);
            loss = null;
        }
    }

    void close() {
        lock.lock();
        try {
            outbound.flush(); // a notice of failure may be waiting
            outbound.detach();
            outbound.release();
        } finally {
            lock.unlock();
        }
        end();
        inbound.release();
    }

    private void end() {
        lock.lock();
        try {
            outbound.detach();
        } finally {
            lock.unlock();
        }
        if (socket != null) {
            poller.removeAndClose(socket);
            socket = null;
        }
        ended = true;
    }

    private void reportFailedAnswer() {
        if (answers.memory.failure() != null) {
            context.receiver().onMemoryFailure(peer, answers.region(), answers.offset(), answers.memory);
        } else {
            refuse("get", answers.region(), answers.offset(), answers.remaining());
        }
        answers.markReported();
    }

    private String describeEnd(long result) {
        int errno = result == Inbound.END_OF_STREAM ? outbound.error() : (int) -result;
        return switch (errno) {
            case 0, Errno.ECONNRESET, Errno.EPIPE ->
                "ended without finalizing: its connection to PE " + context.pe() + " was closed";
            case Errno.EPROTO -> "sent PE " + context.pe() + " a malformed frame";
            case Errno.EFAULT ->
                "had a transfer with memory that PE " + context.pe()
                        + " no longer has. Keep exposed memory open until free().";
            default -> "lost its connection to PE " + context.pe() + ": " + Errno.describe(errno);
        };
    }
}
