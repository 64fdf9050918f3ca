package dev.jshmem.btl.ofi.model;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_CONTEXT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_CONTEXT2;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ALLOCATED;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_ENDPOINT;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_LOCAL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_PROV_KEY;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_VIRT_ADDR;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ORDER_SAS;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_ORDER_SAW;

/**
 * What each modelled provider demands and promises, after its manual page and at its strictest. The limits on sizes are far
 * below the real ones, so that tests meet them.
 */
public enum ModelProvider {
    /** Keeps order, as a connection does. It comes first, so that the choice of another shows. */
    TCP("tcp;ofi_rxm", 0, 8, 0, FI_ORDER_SAS | FI_ORDER_SAW, true, 1 << 30, 64),
    EFA(
            "efa",
            FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY,
            4,
            0,
            FI_ORDER_SAS,
            false,
            1 << 30,
            256),
    CXI("cxi", FI_MR_ENDPOINT | FI_MR_ALLOCATED | FI_MR_PROV_KEY, 8, 0, FI_ORDER_SAS, true, 100_001, 192),
    OPX("opx", 0, 2, FI_CONTEXT2, 0, false, 5000, 16),
    /** It claims an order that only says when requests leave. */
    PSM2("psm2", FI_MR_ENDPOINT, 4, FI_CONTEXT, FI_ORDER_SAS | FI_ORDER_SAW, false, 1 << 20, 64);

    final String providerName;
    final int mrMode;
    final int keyBytes;
    final long mode;
    final long order;
    final boolean hasUsableEvents;
    final int maxMessageBytes;
    final int injectBytes;

    ModelProvider(
            String providerName,
            int mrMode,
            int keyBytes,
            long mode,
            long order,
            boolean hasUsableEvents,
            int maxMessageBytes,
            int injectBytes) {
        this.providerName = providerName;
        this.mrMode = mrMode;
        this.keyBytes = keyBytes;
        this.mode = mode;
        this.order = order;
        this.hasUsableEvents = hasUsableEvents;
        this.maxMessageBytes = maxMessageBytes;
        this.injectBytes = injectBytes;
    }

    boolean demands(int mrBit) {
        return (mrMode & mrBit) != 0;
    }

    boolean keepsAllOrder() {
        return this == TCP;
    }

    /** Whether its adapter checks the key of every byte that it moves, and not only as a transfer starts. */
    boolean checksKeysThroughout() {
        return this == CXI;
    }
}
