package dev.jshmem.btl.verbs;

import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.verbs.BufferPool.Buffer;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Takes completions from the device, and delivers the packets among them. For one thread at a time.
 *
 * <p>All connections share the receive buffers. When those run out, the senders' adapters wait and retry. Nothing here
 * waits for a peer, so buffers always come back, and two PEs that flood each other both get on.
 */
final class Poller {
    private static final int BATCH = 16;

    private final MemorySegment completions = Arena.ofAuto().allocate(BATCH * Completion.BYTES, Long.BYTES);
    private final Device device;
    private final Connections connections;
    private final Receiver receiver;
    private final BufferPool buffers;

    // They outlast an exception from the receiver, so that the rest of its batch is not lost.
    private int next;
    private int count;

    Poller(Device device, Connections connections, Receiver receiver) {
        this.device = device;
        this.connections = connections;
        this.receiver = receiver;
        buffers = new BufferPool(device, Device.SHARED_RECEIVES, Packet.BYTES);
        for (Buffer buffer; (buffer = buffers.take()) != null; ) {
            postReceive(buffer);
        }
    }

    /** Returns the number of completions. */
    int poll() {
        if (next == count) {
            int polled = device.poll(completions.address(), BATCH);
            next = 0;
            count = polled;
        }
        int work = count - next;
        while (next < count) {
            long completion = completions.address() + next++ * Completion.BYTES;
            if (Completion.kind(completion) == Completion.RECEIVE) {
                receive(completion);
            } else {
                keepBooks(completion);
            }
        }
        return work;
    }

    private void keepBooks(long completion) {
        connections.lock.lock();
        try {
            switch (Completion.kind(completion)) {
                case Completion.REQUEST -> connections.onCompletion(completion);
                case Completion.DATAGRAM_SEND -> connections.handshake.sent(completion);
                default -> connections.onDatagram(completion);
            }
        } finally {
            connections.lock.unlock();
        }
    }

    /** A receive fails only with its queue pair, whose next request or probe then reports the peer. */
    private void receive(long completion) {
        Buffer buffer = buffers.get(Completion.number(completion));
        try {
            if (Completion.status(completion) == Completion.SUCCESS) {
                deliver(buffer.address, Completion.length(completion), Completion.queuePair(completion));
            }
        } finally {
            postReceive(buffer);
        }
    }

    private void deliver(long packet, int bytes, int queuePair) {
        long source = bytes >= Packet.HEADER_BYTES ? Memory.getLong(packet) : -1;
        connections.lock.lock();
        try {
            if (!connections.admit(source, queuePair)) {
                throw malformed(source, bytes);
            }
        } finally {
            connections.lock.unlock();
        }
        long end = packet + bytes;
        for (long record = packet + Packet.HEADER_BYTES; record < end; ) {
            int length = end - record >= Packet.LENGTH_BYTES ? Packet.messageBytes(record) : -1;
            if (length < 0 || length > end - record - Packet.LENGTH_BYTES) {
                throw malformed(source, bytes);
            }
            receiver.onMessage((int) source, record + Packet.LENGTH_BYTES, length);
            record += Packet.recordBytes(length);
        }
    }

    private void postReceive(Buffer buffer) {
        device.postReceive(
                Completion.id(Completion.RECEIVE, 0, buffer.index), buffer.address, Packet.BYTES, buffer.localKey);
    }

    private static IllegalStateException malformed(long source, int bytes) {
        return new IllegalStateException(
                "a packet of " + bytes + " bytes that claims to be from PE " + source + " is malformed");
    }
}
