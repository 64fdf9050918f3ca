package dev.jshmem.btl.verbs;

import dev.jshmem.btl.PathTrial;
import dev.jshmem.btl.PathTrial.Problem;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.nic.BufferPool.Buffer;
import dev.jshmem.btl.verbs.connect.SendQueue;
import dev.jshmem.btl.verbs.connect.VerbsConnection;
import dev.jshmem.btl.verbs.connect.VerbsConnections;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.linux.ErrnoException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One PE's part in the trial: it connects to each partner as it later would, and sends a packet of the largest MTU, which
 * the partner's adapter must acknowledge. The connections stay for the job. No other thread uses the transport yet.
 */
final class PortTrial implements PathTrial.Attempt {
    private static final String CHOOSE_A_PORT =
            "Choose a port that leads there with btl_verbs_device and btl_verbs_gid_index";

    private final TransportContext context;
    private final Device device;
    private final VerbsConnections connections;
    private final CompletionPoller poller;
    private final Buffer packet;
    private final Collection<Integer> partners;

    /** By partner, the number of the request that sent the packet. */
    private final Map<Integer, Long> sent = new HashMap<>();

    private Optional<Problem> deviceFailure = Optional.empty();

    /** @param packet holds a {@link VerbsPackets#TRIAL} */
    PortTrial(
            TransportContext context,
            Device device,
            VerbsConnections connections,
            CompletionPoller poller,
            Buffer packet,
            Collection<Integer> partners) {
        this.context = context;
        this.device = device;
        this.connections = connections;
        this.poller = poller;
        this.packet = packet;
        this.partners = partners;
        connections.beginTrial();
    }

    @Override
    public long advance() {
        long start = System.nanoTime();
        int lookUps = connections.timedOutLookUps();
        int work = 0;
        try {
            work = poller.pollUpToAMessage();
            send();
        } catch (ErrnoException | IllegalStateException e) {
            deviceFailure = Optional.of(new Problem(
                    device.name() + " of " + context.who(context.pe()) + " has failed: " + e.getMessage()
                            + ". Choose another with btl_verbs_device",
                    true));
        }
        if (connections.timedOutLookUps() != lookUps) {
            return Math.max(PathTrial.NAP_NANOS, System.nanoTime() - start); // the kernel has waited for the network
        } else if (work > 0) {
            return 0;
        }
        return PathTrial.nap();
    }

    @Override
    public Optional<Problem> problem() {
        Optional<Problem> found = deviceFailure;
        for (int pe : partners) {
            VerbsConnection connection = connections.existing(pe);
            String failure = connection == null ? null : connection.failure();
            Long request = sent.get(pe);
            if (failure != null) {
                return Optional.of(new Problem(
                        PathTrial.cannotReach(context, device.name(), pe) + failure + " " + remedy(pe), true));
            } else if (found.isEmpty()
                    && (connection == null || request == null || !connection.hasCompleted(request))) {
                found = Optional.of(new Problem(
                        PathTrial.cannotReach(context, device.name(), pe)
                                + "there was no answer within btl_verbs_trial_timeout. " + remedy(pe),
                        false));
            }
        }
        return found;
    }

    private String remedy(int pe) {
        return sent.containsKey(pe)
                ? "Small datagrams do arrive, so check that every switch takes the ports' MTU"
                : CHOOSE_A_PORT;
    }

    private void send() {
        connections.lock.lock();
        try {
            for (int pe : partners) {
                SendQueue queue = connections.to(pe).openQueue();
                if (queue != null && !sent.containsKey(pe)) {
                    sent.put(
                            pe,
                            queue.post(
                                    Abi.IBV_WR_SEND,
                                    packet.address,
                                    VerbsPackets.TRIAL_BYTES,
                                    (int) packet.localKey,
                                    0,
                                    0,
                                    null,
                                    true));
                }
            }
            if (connections.nanosUntilTimer() <= 0) {
                connections.runTimers();
            }
        } finally {
            connections.lock.unlock();
        }
    }
}
