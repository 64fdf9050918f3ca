package dev.jshmem.btl.shm;

import dev.jshmem.Protection;
import dev.jshmem.btl.RegistrationCache;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.knem.Knem;
import dev.jshmem.linux.ErrnoException;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Bulk transfers by knem. A registration's key is its cookie. */
final class KnemCopy extends KernelCopy {
    static final String NAME = "knem";

    private static final Capabilities CAPABILITIES = capabilities(new Thresholds(16 << 10, 4 << 10, 64 << 10, 8 << 10));

    /** knem's pages do not count against the locked-memory limit, so that cannot be the bound. */
    private static final long MAX_CACHED_BYTES = 256 << 20;

    private static final int MAX_CACHED_REGIONS = 256;

    private final Knem knem;
    private final RegistrationCache<Region> cache;

    KnemCopy(int me, int size, Knem knem) {
        super(me, size);
        this.knem = knem;
        cache = new RegistrationCache<>(new Registrar(), MAX_CACHED_BYTES, MAX_CACHED_REGIONS);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public Optional<Registration> register(MemorySegment memory, Protection protection) {
        if (memory.isMapped()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Region(knem.createRegion(memory.address(), memory.byteSize(), protection)));
        } catch (ErrnoException e) {
            return Optional.empty();
        }
    }

    @Override
    int copy(
            boolean write,
            int pe,
            RemoteRegion region,
            long offset,
            MemorySegment local,
            long localOffset,
            long bytes) {
        // A mapped file can lose its pages while its scope lives, and pinning them would make them dirty.
        RegistrationCache.Entry<Region> entry = RegistrationCache.isCacheable(local) && !local.isMapped()
                ? cache.acquire(local, localOffset, bytes, write ? Protection.READ : Protection.WRITE)
                : null;
        if (entry == null) {
            return write
                    ? knem.write(region.key(), offset, local, localOffset, bytes)
                    : knem.read(region.key(), offset, local, localOffset, bytes);
        }
        try {
            long cookie = entry.registration().key();
            long within = local.address() + localOffset - entry.address();
            return write
                    ? knem.copy(cookie, within, region.key(), offset, bytes, local)
                    : knem.copy(region.key(), offset, cookie, within, bytes, local);
        } finally {
            cache.release(entry);
        }
    }

    @Override
    void tidy() {
        cache.sweep();
    }

    @Override
    void addCounters(Map<String, Long> counters) {
        super.addCounters(counters);
        cache.addCounters("vader.cache.", counters);
    }

    @Override
    void close() {
        cache.close();
        knem.close();
    }

    @Override
    public String toString() {
        return NAME + " through " + knem;
    }

    private final class Region implements Registration {
        private final long cookie;

        /** A second destroy would hit whichever region has the cookie by then. */
        private final AtomicBoolean destroyed = new AtomicBoolean();

        Region(long cookie) {
            this.cookie = cookie;
        }

        @Override
        public long key() {
            return cookie;
        }

        @Override
        public void close() {
            if (!destroyed.getAndSet(true)) {
                knem.destroyRegion(cookie);
            }
        }
    }

    private final class Registrar implements RegistrationCache.Registrar<Region> {
        @Override
        public Region register(long address, long bytes, Protection protection) {
            return new Region(knem.createRegion(address, bytes, protection));
        }

        @Override
        public void deregister(Region region) {
            region.close();
        }
    }
}
