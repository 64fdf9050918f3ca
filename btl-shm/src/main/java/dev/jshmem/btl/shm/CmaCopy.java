package dev.jshmem.btl.shm;

import dev.jshmem.Protection;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.knem.Cma;
import dev.jshmem.linux.Errno;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Bulk transfers by cross-memory attach. */
final class CmaCopy extends KernelCopy {
    static final String NAME = "cma";

    /** From {@code benchmarks/compare --suite exposed}. A tie goes to CMA, which needs no CPU at the target. */
    private static final Capabilities CAPABILITIES =
            capabilities(new Thresholds(16 << 10, 8 << 10, 64 << 10, 32 << 10));

    private final long[] processIds;

    CmaCopy(int me, long[] processIds) {
        super(me, processIds.length);
        this.processIds = processIds;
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
        return Optional.of(new Rights((protection.allows(Protection.READ) ? Rights.READ : 0)
                | (protection.allows(Protection.WRITE) ? Rights.WRITE : 0)));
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
        if ((region.key() & (write ? Rights.WRITE : Rights.READ)) == 0) {
            return Errno.EACCES;
        }
        return write
                ? Cma.write(processIds[pe], region.address(offset), local, localOffset, bytes)
                : Cma.read(processIds[pe], region.address(offset), local, localOffset, bytes);
    }

    /** The kernel keeps nothing for a region, so its key carries the protection. */
    private record Rights(long key) implements Registration {
        static final int READ = 1;
        static final int WRITE = 2;

        @Override
        public void close() {}
    }
}
