package dev.jshmem.btl;

import dev.jshmem.Protection;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the registrations of local buffers, and drops the least recently used. For any number of threads.
 *
 * <p>A registration pins pages, so it is worthless once its address has been freed and mapped again. An entry therefore
 * serves only segments of the scope that it was made for, whose memory cannot have been freed while they are alive.
 * The cache does not keep a segment open: the transport must, for as long as it moves data.
 *
 * @param <R> what the device gives for a registration
 */
public final class RegistrationCache<R> implements AutoCloseable {
    /** The device. Several threads may call it at once. */
    public interface Registrar<R> {
        /**
         * Registers a range with exactly this protection. It must not touch the memory, which may have been freed.
         *
         * @throws ErrnoException if the device refuses
         */
        R register(long address, long bytes, Protection protection);

        void deregister(R registration);

        /** Whether this failure means a lack of locked memory, so that it helps to evict an entry and retry. */
        default boolean lacksLockedMemory(ErrnoException failure) {
            return failure.errno() == Errno.ENOMEM;
        }
    }

    /** A registration that covers at least the range that was asked for. */
    public static final class Entry<R> {
        private final WeakReference<MemorySegment.Scope> scope;
        private final long address;
        private final long bytes;
        private final Protection protection;
        private final boolean reusable;

        // Guarded by the cache. The registration is null while it is being made.
        private @Nullable R registration;
        private int users = 1;

        private Entry(MemorySegment segment, long address, long bytes, Protection protection) {
            scope = new WeakReference<>(segment.scope());
            reusable = isCacheable(segment);
            this.address = address;
            this.bytes = bytes;
            this.protection = protection;
        }

        public R registration() {
            return Objects.requireNonNull(registration);
        }

        /** Where the registered range starts. */
        public long address() {
            return address;
        }

        private boolean serves(MemorySegment.Scope owner, long start, long length, Protection needed) {
            return start >= address
                    && start + length <= address + bytes
                    && protection.allows(needed)
                    && scope.refersTo(owner)
                    && reusable
                    && registration != null;
        }

        private boolean isDead() {
            MemorySegment.Scope owner = scope.get();
            return owner == null || !owner.isAlive();
        }

        private long pinnedBytes() {
            return Memory.alignUp(address + bytes, Mapping.PAGE_BYTES) - (address & -Mapping.PAGE_BYTES);
        }
    }

    private final Registrar<R> registrar;
    private final long maxBytes;
    private final int maxEntries;

    /** The most recently used last. A search from that end is short, and ranges may overlap. */
    private final List<Entry<R>> entries = new ArrayList<>();

    private long pinnedBytes;
    private boolean closed;
    private long hits;
    private long misses;
    private long evictions;

    /** Both bounds include the entries in use. Bytes count as whole pages. */
    public RegistrationCache(Registrar<R> registrar, long maxBytes, int maxEntries) {
        this.registrar = registrar;
        this.maxBytes = maxBytes;
        this.maxEntries = maxEntries;
    }

    /** False for the global scope, which does not say when its memory is freed. */
    public static boolean isCacheable(MemorySegment segment) {
        return !segment.scope().equals(Memory.ALL.scope());
    }

    /**
     * Finds or makes a registration for part of a native segment, which lasts at least until {@link #release}. If the
     * segment is not {@linkplain #isCacheable cacheable}, it lasts no longer. A hit allocates nothing.
     *
     * @return null if the device refuses, or if the entries in use leave no room
     * @throws IllegalStateException if the segment has been closed
     */
    public @Nullable Entry<R> acquire(MemorySegment segment, long offset, long bytes, Protection protection) {
        Objects.checkFromIndexSize(offset, bytes, segment.byteSize());
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException("Already closed");
        }
        long address = segment.address() + offset;
        Entry<R> found = find(segment.scope(), address, bytes, protection);
        if (found != null) {
            return found;
        }
        Entry<R> entry = new Entry<>(segment, address, bytes, protection);
        if (!reserve(entry)) {
            return null;
        }
        R registration = null;
        try {
            registration = register(entry); // slow, so other threads' hits do not wait for it
        } finally {
            publish(entry, registration);
        }
        return registration == null ? null : entry;
    }

    /** Ends one {@link #acquire}. */
    public synchronized void release(Entry<?> entry) {
        if (--entry.users == 0 && (closed || !entry.reusable || entry.isDead())) {
            drop(entries.lastIndexOf(entry));
        }
    }

    /** Unpins the memory of dead scopes. Every miss does this; a transport also calls it now and then. */
    public synchronized void sweep() {
        for (int i = entries.size() - 1; i >= 0; i--) {
            if (entries.get(i).users == 0 && (closed || entries.get(i).isDead())) {
                drop(i);
            }
        }
    }

    /** Drops the least recently used entry that is not in use, to make room for any registration. False if there is none. */
    public synchronized boolean evictOne() {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).users == 0) {
                drop(i);
                evictions++;
                return true;
            }
        }
        return false;
    }

    /** Adds {@code hits}, {@code misses}, {@code evictions}, {@code entries} and {@code bytes}, each after the prefix. */
    public synchronized void addCounters(String prefix, Map<String, Long> counters) {
        counters.put(prefix + "hits", hits);
        counters.put(prefix + "misses", misses);
        counters.put(prefix + "evictions", evictions);
        counters.put(prefix + "entries", (long) entries.size());
        counters.put(prefix + "bytes", pinnedBytes);
    }

    /** Drops every entry, those in use when they are released, and makes no more. */
    @Override
    public synchronized void close() {
        closed = true;
        sweep();
    }

    private synchronized @Nullable Entry<R> find(
            MemorySegment.Scope scope, long address, long bytes, Protection needed) {
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry<R> entry = entries.get(i);
            if (entry.serves(scope, address, bytes, needed)) {
                entries.add(entries.remove(i));
                entry.users++;
                hits++;
                return entry;
            }
        }
        misses++;
        return null;
    }

    private synchronized boolean reserve(Entry<R> entry) {
        sweep();
        if (closed || entry.pinnedBytes() > maxBytes) {
            return false;
        }
        while (entries.size() >= maxEntries || entry.pinnedBytes() > maxBytes - pinnedBytes) {
            if (!evictOne()) {
                return false;
            }
        }
        entries.add(entry);
        pinnedBytes += entry.pinnedBytes();
        return true;
    }

    private @Nullable R register(Entry<R> entry) {
        for (int retries = 0; ; retries++) {
            try {
                return registrar.register(entry.address, entry.bytes, entry.protection);
            } catch (ErrnoException e) {
                if (retries == maxEntries || !registrar.lacksLockedMemory(e) || !evictOne()) {
                    return null;
                }
            }
        }
    }

    private synchronized void publish(Entry<R> entry, @Nullable R registration) {
        entry.registration = registration;
        if (registration == null) {
            drop(entries.lastIndexOf(entry));
        }
    }

    private void drop(int index) {
        Entry<R> entry = entries.remove(index);
        pinnedBytes -= entry.pinnedBytes();
        if (entry.registration != null) {
            registrar.deregister(entry.registration);
        }
    }
}
