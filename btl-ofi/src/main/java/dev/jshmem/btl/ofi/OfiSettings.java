package dev.jshmem.btl.ofi;

import dev.jshmem.btl.ParameterRange;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.List;
import java.util.Locale;

/** The {@code btl_ofi_*} parameters, checked. */
record OfiSettings(
        String provider, List<String> devices, int timeoutSeconds, int trialSeconds, long rdmaBytes, long cacheBytes) {

    static OfiSettings of(int me, Parameters parameters) {
        return new OfiSettings(
                parameters.text(Parameter.BTL_OFI_PROVIDER).strip().toLowerCase(Locale.ROOT),
                parameters.list(Parameter.BTL_OFI_DEVICE),
                ParameterRange.read(me, parameters, Parameter.BTL_OFI_TIMEOUT, 0, Integer.MAX_VALUE),
                ParameterRange.read(me, parameters, Parameter.BTL_OFI_TRIAL_TIMEOUT, 1, Integer.MAX_VALUE),
                parameters.size(Parameter.BTL_OFI_RDMA_MIN),
                parameters.size(Parameter.BTL_OFI_CACHE_SIZE));
    }
}
