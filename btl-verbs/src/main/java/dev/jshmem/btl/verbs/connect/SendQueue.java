package dev.jshmem.btl.verbs.connect;

import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.rdma.RdmaPath;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of one reliable queue pair's requests, which are numbered from 1. Under {@link VerbsConnections#lock}.
 *
 * <p>Requests complete in the order of their posting, so one completion stands for all before it. An adapter frees the
 * slot of an unsignalled request only when such a later completion is polled. So slots are counted here, and at least
 * every {@link #SIGNAL_INTERVAL}th request is signalled, which means that a full queue always has a completion to come.
 */
public final class SendQueue {
    /** The slots that are kept for RDMA transfers, which take no others. So transfers and messages never starve each other. */
    private static final int MAX_PIECES = RdmaPath.MAX_REQUESTS;

    /** Half of {@link #MAX_SIGNALLED}, which leaves the other half to messages. */
    public static final int MAX_PIECES_OF_ALL_QUEUES = Device.COMPLETIONS / 8;

    private static final int SIGNAL_INTERVAL = Device.QUEUE_DEPTH / 4;

    /** The rest of the completion queue is for datagrams, and the requests that a failure flushes. */
    private static final int MAX_SIGNALLED = Device.COMPLETIONS / 4;

    /** What all send queues count together. */
    static final class Totals {
        long sends;
        long writes;
        long reads;
        long inline;
        long signalled;
        private int completionsDue;
    }

    final Device.Reliable queuePair;

    private final int pe;
    private final Totals totals;
    private final @Nullable Buffer[] buffers = new Buffer[Device.QUEUE_DEPTH];
    private final String[] operations = new String[Device.QUEUE_DEPTH];
    private long posted;
    private long lastSignalled;
    private int completionsDue;
    private int heldBuffers;
    private volatile long completed;

    SendQueue(int pe, Device.Reliable queuePair, Totals totals) {
        this.pe = pe;
        this.queuePair = queuePair;
        this.totals = totals;
    }

    /** Whether there is room for a request that is no piece of a transfer. */
    public boolean hasRoom() {
        return posted - completed < Device.QUEUE_DEPTH - MAX_PIECES && totals.completionsDue < MAX_SIGNALLED;
    }

    public boolean awaitsCompletion() {
        return completionsDue > 0;
    }

    /** The packets in flight. A completion will release each. */
    public int heldBuffers() {
        return heldBuffers;
    }

    /** Needs no lock. */
    long completed() {
        return completed;
    }

    /**
     * Posts one request, for which there is room, and returns its number.
     *
     * @param owned the buffer to release as soon as the device is done with it, if any
     * @param awaited whether someone will wait for this very request
     */
    public long post(
            int opcode,
            long address,
            int bytes,
            int localKey,
            long remote,
            int remoteKey,
            @Nullable Buffer owned,
            boolean awaited) {
        long number = posted + 1;
        // ibv_post_send(3): a buffer is free when the call returns if it was sent inline, else after a completion.
        boolean inline = opcode != Abi.IBV_WR_RDMA_READ && bytes > 0 && bytes <= queuePair.maxInlineBytes();
        boolean signal = awaited || (owned != null && !inline) || number - lastSignalled >= SIGNAL_INTERVAL;
        int flags = (inline ? Abi.IBV_SEND_INLINE : 0) | (signal ? Abi.IBV_SEND_SIGNALED : 0);
        queuePair.post(
                WorkCompletion.id(WorkCompletion.REQUEST, pe, number),
                opcode,
                flags,
                address,
                bytes,
                localKey,
                remote,
                remoteKey);
        posted = number;
        operations[slot(number)] = count(opcode, bytes);
        if (inline) {
            totals.inline++;
        }
        if (signal) {
            lastSignalled = number;
            completionsDue++;
            totals.completionsDue++;
            totals.signalled++;
        }
        if (owned != null && inline) {
            owned.release();
        } else if (owned != null) {
            heldBuffers++;
            buffers[slot(number)] = owned;
        }
        return number;
    }

    /** Handles a successful completion, which carries the low bits of its request's number. */
    void complete(long lowBits) {
        completionsDue--;
        totals.completionsDue--;
        long number = completed + ((lowBits - completed) & WorkCompletion.NUMBER_MASK);
        releaseUpTo(number);
        completed = number;
    }

    /** For an error message: the kind of the request whose number has these low bits. */
    String operation(long lowBits) {
        return operations[slot(lowBits)];
    }

    /** Destroys the queue pair. Requests in flight never complete. */
    void destroy() {
        queuePair.destroy();
        releaseUpTo(posted);
        totals.completionsDue -= completionsDue;
        completionsDue = 0;
    }

    private void releaseUpTo(long last) {
        for (long number = completed + 1; number <= last; number++) {
            Buffer buffer = buffers[slot(number)];
            if (buffer != null) {
                buffers[slot(number)] = null;
                heldBuffers--;
                buffer.release();
            }
        }
    }

    /** Counts an operation, and returns its name. */
    private String count(int opcode, int bytes) {
        if (opcode == Abi.IBV_WR_SEND) {
            totals.sends++;
            return "a SEND";
        } else if (opcode == Abi.IBV_WR_RDMA_READ) {
            totals.reads++;
            return "an RDMA READ";
        } else if (bytes == 0) {
            return "a check for a sign of life";
        }
        totals.writes++;
        return "an RDMA WRITE";
    }

    private static int slot(long number) {
        return (int) (number % Device.QUEUE_DEPTH);
    }
}
