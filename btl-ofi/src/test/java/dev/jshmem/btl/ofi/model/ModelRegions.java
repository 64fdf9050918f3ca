package dev.jshmem.btl.ofi.model;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_KEY_NOTAVAIL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ENDPOINT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_LOCAL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_PROV_KEY;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_VIRT_ADDR;
import static dev.jshmem.btl.ofi.model.ModelLibfabric.require;

import dev.jshmem.btl.nic.Struct;
import java.util.HashMap;
import java.util.Map;

/** The registrations of one modelled domain. */
final class ModelRegions {
    static final class Region {
        final Struct struct;
        final long address;
        final long bytes;
        final long access;
        final long key;
        boolean bound;
        boolean enabled;

        Region(Struct struct, long address, long bytes, long access, long key) {
            this.struct = struct;
            this.address = address;
            this.bytes = bytes;
            this.access = access;
            this.key = key;
        }

        boolean allows(long start, long length, long needed) {
            return enabled && start >= address && start + length <= address + bytes && (access & needed) == needed;
        }
    }

    private final ModelProvider provider;
    private final Map<Long, Region> byKey = new HashMap<>();
    private final Map<Long, Region> byDescriptor = new HashMap<>();
    private long nextKey;

    ModelRegions(ModelProvider provider) {
        this.provider = provider;
    }

    Region register(Struct struct, long address, long bytes, long access, long wantedKey) {
        long key = provider.demands(FI_MR_PROV_KEY) ? nextKey++ : wantedKey; // the first is 0, which is valid
        require(provider.keyBytes == 8 || key >>> (8 * provider.keyBytes) == 0, "the key " + key + " is too wide");
        Region region = new Region(struct, address, bytes, access, key);
        require(byKey.put(key, region) == null, "the key " + key + " is in use");
        byDescriptor.put(~struct.address(), region);
        struct.set("mem_desc", ~struct.address()).set("key", FI_KEY_NOTAVAIL);
        if (!provider.demands(FI_MR_ENDPOINT)) {
            enable(region);
        }
        return region;
    }

    void enable(Region region) {
        require(region.bound == provider.demands(FI_MR_ENDPOINT), "a region is enabled before it is bound");
        region.enabled = true;
        region.struct.set("key", region.key);
    }

    void close(Region region) {
        region.enabled = false;
        byKey.remove(region.key);
        byDescriptor.remove(~region.struct.address());
    }

    boolean isEmpty() {
        return byKey.isEmpty();
    }

    /** A descriptor that is not demanded may be missing, but not wrong. */
    void checkLocal(long descriptor, long address, long bytes, long operation) {
        Region region = byDescriptor.get(descriptor);
        require(
                region == null
                        ? descriptor == 0 && !provider.demands(FI_MR_LOCAL)
                        : region.allows(address, bytes, operation),
                "the descriptor " + descriptor + " does not allow operation " + operation + " on its buffer");
    }

    /** The address that a peer means, or 0 if it may not have this access. */
    long resolve(long key, long remote, long bytes, long access) {
        Region region = byKey.get(key);
        long address = region == null || provider.demands(FI_MR_VIRT_ADDR) ? remote : region.address + remote;
        return region != null && region.allows(address, bytes, access) ? address : 0;
    }
}
