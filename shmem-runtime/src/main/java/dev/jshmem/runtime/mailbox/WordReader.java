package dev.jshmem.runtime.mailbox;

import dev.jshmem.Mailbox;
import dev.jshmem.linux.Memory;

/** Reads packets in which each word is a message. */
final class WordReader implements PacketReader {
    private final Mailbox.Handler handler;

    /** The messages already handled in each sender's next packet, when a pause or an exception has interrupted it. */
    private final int[] begun;

    private long handled;

    WordReader(Mailbox.Handler handler, int members) {
        this.handler = handler;
        begun = new int[members];
    }

    @Override
    public boolean read(long packet, int sender, DeliveryPause pause) {
        Mailbox.Handler receiver = handler;
        int count = (Packets.lengthAt(packet) - Packets.HEADER_BYTES) / Long.BYTES;
        int done = begun[sender];
        try {
            while (done < count && !pause.isPaused()) {
                receiver.receive(Memory.getLong(packet + (long) ++done * Long.BYTES), sender);
            }
        } finally {
            handled += done - begun[sender];
            begun[sender] = done;
        }
        if (done == count) {
            begun[sender] = 0;
        }
        return done == count;
    }

    @Override
    public long handled() {
        return handled;
    }
}
