package dev.jshmem.btl.nic;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An open port, or the reason why this PE has none. The job uses its ports only after a trial. If that fails with the PEs
 * spread over each host's ports, which may be on separate networks, it is tried again with each host's first port.
 *
 * @param <A> what a PE tells all others of its port
 */
public final class NicOffer<A> implements TransportOffer {
    /** In place of an address: the host has a port that cannot be used, and the lowest such PE will say why. */
    private static final int COMPLAINT_BYTES = 1;

    /**
     * What messages call things.
     *
     * @param transport its name in {@code btl}
     * @param network such as "RDMA"
     * @param without how a PE goes on without it, such as "uses TCP and not RDMA"
     * @param jobWithout the same for the whole job, such as "over TCP"
     * @param demands the parameters that ask for it if they are set. The last chooses the port
     */
    public record Wording(
            String transport, String network, String without, String jobWithout, List<Parameter> demands) {}

    /** The transport's part. It holds one port at most, and the transport on it from {@link #prepare} on. */
    public interface Ports<A> {
        /** Opens the port that suits this PE, or the one that all PEs of its host would take. */
        void open(boolean first) throws UnusableDeviceException;

        /** The open port's address, of more than one byte, or nothing. */
        byte[] address();

        A decode(byte[] address);

        /** Whether the PE would have this port too if the host's PEs were not spread over its ports. */
        boolean isFirst(A address);

        /** False if the addresses alone show that the two cannot reach each other, while the others may. */
        default boolean shareFabric(A one, A other) {
            return true;
        }

        /** Collective, also with no open port: makes the transport if a peer needs one, and returns its part in the trial. */
        PathTrial.Attempt prepare(TransportContext context, SortedMap<Integer, A> addresses, BitSet unreached)
                throws UnusableDeviceException;

        /** The trial has passed. Returns the transport, if there is one. */
        Optional<Transport> endTrial(TransportContext context, SortedMap<Integer, A> addresses);

        /** Closes whatever is open. */
        void close();
    }

    private final Wording wording;
    private final Ports<A> ports;
    private final int trialSeconds;
    private final boolean requested;
    private final boolean demanded;
    private @Nullable UnusableDeviceException obstacle;
    private boolean passed;

    /**
     * Opens the PE's port.
     *
     * @param requested whether the user has asked for the transport, and so must hear why it is not used
     * @param demanded whether that is an error
     */
    public NicOffer(Wording wording, Ports<A> ports, int trialSeconds, boolean requested, boolean demanded) {
        this.wording = wording;
        this.ports = ports;
        this.trialSeconds = trialSeconds;
        this.requested = requested;
        this.demanded = demanded;
        tryOpen(false);
    }

    public static void note(String text) {
        System.err.println("JShmem: note: " + text);
    }

    @Override
    public byte[] address() {
        return obstacle == null ? ports.address() : new byte[obstacle.absent && !requested ? 0 : COMPLAINT_BYTES];
    }

    @Override
    public Optional<Transport> open(TransportContext context, List<byte[]> cards, BitSet unreached) {
        Optional<Transport> transport = Optional.empty();
        try {
            if (obstacle != null) {
                report(context, cards, unreached, obstacle);
                obstacle = null;
            }
            SortedMap<Integer, A> addresses = decode(cards);
            passed = addresses.size() > 1 && passesTrial(context, addresses, unreached);
            transport = passed ? ports.endTrial(context, addresses) : Optional.empty();
            return transport;
        } finally {
            if (transport.isEmpty()) {
                withdraw();
            }
        }
    }

    @Override
    public boolean anyPeRegistersHeap() {
        return passed;
    }

    @Override
    public void withdraw() {
        ports.close();
    }

    private void tryOpen(boolean first) {
        try {
            ports.open(first);
        } catch (UnusableDeviceException e) {
            obstacle = e;
        }
    }

    private SortedMap<Integer, A> decode(List<byte[]> cards) {
        SortedMap<Integer, A> addresses = new TreeMap<>();
        for (int pe = 0; pe < cards.size(); pe++) {
            if (cards.get(pe).length > COMPLAINT_BYTES) {
                addresses.put(pe, ports.decode(cards.get(pe)));
            }
        }
        return addresses;
    }

