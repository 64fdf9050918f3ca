package dev.jshmem.btl.verbs;

import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.nic.BufferPool;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.packet.PacketFormat;
import dev.jshmem.btl.verbs.connect.VerbsConnections;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.WorkCompletion;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Takes completions from the device, and delivers the packets among them. For one thread at a time.
 *
 * <p>All connections share the receive buffers. When those run out, the senders' adapters wait and retry. Nothing here
 * waits for a peer, so buffers always come back, and two PEs that flood each other both make progress.
 */
final class CompletionPoller {
    private static final int BATCH = 16;

    private final MemorySegment completions = Arena.ofAuto().allocate(BATCH * WorkCompletion.BYTES, Long.BYTES);
    private final Device device;
    private final VerbsConnections connections;
    private final Receiver receiver;
    private final BufferPool buffers;

    // Fields and not locals, so that an exception from the receiver does not lose the rest of the batch.
    private int next;
    private int count;

    CompletionPoller(Device device, VerbsConnections connections, Receiver receiver) {
        this.device = device;
        this.connections = connections;
        this.receiver = receiver;
        buffers = new BufferPool(device, device.sharedReceives(), VerbsPackets.FORMAT.bytes());
        for (Buffer buffer; (buffer = buffers.take()) != null; ) {
            postReceive(buffer);
        }
    }

    /** Returns the number of completions. */
    int poll() {
        refill();
        int work = count - next;
        while (next < count) {
            handle(completions.address() + next++ * WorkCompletion.BYTES);
        }
        return work;
    }

    /** For the trial. A peer that has seen its end may already send messages, which this PE is not ready to serve. */
    int pollUpToAMessage() {
        refill();
        int first = next;
        while (next < count && !isMessage(completions.address() + next * WorkCompletion.BYTES)) {
            handle(completions.address() + next++ * WorkCompletion.BYTES);
        }
        return next - first;
    }

    private void refill() {
        if (next == count) {
            int polled = device.poll(completions.address(), BATCH);
            next = 0;
            count = polled;
        }
    }

    private boolean isMessage(long completion) {
        return WorkCompletion.kind(completion) == WorkCompletion.RECEIVE
                && WorkCompletion.status(completion) == WorkCompletion.SUCCESS
                && Memory.getLong(buffers.get(WorkCompletion.number(completion)).address) != VerbsPackets.TRIAL;
    }

    private void handle(long completion) {
        if (WorkCompletion.kind(completion) == WorkCompletion.RECEIVE) {
            receive(completion);
        } else {
            dispatch(completion);
        }
    }

    private void dispatch(long completion) {
        connections.lock.lock();
        try {
            switch (WorkCompletion.kind(completion)) {
                case WorkCompletion.REQUEST -> connections.onCompletion(completion);
                case WorkCompletion.DATAGRAM_SEND -> connections.handshake.sent(completion);
                default -> connections.onDatagram(completion);
            }
        } finally {
            connections.lock.unlock();
        }
    }

    /** A receive fails only with its queue pair, whose next request or probe then reports the peer. */
    private void receive(long completion) {
        Buffer buffer = buffers.get(WorkCompletion.number(completion));
        try {
            if (isMessage(completion)) {
                deliver(buffer.address, WorkCompletion.length(completion), WorkCompletion.queuePair(completion));
            }
        } finally {
            postReceive(buffer);
        }
    }

    private void deliver(long packet, int bytes, int queuePair) {
        long source = bytes >= Long.BYTES ? Memory.getLong(packet) : -1;
        connections.lock.lock();
        try {
            if (!connections.admit(source, queuePair)) {
                throw PacketFormat.malformed(source, bytes);
            }
        } finally {
            connections.lock.unlock();
        }
        VerbsPackets.FORMAT.deliver((int) source, packet, bytes, receiver);
    }

    private void postReceive(Buffer buffer) {
        device.postReceive(
                WorkCompletion.id(WorkCompletion.RECEIVE, 0, buffer.index),
                buffer.address,
                VerbsPackets.FORMAT.bytes(),
                (int) buffer.localKey);
    }
}
