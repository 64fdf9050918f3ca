package dev.jshmem.runtime.mailbox;

/** What a {@link Backlog} needs of a mailbox's rings. */
interface PacketSink {
    int packetBytes();

    boolean hasRoom(int member);

    /** Sends a packet to a member whose ring has room. */
    void ship(int member, Object packet);

    /** Tells every member, this one too, that this one has begun or ceased to hold too much. */
    void announce(boolean stalled);

    /** Reads what a member's {@link DeliveryPause} has published. */
    long pauseChainOf(int member);
}
