package dev.jshmem.btl;

/**
 * One peer's version of a region.
 *
 * @param id what the peer's {@link Receiver#resolve} knows it by
 * @param base the address of offset 0 in the peer's process, or 0 if the region was never registered
 * @param key of the peer's {@link OneSided.Registration}
 * @param keyOffset where in the region that registration starts: 0 for exposed memory, and a block's offset for the heap
 */
public record RemoteRegion(int id, long base, long key, long keyOffset) {
    public static final long NO_KEY = -1;

    /** For a registration that starts at offset 0. */
    public RemoteRegion(int id, long base, long key) {
        this(id, base, key, 0);
    }

    /** The address in the peer's process of an offset. */
    public long address(long offset) {
        return base + offset;
    }

    /** How far an offset lies from the start of the registration, which is how some adapters name memory. */
    public long offsetInRegistration(long offset) {
        return offset - keyOffset;
    }
}
