package dev.jshmem.btl.ofi.fabric;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ADDR_UNSPEC;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_COMPLETION;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_DELIVERY_COMPLETE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_EAGAIN;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_EAVAIL;
import static dev.jshmem.btl.ofi.fabric.FabricObjects.function;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * An endpoint's data path, under its lock. Nothing here allocates.
 *
 * <p>A post returns 0, {@link #AGAIN} or a negated error. Its context is {@link #CONTEXT_BYTES} of native memory, which
 * belong to the provider until the completion that names them. After the endpoint's close, no call reaches the library.
 */
public final class FabricQueues {
    public static final int CONTEXT_BYTES = (int) FabricAbi.CONTEXT.byteSize();

    /** The provider has no room or no connection yet. Only reading the completion queue changes that. */
    public static final int AGAIN = -FI_EAGAIN;

    private static final int BATCH = 16;
    private static final long ENTRY_BYTES = FabricAbi.COMPLETION.byteSize();
    private static final long ENTRY_LENGTH = Struct.offset(FabricAbi.COMPLETION, "len");
    private static final long ERROR_NUMBER = Struct.offset(FabricAbi.ERROR, "err");
    private static final long MESSAGE_PEER = Struct.offset(FabricAbi.RMA_MESSAGE, "addr");
    private static final long MESSAGE_CONTEXT = Struct.offset(FabricAbi.RMA_MESSAGE, "context");
    private static final long LOCAL_LENGTH = Struct.offset(FabricAbi.LOCAL_RANGE, "iov_len");
    private static final long REMOTE_LENGTH = Struct.offset(FabricAbi.REMOTE_RANGE, "len");
    private static final long REMOTE_KEY = Struct.offset(FabricAbi.REMOTE_RANGE, "key");

    /** The entries of one poll. An error entry takes the place of the first ones, and has room to grow. */
    private final long entries;

    @SuppressWarnings({"FieldCanBeLocal", "UnusedVariable"}) // it keeps the memory alive
    private final Arena arena = Arena.ofAuto();

    private final Libfabric library;
    private final long fabric;
    private final long endpoint;
    private final long queue;
    private final MemorySegment receive;
    private final MemorySegment send;
    private final MemorySegment inject;
    private final MemorySegment read;
    private final MemorySegment write;
    private final MemorySegment poll;
    private final MemorySegment readError;
    private final MemorySegment tryWait;

    // The arguments that the library takes by address.
    private final long message;
    private final long localRange;
    private final long remoteRange;
    private final long descriptor;
    private final long queueList;

    private int error;
    private volatile boolean closed;

    FabricQueues(Libfabric library, Struct fabric, Struct endpoint, Struct queue) {
        this.library = library;
        this.fabric = fabric.address();
        this.endpoint = endpoint.address();
        this.queue = queue.address();
        receive = function(endpoint, "msg", FabricAbi.MSG_OPS, "recv");
        send = function(endpoint, "msg", FabricAbi.MSG_OPS, "send");
        inject = function(endpoint, "msg", FabricAbi.MSG_OPS, "inject");
        read = function(endpoint, "rma", FabricAbi.RMA_OPS, "read");
        write = function(endpoint, "rma", FabricAbi.RMA_OPS, "writemsg");
        poll = function(queue, "ops", FabricAbi.CQ_OPS, "read");
        readError = function(queue, "ops", FabricAbi.CQ_OPS, "readerr");
        tryWait = function(fabric, "ops", FabricAbi.FABRIC_OPS, "trywait");
        entries = arena.allocate(BATCH * ENTRY_BYTES, Long.BYTES).address();
        localRange = arena.allocate(FabricAbi.LOCAL_RANGE).address();
        remoteRange = arena.allocate(FabricAbi.REMOTE_RANGE).address();
        descriptor = arena.allocate(Long.BYTES, Long.BYTES).address();
        queueList = arena.allocate(Long.BYTES, Long.BYTES).address();
        Memory.setLong(queueList, this.queue);
        message = Struct.allocate(FabricAbi.RMA_MESSAGE, arena)
                .set("msg_iov", localRange)
                .set("desc", descriptor)
                .set("iov_count", 1)
                .set("rma_iov", remoteRange)
                .set("rma_iov_count", 1)
                .address();
    }

    /** Needs no lock. */
    public boolean isClosed() {
        return closed;
    }

    public long receive(long address, int bytes, long localKey, long context) {
        return closed
                ? AGAIN
                : library.call(receive, endpoint, address, bytes, localKey, FI_ADDR_UNSPEC, context, 0, 0, 0);
    }

    public long send(long peer, long address, int bytes, long localKey, long context) {
        return closed ? AGAIN : library.call(send, endpoint, address, bytes, localKey, peer, context, 0, 0, 0);
    }

    /** As {@link #send}, for a short packet. The buffer is free on return, and no completion follows. */
    public long inject(long peer, long address, int bytes) {
        return closed ? AGAIN : library.call(inject, endpoint, address, bytes, peer, 0, 0, 0, 0, 0);
    }

    public long read(long peer, long address, int bytes, long localKey, long remote, long key, long context) {
        return closed ? AGAIN : library.call(read, endpoint, address, bytes, localKey, peer, remote, key, context, 0);
    }

    /**
     * It completes when the target has the data. With any less, a write that is refused, or is lost with a connection that
     * the provider then mends, would pass for a success.
     */
    public long write(long peer, long address, int bytes, long localKey, long remote, long key, long context) {
        Memory.setLong(localRange, address);
        Memory.setLong(localRange + LOCAL_LENGTH, bytes);
        Memory.setLong(descriptor, localKey);
        Memory.setLong(remoteRange, remote);
        Memory.setLong(remoteRange + REMOTE_LENGTH, bytes);
        Memory.setLong(remoteRange + REMOTE_KEY, key);
        Memory.setLong(message + MESSAGE_PEER, peer);
        Memory.setLong(message + MESSAGE_CONTEXT, context);
        return closed
                ? AGAIN
                : library.call(write, endpoint, message, FI_COMPLETION | FI_DELIVERY_COMPLETE, 0, 0, 0, 0, 0, 0);
    }

    /**
     * Lets the provider work, and returns the number of completions. They can be read without the lock until the next
     * poll. A failed one comes alone.
     */
    public int poll() {
        error = 0;
        long count = closed ? 0 : library.call(poll, queue, entries, BATCH, 0, 0, 0, 0, 0, 0);
        if (count == -FI_EAVAIL) {
            Memory.zero(entries, BATCH * ENTRY_BYTES); // some members are inputs
            count = library.call(readError, queue, entries, 0, 0, 0, 0, 0, 0, 0);
            error = count > 0 ? Math.max(1, Math.abs(Memory.getInt(entries + ERROR_NUMBER))) : 0;
        }
        if (count < 0 && count != AGAIN) {
            library.check("fi_cq_read", count);
        }
        return (int) Math.max(0, count);
    }

    /** A failure that belongs to no request may have any value here. */
    public long context(int completion) {
        return Memory.getLong(entries + completion * ENTRY_BYTES);
    }

    /** The length of a received packet. */
    public int length(int completion) {
        return (int) Memory.getLong(entries + completion * ENTRY_BYTES + ENTRY_LENGTH);
    }

    /** The error of the last poll's completion, or 0. */
    public int error() {
        return error;
    }

    public void check(String call, long status) {
        library.check(call, status);
    }

    public String explain(int errorNumber) {
        return library.explain(errorNumber);
    }

    /** Whether the next completion will make the wait descriptor readable. If not, there is work to poll for. */
    public boolean mayWait() {
        return !closed && (int) library.call(tryWait, fabric, queueList, 1, 0, 0, 0, 0, 0, 0) == 0;
    }

    void markClosed() {
        closed = true;
    }
}
