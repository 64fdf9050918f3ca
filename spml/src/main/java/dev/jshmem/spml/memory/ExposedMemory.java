package dev.jshmem.spml.memory;

import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Threads;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The program's own memory behind a region. The program may close its arena too early, as when an exception passes a
 * try-with-resources, and a mapped file may be cut short. Neither may crash the JVM.
 *
 * <p>So code that accesses it by address does so between {@link #enter()} and {@link #exit()}. A close of the arena
 * refuses new entries, and waits for the current ones before the memory is freed.
 */
final class ExposedMemory implements Runnable {
    private static final long NAP_NANOS = 50_000;

    /** Holding it keeps an automatic arena's memory alive. */
    final MemorySegment segment;

    private final int regionId;
    private final boolean fileBacked;
    private final AtomicInteger users = new AtomicInteger();
    private final List<Runnable> closeActions = new CopyOnWriteArrayList<>();
    private final @Nullable CloseWatch watch;
    private volatile boolean closed;

    ExposedMemory(int regionId, MemorySegment segment) {
        this.regionId = regionId;
        this.segment = segment;
        fileBacked = segment.isMapped();
        if (fileBacked) {
            Memory.addFileBackedRanges(1);
        }
        watch = watchOrNull(segment);
        if (watch != null) {
            watch.add(this);
        }
        if (!segment.scope().isAlive()) { // another thread has closed it during the expose
            closed = true;
        }
    }

    /** Has an action run when the arena is closed, before the memory is freed. It runs at once if that is past. */
    void onClose(Runnable action) {
        closeActions.add(action);
        if (closed) {
            action.run();
        }
    }

    /** Returns false if the arena has been closed. */
    boolean enter() {
        users.incrementAndGet();
        if (closed) {
            users.decrementAndGet();
            return false;
        }
        return true;
    }

    /** @throws InternalError if a file had no storage behind a page that was accessed */
    void exit() {
        try {
            throwPendingFault();
        } finally {
            users.decrementAndGet();
        }
    }

    void throwPendingFault() {
        if (fileBacked) {
            Memory.throwPendingFault();
        }
    }

    /** The JVM survives a fault in a load, a store or a copy, but not in every read-modify-write. */
    void checkUpdatable(long address) {
        if (fileBacked && !Mapping.populate(address & -Mapping.PAGE_BYTES, Mapping.PAGE_BYTES)) {
            throw new InternalError("a page of a mapped file has no storage behind it");
        }
    }

    /** The region is gone, so the arena's close is of no more concern. */
    void release() {
        if (watch != null) {
            watch.remove(this);
        }
        if (fileBacked) {
            Memory.addFileBackedRanges(-1);
        }
    }

    /** The arena is being closed. */
    @Override
    public void run() {
        closed = true;
        for (Runnable action : closeActions) {
            action.run();
        }
        while (users.get() > 0) {
            Threads.nap(NAP_NANOS);
        }
    }

    /** As {@link Region#hashCode()}. */
    @Override
    @SuppressWarnings("EqualsHashCode") // each equals only itself
    public int hashCode() {
        return regionId;
    }

    private static @Nullable CloseWatch watchOrNull(MemorySegment segment) {
        try {
            return CloseWatch.of(segment.scope());
        } catch (IllegalStateException alreadyClosed) {
            return null;
        }
    }
}
