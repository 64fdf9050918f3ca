package dev.jshmem.runtime.mailbox;

/** Turns the packets of one kind of mailbox into calls of its handler. One thread at a time. */
interface PacketReader {
    /**
     * Handles the messages of the packet at an address, and returns whether it has reached the end. After a pause or an
     * exception, the next call for this sender has the same packet, and goes on behind the last message that was begun.
     */
    boolean read(long packet, int sender, DeliveryPause pause);

    /** Grows whenever a read has run the handler. */
    long handled();
}
