package dev.jshmem.btl.verbs.device;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.ParameterRange;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.ArrayList;
import java.util.List;

/** The {@code btl_verbs_*} parameters, checked. */
public final class VerbsSettings {
    public static final int ANY = -1;

    private static final int MAX_PORT = 255;

    public final int gidIndex;

    /** {@link #ANY} unless the user has set it. */
    public final int pkeyIndex;

    public final int serviceLevel;
    public final int trafficClass;
    public final int timeout;
    public final int connectSeconds;
    public final int trialSeconds;
    public final long rdmaBytes;
    public final long cacheBytes;

    private final int me;
    private final Parameters parameters;
    private final int port;

    /** Such as "mlx5_0" or "mlx5_1:1". Empty for any. */
    private final List<String> devices = new ArrayList<>();

    public VerbsSettings(int me, Parameters parameters) {
        this.me = me;
        this.parameters = parameters;
        for (String entry : parameters.list(Parameter.BTL_VERBS_DEVICE)) {
            devices.add(device(entry, parameters.text(Parameter.BTL_VERBS_DEVICE)));
        }
        port = number(Parameter.BTL_VERBS_PORT, 1, MAX_PORT);
        gidIndex = number(Parameter.BTL_VERBS_GID_INDEX, 0, 255);
        pkeyIndex = parameters.isSet(Parameter.BTL_VERBS_PKEY_INDEX)
                ? number(Parameter.BTL_VERBS_PKEY_INDEX, 0, 65535)
                : ANY;
        serviceLevel = number(Parameter.BTL_VERBS_SERVICE_LEVEL, 0, 15);
        trafficClass = number(Parameter.BTL_VERBS_TRAFFIC_CLASS, 0, 255);
        timeout = number(Parameter.BTL_VERBS_TIMEOUT, 1, 31);
        connectSeconds = number(Parameter.BTL_VERBS_CONNECT_TIMEOUT, 1, Integer.MAX_VALUE);
        trialSeconds = number(Parameter.BTL_VERBS_TRIAL_TIMEOUT, 1, Integer.MAX_VALUE);
        rdmaBytes = parameters.size(Parameter.BTL_VERBS_RDMA_MIN);
        cacheBytes = parameters.size(Parameter.BTL_VERBS_CACHE_SIZE);
    }

    /** Whether {@code btl_verbs_device} and {@code btl_verbs_port} let this port be used. */
    public boolean allows(String device, int number) {
        return (devices.isEmpty() || devices.contains(device) || devices.contains(device + ":" + number))
                && (port == ANY || port == number);
    }

    private String device(String entry, String list) {
        int colon = entry.indexOf(':');
        if (!entry.matches("[^:\\s]+(:[1-9][0-9]{0,2})?")
                || (colon >= 0 && Integer.parseInt(entry.substring(colon + 1)) > MAX_PORT)) {
            throw new ShmemException("PE " + me + ": init: btl_verbs_device is '" + list + "', and '" + entry
                    + "' is not a device with an optional port from 1 to " + MAX_PORT
                    + ". Write a list such as mlx5_0,mlx5_1:1.");
        }
        return entry;
    }

    private int number(Parameter parameter, int least, int most) {
        return parameters.text(parameter).isEmpty() ? ANY : ParameterRange.read(me, parameters, parameter, least, most);
    }
}
