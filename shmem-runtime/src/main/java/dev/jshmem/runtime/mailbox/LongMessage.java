package dev.jshmem.runtime.mailbox;

/**
 * A message that no packet holds, on its way out. It takes one place in its receiver's queue, and is cut into pieces only
 * as they leave. So nothing comes between its pieces, and no second copy is made.
 */
final class LongMessage {
    /** The packets that it counts as in its {@link Backlog}, until it has left and its buffer is free. */
    final long weight;

    private final byte[] bytes;
    private final int length;
    private int cut;

    LongMessage(byte[] bytes, int length, long weight) {
        this.bytes = bytes;
        this.length = length;
        this.weight = weight;
    }

    boolean hasLeft() {
        return cut == length;
    }

    /** Fills a packet with the next piece, and returns it. */
    byte[] cutInto(byte[] packet) {
        int piece = Math.min(length - cut, packet.length - Packets.HEADER_BYTES);
        Packets.setHeader(packet, Packets.HEADER_BYTES + piece, length);
        System.arraycopy(bytes, cut, packet, Packets.HEADER_BYTES, piece);
        cut += piece;
        return packet;
    }
}
