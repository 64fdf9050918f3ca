package dev.jshmem.btl.packet;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.PollLease;
import dev.jshmem.btl.Transport;

/** A transport whose messages go through a {@link PacketSender}, and whose progress thread follows a {@link PollLease}. */
public interface PacketTransport extends Transport {
    PacketSender sender();

    PollLease lease();

    @Override
    default int maxPayloadBytes() {
        return sender().maxPayloadBytes();
    }

    /** Per peer: each has its own {@link ReplyOverflow}. */
    @Override
    default int replyWindowBytes() {
        return ReplyOverflow.WINDOW_BYTES;
    }

    @Override
    default long claim(int pe, Lane lane, int bytes) {
        return sender().claim(pe, lane, bytes);
    }

    @Override
    default void commit(int pe, Lane lane, long address) {
        sender().commit(pe, lane);
    }

    @Override
    default void push() {
        sender().push();
    }

    @Override
    default void beginPolling() {
        lease().beginPolling();
    }

    @Override
    default void endPolling() {
        lease().endPolling();
    }
}
