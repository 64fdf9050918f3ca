package dev.jshmem.btl.verbs.device;

import dev.jshmem.ShmemException;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;

/** The {@code btl_verbs_*} parameters, checked. */
public final class VerbsSettings {
    public static final int ANY = -1;

    /** Empty for any. */
    public final String device;

    public final int port;
    public final int gidIndex;
    public final int pkeyIndex;
    public final int serviceLevel;
    public final int trafficClass;
    public final int timeout;
    public final int connectSeconds;
    public final long rdmaBytes;
    public final long cacheBytes;

    private final int me;
    private final Parameters parameters;

    public VerbsSettings(int me, Parameters parameters) {
        this.me = me;
        this.parameters = parameters;
        device = parameters.text(Parameter.BTL_VERBS_DEVICE);
        port = number(Parameter.BTL_VERBS_PORT, 1, 255);
        gidIndex = number(Parameter.BTL_VERBS_GID_INDEX, 0, 255);
        pkeyIndex = number(Parameter.BTL_VERBS_PKEY_INDEX, 0, 65535);
        serviceLevel = number(Parameter.BTL_VERBS_SERVICE_LEVEL, 0, 15);
        trafficClass = number(Parameter.BTL_VERBS_TRAFFIC_CLASS, 0, 255);
        timeout = number(Parameter.BTL_VERBS_TIMEOUT, 1, 31);
        connectSeconds = number(Parameter.BTL_VERBS_CONNECT_TIMEOUT, 1, Integer.MAX_VALUE);
        rdmaBytes = parameters.size(Parameter.BTL_VERBS_RDMA_MIN);
        cacheBytes = parameters.size(Parameter.BTL_VERBS_CACHE_SIZE);
    }

    private int number(Parameter parameter, int least, int most) {
        if (parameters.text(parameter).isEmpty()) {
            return ANY;
        }
        long value = parameters.number(parameter);
        if (value < least || value > most) {
            throw new ShmemException("PE " + me + ": init: " + parameter.key() + " is " + value + ". Choose from "
                    + least + " to " + most + ".");
        }
        return (int) value;
    }
}
