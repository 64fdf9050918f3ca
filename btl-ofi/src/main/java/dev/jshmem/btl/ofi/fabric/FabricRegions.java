package dev.jshmem.btl.ofi.fabric;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ENABLE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ENOKEY;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_KEY_NOTAVAIL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ENDPOINT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_PROV_KEY;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_WRITE;

import dev.jshmem.btl.nic.Nic.MemoryRegion;
import dev.jshmem.btl.nic.Struct;
import dev.jshmem.linux.ErrnoException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An endpoint's registrations, under its lock. A region's local key is its descriptor. */
final class FabricRegions {
    private final FabricObjects objects;
    private final FabricPort port;
    private final Struct domain;
    private final Struct endpoint;
    private final MemorySegment register;
    private final KeyChooser keys;

    /** For each open region, the key that was asked for. */
    private final Map<Long, Long> open = new HashMap<>();

    FabricRegions(FabricObjects objects, FabricPort port, Struct domain, Struct endpoint) {
        this.objects = objects;
        this.port = port;
        this.domain = domain;
        this.endpoint = endpoint;
        register = FabricObjects.function(domain, "mr", FabricAbi.MR_OPS, "reg");
        keys = new KeyChooser(port.keyBytes());
    }

    MemoryRegion register(long address, long bytes, long access) {
        long wanted = port.demands(FI_MR_PROV_KEY) ? 0 : keys.take();
        Struct region;
        try {
            region = objects.createUnlisted(
                    "fi_mr_reg", FabricAbi.MR, register, domain.address(), address, bytes, access, 0, wanted, 0);
        } catch (ErrnoException e) {
            keys.release(wanted);
            throw e;
        }
        open.put(region.address(), wanted);
        try {
            if (port.demands(FI_MR_ENDPOINT)) {
                objects.library.check("fi_mr_bind", objects.bind(region, endpoint, 0));
                objects.library.check("fi_mr_enable", objects.control(region, FI_ENABLE, 0));
            }
            long key = region.get("key"); // not earlier: a bound region gets its key when it is enabled
            boolean remote = (access & (FI_REMOTE_READ | FI_REMOTE_WRITE)) != 0;
            objects.library.check("fi_mr_key", remote && key == FI_KEY_NOTAVAIL ? FI_ENOKEY : 0);
            return new MemoryRegion(region.address(), region.get("mem_desc"), key);
        } catch (ErrnoException e) {
            deregister(region.address());
            throw e;
        }
    }

    /** It does nothing after {@link #closeAll()}. */
    void deregister(Long region) {
        if (open.containsKey(region)) {
            objects.close(region);
            keys.release(Objects.requireNonNull(open.remove(region)));
        }
    }

    void closeAll() {
        List.copyOf(open.keySet()).forEach(this::deregister);
    }
}
