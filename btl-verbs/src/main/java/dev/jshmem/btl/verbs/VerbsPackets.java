package dev.jshmem.btl.verbs;

import dev.jshmem.btl.packet.PacketFormat;

/** What one SEND carries. A packet's header is one word: the source PE. */
final class VerbsPackets {
    static final PacketFormat FORMAT = new PacketFormat(Long.BYTES, 8 << 10);

    /** How many a PE can have on their way, or waiting for it. */
    static final int SEND_BUFFERS = 64;

    /** Stands in place of the source in a packet that only tries a path, and holds no records. */
    static final long TRIAL = -2;

    /** The largest MTU. */
    static final int TRIAL_BYTES = 4096;

    private VerbsPackets() {}
}
