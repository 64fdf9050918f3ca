package dev.jshmem.btl.ofi;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_LOCAL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RECV;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_WRITE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_SEND;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_WRITE;

import dev.jshmem.Protection;
import dev.jshmem.btl.nic.Nic;
import dev.jshmem.btl.ofi.fabric.FabricEndpoint;

/** Registers each kind of memory with an endpoint, with the rights that it needs and no more. */
record OfiNic(FabricEndpoint endpoint) implements Nic {
    @Override
    public MemoryRegion registerBuffers(long address, long bytes) {
        return endpoint.register(address, bytes, FI_SEND | FI_RECV | FI_WRITE | FI_READ);
    }

    @Override
    public MemoryRegion registerLocal(long address, long bytes, boolean writable) {
        return endpoint.register(address, bytes, localAccess(writable));
    }

    @Override
    public MemoryRegion registerRemote(long address, long bytes, Protection protection) {
        boolean writable = protection.allows(Protection.WRITE);
        long remote = (protection.allows(Protection.READ) ? FI_REMOTE_READ : 0) | (writable ? FI_REMOTE_WRITE : 0);
        return endpoint.register(address, bytes, remote | localAccess(writable));
    }

    @Override
    public void deregister(MemoryRegion region) {
        endpoint.deregister(region);
    }

    @Override
    public boolean needsLocalKeys() {
        return endpoint.port.demands(FI_MR_LOCAL);
    }

    /**
     * The names are those of the operations: a write reads its buffer. Not {@code FI_SEND}, with which rxm would let peers
     * read the memory.
     */
    private static long localAccess(boolean writable) {
        return FI_WRITE | (writable ? FI_READ : 0);
    }
}