    /** The failure of a demand, with the settings that make it and their origins. */
    private ShmemException refusal(TransportContext context, String who, String problem) {
        Parameters parameters = context.parameters();
        String settings = wording.demands().stream()
                .filter(parameters::isSet)
                .map(parameter -> parameter.key() + " (from " + parameters.origin(parameter) + ")")
                .collect(Collectors.joining(" and "));
        return new ShmemException(who + ": init: " + wording.transport() + " was asked for, but " + problem
                + ". Or leave out " + settings + ", to use the best transport that works.");
    }

    private void report(
            TransportContext context, List<byte[]> cards, BitSet unreached, UnusableDeviceException reason) {
        String me = context.who(context.pe());
        if (demanded) {
            throw refusal(context, me, reason.getMessage());
        }
        int lowest = 0;
        while (lowest <= context.pe() && cards.get(lowest).length != COMPLAINT_BYTES) {
            lowest++;
        }
        if (lowest == context.pe() && (requested || !unreached.isEmpty())) {
            note(me + " " + wording.without() + ", since " + reason.getMessage() + ". --mca btl ^" + wording.transport()
                    + " leaves " + wording.network() + " out with no note.");
        }
    }

    /** Collective. It leaves the addresses of the ports that passed. */
    private boolean passesTrial(TransportContext context, SortedMap<Integer, A> addresses, BitSet unreached) {
        boolean spread = !addresses.values().stream().allMatch(ports::isFirst);
        Optional<String> problem = spread ? split(context, addresses) : Optional.empty();
        if (problem.isEmpty()) {
            problem = tryPorts(context, addresses, unreached);
        }
        if (problem.isPresent() && spread) {
            String whenSpread = problem.get();
            addresses.clear();
            addresses.putAll(moveToFirstPorts(context));
            problem = tryPorts(context, addresses, unreached);
            if (problem.isEmpty()
                    && context.pe() == 0
                    && split(context, addresses).isEmpty()) {
                note("each host uses only its first " + wording.network() + " port, since " + whenSpread + ".");
            }
        }
        if (problem.isPresent() && demanded) {
            throw refusal(context, "PE " + context.pe(), problem.get());
        } else if (problem.isPresent() && context.pe() == 0) {
            note("the job goes on " + wording.jobWithout() + ", since " + problem.get() + ". --mca btl ^"
                    + wording.transport() + " skips this trial.");
        } else if (context.pe() == 0) {
            split(context, addresses)
                    .ifPresent(why -> note("some PEs use TCP and not " + wording.network() + ", since " + why + "."));
        }
        return problem.isEmpty();
    }

    /** Names two PEs on different hosts whose addresses show that they are on different fabrics, if there are any. */
    private Optional<String> split(TransportContext context, SortedMap<Integer, A> addresses) {
        Map.Entry<Integer, A> first = addresses.firstEntry();
        return addresses.entrySet().stream()
                .filter(other -> context.host(other.getKey()) != context.host(first.getKey())
                        && !ports.shareFabric(other.getValue(), first.getValue()))
                .findFirst()
                .map(other -> "the ports of " + context.who(first.getKey()) + " and " + context.who(other.getKey())
                        + " are on different fabrics. Choose ports of one with "
                        + wording.demands().getLast().key());
    }

    /** Collective. It leaves a transport if this PE has a peer that needs one. */
    private Optional<String> tryPorts(TransportContext context, SortedMap<Integer, A> addresses, BitSet unreached) {
        PathTrial.Attempt attempt = PathTrial.NOTHING_TO_TRY;
        try {
            attempt = ports.prepare(context, addresses, unreached);
        } catch (UnusableDeviceException e) {
            obstacle = e;
        }
        if (obstacle != null) {
            attempt = PathTrial.failed("on " + context.who(context.pe()) + ", " + obstacle.getMessage());
            obstacle = null;
        }
        return PathTrial.run(context, attempt, TimeUnit.SECONDS.toNanos(trialSeconds));
    }

    /** Collective: a second exchange of addresses, in the only way that is left by now. */
    private SortedMap<Integer, A> moveToFirstPorts(TransportContext context) {
        if (ports.address().length > 0) {
            ports.close();
            tryOpen(true);
        }
        List<byte[]> cards = new ArrayList<>();
        for (String text : context.shareProblem(HexFormat.of().formatHex(address()))) {
            cards.add(HexFormat.of().parseHex(text));
        }
        return decode(cards);
    }
}
