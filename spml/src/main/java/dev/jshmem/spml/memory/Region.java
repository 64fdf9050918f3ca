package dev.jshmem.spml.memory;

import dev.jshmem.Protection;
import dev.jshmem.btl.Buffers;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.peers.Link;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of memory that every PE has a version of, and that operations name by its id and an offset.
 *
 * <p>Arrays hold offsets, never addresses. An offset meets a base only here and in {@link RemoteRegion}, so it is right
 * by construction, on every transport.
 */
public final class Region {
    static final int HEAP = 0;
    static final int CONTROL = 1;

    private final int id;
    private final long localBase;
    private final long length;

    /** Where each PE's version can be loaded and stored from here with no further check, or 0. */
    private final long[] directBases;

    /** What each PE has said of its version. Null if nothing was registered, so all versions are alike. */
    private final @Nullable RegionKeys keys;

    /** Null for symmetric memory, which stays mapped. */
    private final @Nullable ExposedMemory exposed;

    /** What a transport that needs no registration is told. */
    private final RemoteRegion unregistered;

    /** What the program has named its exposed memory. */
    private volatile @Nullable String name;

    Region(
            int id,
            long localBase,
            long length,
            long[] directBases,
            @Nullable RegionKeys keys,
            @Nullable ExposedMemory exposed) {
        this.id = id;
        this.localBase = localBase;
        this.length = length;
        this.directBases = directBases;
        this.keys = keys;
        this.exposed = exposed;
        unregistered = new RemoteRegion(id, 0, RemoteRegion.NO_KEY);
    }

    public int id() {
        return id;
    }

    public boolean isHeap() {
        return id == HEAP;
    }

    public boolean isControlZone() {
        return id == CONTROL;
    }

    public long length(int pe) {
        return keys == null || isHeap() ? length : keys.length(pe);
    }

    public Protection protection(int pe) {
        return keys == null ? Protection.READ_WRITE : keys.protection(pe);
    }

    /** Whether an offset in {@code pe}'s version is at an address that is a multiple of {@code width}. */
    public boolean isAligned(int pe, long offset, int width) {
        return ((keys == null ? 0 : keys.base(pe)) + offset & (width - 1)) == 0;
    }

    /** Whether {@code pe}'s version holds this range, and allows this access. */
    public boolean allows(int pe, long offset, long bytes, Protection access) {
        return offset >= 0
                && bytes >= 0
                && bytes <= length(pe) - offset
                && protection(pe).allows(access);
    }

    /** The address here of an offset in {@code pe}'s symmetric memory, or 0 if it must be reached another way. */
    public long directAddress(int pe, long offset) {
        long base = directBases[pe];
        return base == 0 ? 0 : base + offset;
    }

    /** The choice of protocol for memory that is not mapped here: the link's one-sided copy, or else messages. */
    public boolean suitsOneSided(Link link, int pe, boolean put, Object buffer, long bytes) {
        return bytes >= link.thresholds.of(put, Buffers.isNative(buffer))
                && (keys == null ? !link.capabilities.registersHeap() : isReachable(link, pe));
    }

    public RemoteRegion remote(int pe, Link link) {
        return keys == null ? unregistered : keys.remote(id, pe, link);
    }

    /** An address in this PE's version. Access it only between {@link #enter()} and {@link #exit()}. */
    public long localAddress(long offset) {
        return localBase + offset;
    }

    /** This PE's version as a buffer, which needs no {@link #enter()}, since a segment makes its own checks. */
    public MemorySegment localBuffer() {
        return exposed == null ? Memory.ALL : exposed.segment;
    }

    /** Where an offset lies in {@link #localBuffer()}. */
    public long localBufferOffset(long offset) {
        return exposed == null ? localBase + offset : offset;
    }

    /** Keeps this PE's version from being freed until {@link #exit()}. Returns false if the program has closed it. */
    public boolean enter() {
        return exposed == null || exposed.enter();
    }

    /** As {@link #enter()}, for an operation of this PE itself. */
    public void enter(int me, String operation) {
        if (!enter()) {
            throw closedEarly(me, operation);
        }
    }

    /** What an operation of this PE throws when the program has closed the arena of its exposed memory. */
    public IllegalStateException closedEarly(int me, String operation) {
        return new IllegalStateException("PE " + me + ": " + operation + ": the arena of the memory that is exposed as "
                + this + " has been closed. Keep it open until free().");
    }

    /**
     * Ends an access that was entered.
     *
     * @throws InternalError if the memory is a mapped file, and a page that was accessed has no storage behind it
     */
    public void exit() {
        if (exposed != null) {
            exposed.exit();
        }
    }

    /** Throws now what {@link #exit()} would, so that what was read is not passed on. */
    public void throwPendingFault() {
        if (exposed != null) {
            exposed.throwPendingFault();
        }
    }

    /** Applies an operation to an element of this PE's version, which the caller has entered. */
    public long applyLocally(AtomicOp op, int width, long offset, long operand, long expected) {
        if (exposed != null && op.readsAndWrites()) {
            exposed.checkUpdatable(localBase + offset);
        }
        return op.apply(width, localBase + offset, operand, expected);
    }

    /** Has an action run if the program closes the arena of its exposed memory, before that is freed. */
    public void onClose(Runnable action) {
        if (exposed != null) {
            exposed.onClose(action);
        }
    }

    /** Names exposed memory in messages. */
    public void setName(String newName) {
        name = newName;
    }

    /** Ids are reused, so a new region's slot in a set is in the cache, however many others are alive. */
    @Override
    @SuppressWarnings("EqualsHashCode") // each equals only itself
    public int hashCode() {
        return isHeap() ? System.identityHashCode(this) : id;
    }

    @Override
    public String toString() {
        if (id == HEAP || id == CONTROL) {
            return id == HEAP ? "the heap" : "the control zone";
        }
        return name == null ? "region " + id : "region " + id + " (\"" + name + "\")";
    }

    boolean hasKeys() {
        return keys != null;
    }

    /** The same memory, with the keys to one block of it. */
    Region with(RegionKeys blockKeys) {
        return new Region(id, localBase, length, directBases, blockKeys, exposed);
    }

    /** Ends its registrations, and its hold on the program's memory. */
    void release() {
        if (keys != null) {
            keys.close();
        }
        if (exposed != null) {
            exposed.release();
        }
    }

    private boolean isReachable(Link link, int pe) {
        return remote(pe, link).key() != RemoteRegion.NO_KEY;
    }
}
