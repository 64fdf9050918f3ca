package dev.jshmem.spml.send;

import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.Lane;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.Transport;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.Link;
import dev.jshmem.spml.peers.Links;

/**
 * The origin's half of the send protocol: it writes the messages for the target's {@link Server}. Each method sends one,
 * or does nothing and says so if there is no room for it or for its reply.
 */
public final class Sender {
    private final Links links;
    private final SendCounters counters;

    public Sender(Links links, SendCounters counters) {
        this.links = links;
        this.counters = counters;
    }

    /** Counts a bulk put or get, whatever the number of its messages. */
    public void countTransfer(boolean put) {
        counters.count(put ? SendCounters.Event.SEND_PUT : SendCounters.Event.SEND_GET);
    }

    /**
     * Sends at most {@link Link#maxPayloadBytes}.
     *
     * @param source a buffer, whose failure is thrown, or a {@link LocalBuffer}, which keeps it
     */
    public boolean tryPut(Region region, long offset, Object source, long sourceOffset, int bytes, int pe) {
        Transport transport = links.to(pe).transport;
        long message = transport.claim(pe, Lane.REQUEST, Frames.PAYLOAD + bytes);
        if (message == 0) {
            return false;
        }
        long head = Frames.NOTHING;
        try {
            Memory.setLong(message + Frames.OFFSET, offset);
            if (read(source, sourceOffset, message + Frames.PAYLOAD, bytes)) {
                head = Frames.head(Frames.PUT, 0, 0, region.id());
            }
        } finally { // another thread may have closed the buffer, and a claim left open would block the lane
            Memory.setLong(message, head);
            transport.commit(pe, Lane.REQUEST, message);
        }
        return true;
    }

    /** Where the transport can, updates of one kind that follow each other share a message. */
    public boolean tryUpdate(Link link, AtomicOp op, int width, Region region, long offset, long operand, int pe) {
        if (link.appends
                ? !link.transport.tryAppend(pe, Frames.head(Frames.SCATTER, op, width, region.id()), offset, operand)
                : !tryUpdateAlone(
                        link.transport, Frames.head(Frames.UPDATE, op, width, region.id()), offset, operand, pe)) {
            return false;
        }
        counters.count(op == AtomicOp.STORE ? SendCounters.Event.SEND_PUT : SendCounters.Event.SEND_ATOMIC);
        return true;
    }

    /** Asks for at most {@link Link#maxPayloadBytes}, which will land at {@code position} of the destination. */
    public boolean tryGet(Request request, Region region, long offset, long position, int bytes) {
        long message = claimRequest(request, Frames.GET_BYTES, bytes);
        if (message == 0) {
            return false;
        }
        Memory.setLong(message + Frames.POSITION, position);
        Memory.setLong(message + Frames.REQUEST_OFFSET, offset);
        Memory.setLong(message + Frames.LENGTH, bytes);
        commit(request.pe(), message, Frames.head(Frames.GET, 0, 0, region.id()));
        return true;
    }

    public boolean tryFetch(
            Request request, AtomicOp op, int width, Region region, long offset, long operand, long expected) {
        long message = claimRequest(request, Frames.FETCH_BYTES, width);
        if (message == 0) {
            return false;
        }
        Memory.setLong(message + Frames.EXPECTED, expected);
        Memory.setLong(message + Frames.REQUEST_OFFSET, offset);
        Memory.setLong(message + Frames.REQUEST_OPERAND, operand);
        commit(request.pe(), message, Frames.head(Frames.FETCH, op, width, region.id()));
        counters.count(op == AtomicOp.LOAD ? SendCounters.Event.SEND_GET : SendCounters.Event.SEND_ATOMIC);
        return true;
    }

    /** Sends as many of a group's unsent elements as one message holds. */
    public boolean tryScatter(AtomicOp op, int width, Region region, Batch batch, int group) {
        int pe = batch.pe(group);
        Link link = links.to(pe);
        int count = Math.min(batch.unsent(group), link.maxPayloadBytes / Frames.PAIR_BYTES);
        long message = link.transport.claim(pe, Lane.REQUEST, Frames.PAYLOAD + count * Frames.PAIR_BYTES);
        if (message == 0) {
            return false;
        }
        batch.sendPairs(group, count, message + Frames.PAYLOAD);
        commit(pe, message, Frames.head(Frames.SCATTER, op, width, region.id()));
        counters.count(SendCounters.Event.SEND_SCATTER);
        return true;
    }

    /** Asks for as many of a group's unsent elements as one reply holds. They land in the order of the group. */
    public boolean tryGather(Request request, int width, Region region, Batch batch, int group) {
        int count = Math.min(batch.unsent(group), links.to(request.pe()).maxPayloadBytes / Long.BYTES);
        long message = claimRequest(request, Frames.GATHER_OFFSETS + count * Long.BYTES, count * Long.BYTES);
        if (message == 0) {
            return false;
        }
        Memory.setLong(message + Frames.POSITION, (long) (batch.count(group) - batch.unsent(group)) * Long.BYTES);
        batch.sendOffsets(group, count, message + Frames.GATHER_OFFSETS);
        commit(request.pe(), message, Frames.head(Frames.GATHER, AtomicOp.LOAD, width, region.id()));
        counters.count(SendCounters.Event.SEND_GATHER);
        return true;
    }

    private static boolean tryUpdateAlone(Transport transport, long head, long offset, long operand, int pe) {
        long message = transport.claim(pe, Lane.REQUEST, Frames.UPDATE_BYTES);
        if (message == 0) {
            return false;
        }
        Memory.setLong(message, head);
        Memory.setLong(message + Frames.OFFSET, offset);
        Memory.setLong(message + Frames.OPERAND, operand);
        transport.commit(pe, Lane.REQUEST, message);
        return true;
    }

    private static boolean read(Object source, long offset, long toAddress, int bytes) {
        if (source instanceof LocalBuffer buffer) {
            return buffer.read(offset, toAddress, bytes);
        }
        Buffers.read(source, offset, toAddress, bytes);
        return true;
    }

    /** Claims room for a request and for its reply, and writes its id. Returns 0 if either has no room. */
    private long claimRequest(Request request, int bytes, int replyBytes) {
        int pe = request.pe();
        Link link = links.to(pe);
        if (!link.replyWindow.tryReserve(pe, replyBytes)) {
            return 0;
        }
        long message = link.transport.claim(pe, Lane.REQUEST, bytes);
        if (message == 0) {
            link.replyWindow.release(pe, replyBytes);
        } else {
            Memory.setLong(message + Frames.ID, request.ask(replyBytes));
        }
        return message;
    }

    private void commit(int pe, long message, long head) {
        Memory.setLong(message, head);
        links.to(pe).transport.commit(pe, Lane.REQUEST, message);
    }
}
