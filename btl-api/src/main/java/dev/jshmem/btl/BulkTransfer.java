package dev.jshmem.btl;

import org.jspecify.annotations.Nullable;

/**
 * One put or get for a {@link OneSided}. The layer above describes it, and reuses the object. From an answer of
 * {@link OneSided.Outcome#STARTED} until {@link #finish()}, the object and its buffer belong to the transport.
 */
public final class BulkTransfer {
    private static final RemoteRegion NO_REGION = new RemoteRegion(-1, 0, RemoteRegion.NO_KEY);

    private final LocalBuffer buffer;
    private boolean put;
    private int pe;
    private RemoteRegion region = NO_REGION;
    private boolean callerWaits;
    private long offset;
    private long position;
    private long bytes;
    private volatile boolean finished;

    /** For the transport: the bytes that it has set on their way. It starts at 0. */
    public long issuedBytes;

    /** For the transport: the bytes that need nothing more. It starts at 0. */
    public long finishedBytes;

    /** For the transport: the next in a queue, so that queues need no memory of their own. It starts as null. */
    public @Nullable BulkTransfer next;

    /** For the transport: whatever else it keeps with a transfer, such as a registration. It starts as null. */
    public @Nullable Object attachment;

    public BulkTransfer(LocalBuffer buffer) {
        this.buffer = buffer;
    }

    /** Says where the next ranges go to or come from. */
    public void setPeer(boolean isPut, int peer, RemoteRegion peerRegion, boolean isAwaited) {
        put = isPut;
        pe = peer;
        region = peerRegion;
        callerWaits = isAwaited;
    }

    /** Makes it ready to start, with a range of at least one byte. */
    public void setRange(long remoteOffset, long bufferPosition, long length) {
        offset = remoteOffset;
        position = bufferPosition;
        bytes = length;
        issuedBytes = 0;
        finishedBytes = 0;
        next = null;
        attachment = null;
        finished = false;
    }

    public boolean isPut() {
        return put;
    }

    public int pe() {
        return pe;
    }

    public RemoteRegion region() {
        return region;
    }

    /** Where the range starts in {@link #region()}. */
    public long offset() {
        return offset;
    }

    public LocalBuffer buffer() {
        return buffer;
    }

    /** Where the range starts in {@link #buffer()}. */
    public long position() {
        return position;
    }

    public long bytes() {
        return bytes;
    }

    /**
     * Whether the calling thread will poll the transport until this has finished, and so may as well move the data. If
     * not, it has other work, and the progress thread must move it.
     */
    public boolean callerWaits() {
        return callerWaits;
    }

    /**
     * The transport's last access to this object: the data has moved, or the buffer has failed. It only sets a flag, so
     * it may be called under any lock.
     */
    public void finish() {
        finished = true;
    }

    public boolean isFinished() {
        return finished;
    }
}
