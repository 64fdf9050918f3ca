package dev.jshmem.spml.channel;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.OneSided;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.send.Batch;
import dev.jshmem.spml.send.Request;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call's work with one peer, as steps that never wait. The calling thread takes them for a blocking call, and a
 * {@link PeerQueue} for one that has returned, so each protocol exists once. The objects are reused, and one thread
 * uses one at a time.
 *
 * <p>First {@link #tryIssue()} waits out what a fence has put before it, and hands the data or the requests to the
 * transport. Then {@link #tryFinish()} waits for every piece, and sends the signal, if there is one.
 */
final class Operation {
    private enum Kind {
        PUT,
        GET,
        /** An atomic whose result nobody wants. */
        UPDATE,
        FETCH,
        SCATTER,
        GATHER
    }

    private enum Stage {
        /** For the operations before a fence. */
        ORDERING,
        /** For the messages that a one-sided transfer must not overtake. */
        FLUSHING,
        ISSUING,
        ISSUED
    }

    final LocalBuffer buffer = new LocalBuffer();
    final Request request;
    final Caller caller;

    /** The next in a queue, a batch or the pool. */
    @Nullable
    Operation next;

    // What the limits of the queues count for it.
    long countedBytes;

    @Nullable
    Object sparedArray;

    private final Channels shared;
    private final BulkTransfer transfer = new BulkTransfer(buffer);

    private PeerQueue queue;
    private Kind kind = Kind.PUT;
    private Stage stage = Stage.ISSUED;
    private long afterOperation;
    private long afterFences;
    private long afterFlush;

    // The data of a put or get: blocks of equal size.
    private Region region;
    private long offset;
    private long position;
    private long blockBytes;
    private long blocksLeft;
    private long stride;
    private long bufferStride;

    /** How much of the current block has been sent or asked for in messages. */
    private long sentBytes;

    /** Null if the data goes in messages. */
    private @Nullable OneSided oneSided;

    private boolean transferStarted;

    /** Whether a write is in place only when the peer has handled a later message. */
    private boolean needsFlush;

    // The atomic: the whole of an update or fetch, the operation of a batch, or the signal of a put.
    private AtomicOp op = AtomicOp.LOAD;
    private int width;
    private Region atomicRegion;
    private long atomicOffset;
    private long operand;
    private long expected;
    private boolean updateUnsent;

    private @Nullable Batch batch;
    private int group;

    Operation(Channels shared, PeerQueue queue, Region region) {
        this.shared = shared;
        this.queue = queue;
        this.region = region;
        atomicRegion = region;
        request = shared.requests.create(buffer);
        caller = new Caller(this, shared);
    }

    /** Makes it ready for one of the {@code set} methods. */
    void reset(PeerQueue peer, Region target) {
        queue = peer;
        region = target;
        stage = Stage.ORDERING;
        afterFences = peer.fences();
        afterOperation = peer.operationBeforeFence();
        oneSided = null;
        transferStarted = false;
        needsFlush = false;
        updateUnsent = false;
        next = null;
    }

    /** A put or get of one block. It chooses the protocol. */
    void setTransfer(boolean put, long remoteOffset, Object local, long localOffset, long bytes) {
        kind = put ? Kind.PUT : Kind.GET;
        offset = remoteOffset;
        position = 0;
        blockBytes = bytes;
        blocksLeft = 1;
        sentBytes = 0;
        buffer.set(local, localOffset);
        if (region.suitsOneSided(queue.link, queue.pe, put, local, bytes)) {
            oneSided = queue.link.oneSided;
        }
        setCallerWaits(true);
        if (!put) {
            request.open(queue.pe, bytes);
        }
    }

    /** Turns a get into one of several blocks. The strides are in bytes. */
    void setBlocks(long blocks, long remoteStride, long localStride) {
        blocksLeft = blocks;
        stride = remoteStride;
        bufferStride = localStride;
        request.open(queue.pe, (blocks - 1) * localStride + blockBytes);
    }

    void setCallerWaits(boolean callerWaits) {
        if (oneSided != null) {
            transfer.setPeer(kind == Kind.PUT, queue.pe, region.remote(queue.pe, queue.link), callerWaits);
        }
    }

    /** Has a put followed by an update of a 64-bit signal. */
    void setSignal(AtomicOp signalOp, Region signalRegion, long signalOffset, long value) {
        setAtomic(signalOp, Long.BYTES, signalRegion, signalOffset, value);
        updateUnsent = true;
    }

    void setUpdate(AtomicOp update, int bytes, long remoteOffset, long value) {
        kind = Kind.UPDATE;
        setAtomic(update, bytes, region, remoteOffset, value);
        updateUnsent = true;
    }

    /** The caller opens the request, which decides where the result goes. */
    void setFetch(AtomicOp fetch, int bytes, long remoteOffset, long value, long expectedValue) {
        kind = Kind.FETCH;
        setAtomic(fetch, bytes, region, remoteOffset, value);
        expected = expectedValue;
    }

    /** One group of a batch: a gather if the operation is a load, for which the caller opens the request. */
    void setBatch(AtomicOp each, int bytes, Batch elements, int peerGroup) {
        kind = each == AtomicOp.LOAD ? Kind.GATHER : Kind.SCATTER;
        op = each;
        width = bytes;
        batch = elements;
        group = peerGroup;
        elements.beginSending(peerGroup);
    }

    /** Lets go of the program's objects. */
    void clear() {
        buffer.clear();
        region = shared.heap;
        atomicRegion = shared.heap;
        batch = null;
    }

    PeerQueue queue() {
        return queue;
    }

    int group() {
        return group;
    }

    boolean isOneSided() {
        return oneSided != null;
    }

    boolean isAtomic() {
        return kind == Kind.UPDATE || kind == Kind.FETCH;
    }

    /** The size of its data, if that is in a buffer which the garbage collector frees. Otherwise 0. */
    long collectedBytes() {
        return (kind == Kind.PUT || kind == Kind.GET) && Buffers.isCollected(buffer.given()) ? blockBytes : 0;
    }

    /** Whether it gets no further unless a thread takes its steps. If not, the transport does the rest. */
    boolean hasUnsent() {
        return stage != Stage.ISSUED || updateUnsent;
    }

    /** Whether a message that is sent now could take effect before it does. */
    boolean canBeOvertaken() {
        return hasUnsent() || transferStarted;
    }

    /** The operation of its queue that it still waits for, or 0. */
    long awaitedOperation() {
        return stage == Stage.ORDERING ? afterOperation : 0;
    }

    /** Why the buffer could not be used to the end, or null. */
    @Nullable
    Throwable failure() {
        return buffer.failure();
    }

    /** The name of its nonblocking form, for a report. */
    String callName() {
        return kind != Kind.PUT ? "getIntoNbi" : updateUnsent ? "putSignalNbi" : "putNbi";
    }

    /** What it waits for, up to the peer's number. */
    String describeWait() {
        if (stage == Stage.ORDERING || stage == Stage.FLUSHING) {
            return "earlier operations to complete at PE ";
        } else if (transferStarted) {
            return "a transfer with PE ";
        }
        return request.isAnswered() ? "room to send to PE " : "a reply from PE ";
    }

    /** Hands as much to the transport as it takes. Returns true when that is all but a final update. */
    boolean tryIssue() {
        if (stage == Stage.ORDERING) {
            if (!queue.hasRetired(afterOperation)) {
                return false;
            }
            afterFlush = flushToFollow();
            stage = Stage.FLUSHING;
        }
        if (stage == Stage.FLUSHING) {
            if (afterFlush != 0 && !shared.flusher.isMet(queue.pe, afterFlush)) {
                return false;
            }
            stage = Stage.ISSUING;
        }
        if (stage == Stage.ISSUING && trySend()) {
            stage = Stage.ISSUED;
            if (needsFlush && !transferStarted) {
                queue.noteWrite(region); // now, since later operations may be issued before this one retires
            }
        }
        return stage == Stage.ISSUED;
    }

    /** For an issued operation. Returns true, once, when it has finished. */
    boolean tryFinish() {
        boolean wasStarted = transferStarted;
        if (!request.isAnswered() || !isTransferFinished()) {
            return false;
        }
        if (needsFlush && wasStarted) {
            queue.noteWrite(region);
        }
        return !updateUnsent || failure() != null || tryUpdate();
    }

    /** Ends it half done, because the job has failed. Nothing touches its buffer after this, and it is not reused. */
    void abandon() {
        request.abandon();
        if (transferStarted && oneSided != null) {
            oneSided.cancel(transfer);
        }
    }

    private void setAtomic(AtomicOp atomic, int bytes, Region target, long targetOffset, long value) {
        op = atomic;
        width = bytes;
        atomicRegion = target;
        atomicOffset = targetOffset;
        operand = value;
    }

    /** The flush that must be confirmed first, or 0. The table in the package's description gives the rules. */
    private long flushToFollow() {
        if (oneSided == null || queue.link.capabilities.followsMessages()) {
            return 0;
        }
        // Over a network, puts with no fence between them stay pipelined. Otherwise order costs next to nothing.
        return kind == Kind.PUT && shared.links.mappedAddress(queue.pe) == 0
                ? queue.flushBeforeFence(afterFences)
                : queue.neededFlush();
    }

    private boolean trySend() {
        return switch (kind) {
            case PUT, GET -> trySendBlocks();
            case UPDATE -> true;
            case FETCH -> trySendFetch();
            case SCATTER, GATHER -> trySendBatch(Objects.requireNonNull(batch));
        };
    }

    private boolean trySendBlocks() {
        for (; blocksLeft > 0; blocksLeft--, offset += stride, position += bufferStride, sentBytes = 0) {
            if (!isTransferFinished()) {
                return false;
            } else if (failure() != null) {
                break;
            } else if (!tryOneSided() && !trySendBlockInMessages()) {
                return false;
            }
        }
        return true;
    }

    /** Returns false if the block must go in messages. Once the transport has declined, all later ones do. */
    private boolean tryOneSided() {
        if (oneSided == null) {
            return false;
        }
        transfer.setRange(offset, position, blockBytes);
        OneSided.Outcome outcome = oneSided.start(transfer);
        if (outcome == OneSided.Outcome.DECLINED) {
            oneSided = null;
            return false;
        }
        queue.link.countOneSided(kind == Kind.PUT);
        transferStarted = outcome == OneSided.Outcome.STARTED;
        needsFlush = kind == Kind.PUT && !queue.link.capabilities.finishedPutIsVisible();
        return true;
    }

    private boolean trySendBlockInMessages() {
        while (sentBytes < blockBytes && failure() == null) {
            int bytes = (int) Math.min(queue.link.maxPayloadBytes, blockBytes - sentBytes);
            boolean sent = kind == Kind.PUT
                    ? shared.sender.tryPut(region, offset + sentBytes, buffer, position + sentBytes, bytes, queue.pe)
                    : shared.sender.tryGet(request, region, offset + sentBytes, position + sentBytes, bytes);
            if (!sent) {
                return false;
            }
            sentBytes += bytes;
        }
        shared.sender.countTransfer(kind == Kind.PUT);
        needsFlush = kind == Kind.PUT;
        return true;
    }

    private boolean trySendFetch() {
        if (!shared.sender.tryFetch(request, op, width, region, atomicOffset, operand, expected)) {
            return false;
        }
        // Its reply completes it. But until then, a one-sided transfer that passes messages could overtake it.
        if (request.hasDestination() && !queue.link.capabilities.followsMessages()) {
            queue.noteWrite(region);
        }
        return true;
    }

    private boolean trySendBatch(Batch elements) {
        while (elements.unsent(group) > 0) {
            boolean sent = kind == Kind.SCATTER
                    ? shared.sender.tryScatter(op, width, region, elements, group)
                    : shared.sender.tryGather(request, width, region, elements, group);
            if (!sent) {
                return false;
            }
        }
        needsFlush = kind == Kind.SCATTER;
        return true;
    }

    private boolean isTransferFinished() {
        transferStarted = transferStarted && !transfer.isFinished();
        return !transferStarted;
    }

    /** A signal is a store only if it is mapped and its data is in place. As a message, it follows the data. */
    private boolean tryUpdate() {
        long address = needsFlush || kind == Kind.UPDATE ? 0 : atomicRegion.directAddress(queue.pe, atomicOffset);
        if (address != 0) {
            op.apply(width, address, operand, 0);
        } else if (shared.sender.tryUpdate(queue.link, op, width, atomicRegion, atomicOffset, operand, queue.pe)) {
            queue.noteWrite(atomicRegion);
            queue.link.transport.push();
        } else {
            return false;
        }
        updateUnsent = false;
        return true;
    }
}
