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
    Object cutInto(Object packet) {
        int piece = Math.min(length - cut, ((byte[]) packet).length - Packets.HEADER_BYTES);
        Packets.fill(packet, bytes, cut, cut + piece, length);
        cut += piece;
        return packet;
    }
}
