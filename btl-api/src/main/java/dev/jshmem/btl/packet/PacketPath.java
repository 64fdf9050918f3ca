package dev.jshmem.btl.packet;

import dev.jshmem.btl.nic.BufferPool.Buffer;

/** A transport's way of sending packets to one peer, reliably and in order. It is called under the sender's lock. */
public interface PacketPath {
    /** Whether the peer is lost, or the transport closed. */
    boolean discards();

    /** Whether {@link #send} may be called. If not, a completion or a packet from the peer will make room. */
    boolean hasRoom();

    /** The packets that it has taken and not yet released. */
    int heldPackets();

    /** Whether a request that is committed now should leave alone, and not wait to be packed. */
    boolean sendsAtOnce();

    /** Says that a request waits to be packed. The transport must see to a push within a millisecond, or once there is room. */
    default void onHeldBack() {}

    /** Fills in the header and sends the packet. It releases the buffer when it is done with it, also after a failure. */
    void send(Buffer packet);
}
