package dev.jshmem.btl.rdma;

import dev.jshmem.Protection;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.btl.nic.Nic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The heap blocks and exposed regions that are registered now. They also serve as the local side of a transfer. */
final class RegisteredRegions {
    final class Entry implements OneSided.Registration {
        final Nic.MemoryRegion region;
        private final long address;
        private final long bytes;
        private final boolean writable;

        /** One until it is closed, and one for each transfer that uses it. */
        private int users = 1;

        private Entry(Nic.MemoryRegion region, long address, long bytes, boolean writable) {
            this.region = region;
            this.address = address;
            this.bytes = bytes;
            this.writable = writable;
        }

        @Override
        public long key() {
            return region.remoteKey();
        }

        @Override
        public void close() {
            synchronized (RegisteredRegions.this) {
                if (byAddress.remove(this)) {
                    release(this);
                }
            }
        }

        @Override
        public void revoke() {
            close();
            network.awaitTransfersOfPeers();
        }
    }

    private final RdmaNetwork network;
    private final LockedMemory memory;
    private final List<Entry> byAddress = new ArrayList<>();

    RegisteredRegions(RdmaNetwork network, LockedMemory memory) {
        this.network = network;
        this.memory = memory;
    }

    Optional<OneSided.Registration> add(long address, long bytes, Protection protection) {
        Nic.MemoryRegion region = memory.expose(address, bytes, protection);
        if (region == null) {
            return Optional.empty();
        }
        Entry entry = new Entry(region, address, bytes, protection.allows(Protection.WRITE));
        synchronized (this) {
            byAddress.add(firstAfter(address), entry);
        }
        return Optional.of(entry);
    }

    /** An entry that covers the range, until {@link #release}, or null. Where entries overlap it may miss one. */
    synchronized @Nullable Entry acquire(long address, long bytes, boolean toWrite) {
        int index = firstAfter(address) - 1;
        Entry entry = index < 0 ? null : byAddress.get(index);
        if (entry == null || address + bytes > entry.address + entry.bytes || (toWrite && !entry.writable)) {
            return null;
        }
        entry.users++;
        return entry;
    }

    synchronized void release(Entry entry) {
        if (--entry.users == 0) {
            memory.deregister(entry.region);
        }
    }

    private int firstAfter(long address) {
        int low = 0;
        for (int high = byAddress.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (byAddress.get(middle).address <= address) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
