package dev.jshmem.spml.peers;

import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.Transport;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** An open transport, with what the parameters leave of its abilities. */
public final class Link {
    private static final OneSided.Capabilities MESSAGES_ONLY =
            new OneSided.Capabilities(OneSided.Thresholds.all(OneSided.NEVER), true, false, false, OneSided.NEVER);

    public final String name;
    public final Transport transport;
    public final int maxPayloadBytes;
    public final boolean appends;
    public final ReplyWindow replyWindow;

    /** Its place among the job's allowed transports, which is the same on every PE. */
    public final int index;

    public final @Nullable OneSided oneSided;
    public final OneSided.Capabilities capabilities;

    /** The transport's own, unless a parameter replaces them. */
    public final OneSided.Thresholds thresholds;

    private final LongAdder oneSidedPuts = new LongAdder();
    private final LongAdder oneSidedGets = new LongAdder();

    Link(String name, Transport transport, int index, int size, Parameters parameters) {
        this.name = name;
        this.transport = transport;
        this.index = index;
        maxPayloadBytes = transport.maxPayloadBytes();
        appends = transport.appends();
        replyWindow =
                new ReplyWindow(transport.replyWindowBytes(), transport.sharesReplyWindow(), maxPayloadBytes, size);
        oneSided = parameters.flag(Parameter.SPML_PUT_VIA_SEND)
                ? null
                : transport.oneSided().orElse(null);
        capabilities = oneSided == null ? MESSAGES_ONLY : oneSided.capabilities();
        thresholds = oneSided != null && parameters.isSet(Parameter.SPML_ONE_SIDED_MIN_BYTES)
                ? OneSided.Thresholds.all(parameters.size(Parameter.SPML_ONE_SIDED_MIN_BYTES))
                : capabilities.thresholds();
    }

    public void countOneSided(boolean put) {
        (put ? oneSidedPuts : oneSidedGets).increment();
    }

    public void addCounters(Map<String, Long> counters) {
        if (oneSided != null) {
            counters.put(oneSided.name() + ".put", oneSidedPuts.sum());
            counters.put(oneSided.name() + ".get", oneSidedGets.sum());
        }
        transport.addCounters(counters);
    }
}
