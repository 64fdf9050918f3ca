package dev.jshmem.btl.verbs.connect;

import dev.jshmem.btl.verbs.device.Abi;
import java.util.List;

/**
 * Probes idle connections, since nothing else tells a PE that only waits that its peer has died. The connections take
 * turns, so the cost does not grow with their number. Under {@link VerbsConnections#lock}.
 */
final class LifeChecks {
    static final long PERIOD_NANOS = 1_000_000_000;
    static final int CONNECTIONS_PER_PERIOD = 16;

    private final List<VerbsConnection> connections;
    private int next;
    private long dueNanos = System.nanoTime() + PERIOD_NANOS;

    /** @param connections a list that only grows */
    LifeChecks(List<VerbsConnection> connections) {
        this.connections = connections;
    }

    /** Checks the next few if it is time, and returns when that will be again. */
    long run(long nowNanos) {
        if (nowNanos - dueNanos >= 0) {
            dueNanos = nowNanos + PERIOD_NANOS;
            for (int left = Math.min(CONNECTIONS_PER_PERIOD, connections.size()); left > 0; left--) {
                next %= connections.size();
                check(connections.get(next++));
            }
        }
        return dueNanos;
    }

    /** An empty WRITE needs no key, and the peer's adapter answers it while the process exists, even if that is stopped. */
    private static void check(VerbsConnection connection) {
        SendQueue queue = connection.openQueue();
        if (connection.heardFrom) {
            connection.heardFrom = false;
        } else if (queue != null && !queue.awaitsCompletion() && queue.hasRoom()) {
            queue.post(Abi.IBV_WR_RDMA_WRITE, 0, 0, 0, 0, 0, null, true);
        }
    }
}
