package dev.jshmem.btl.ofi.peer;

import java.util.List;

/**
 * Finds dead peers. Most providers never report one, and a send to it may even succeed. So a silent peer is probed, and is
 * lost if it stays silent. Peers take turns, so the traffic does not grow with their number.
 *
 * <p>Time counts in this PE's own checks, one a second. So a job that is suspended as a whole does not fail when it goes on.
 */
public final class LivenessChecks {
    static final long PERIOD_NANOS = 1_000_000_000;
    static final int PEERS_PER_PERIOD = 16;

    /** A provider with connections refuses posts while it tries to mend one. A paused peer keeps its connection. */
    static final int RECONNECT_SECONDS = 5;

    private final OfiPeers peers;
    private final int timeoutSeconds;
    private int nextTurn;
    private volatile long dueNanos = System.nanoTime() + PERIOD_NANOS;

    /** A timeout of 0 means none. */
    public LivenessChecks(OfiPeers peers, int timeoutSeconds) {
        this.peers = peers;
        this.timeoutSeconds = timeoutSeconds;
    }

    /** Needs no lock. */
    public long nanosUntilDue() {
        return dueNanos - System.nanoTime();
    }

    /** A round of progress must follow, to send the probes. */
    public void run() {
        dueNanos = System.nanoTime() + PERIOD_NANOS;
        List<OfiPeer> all = peers.all;
        for (int i = 0; i < all.size() && !peers.isDeparting(); i++) {
            check(all.get(i), Math.floorMod(i - nextTurn, all.size()) < PEERS_PER_PERIOD);
        }
        nextTurn = all.isEmpty() ? 0 : (nextTurn + PEERS_PER_PERIOD) % all.size();
    }

    private void check(OfiPeer peer, boolean hasTurn) {
        boolean silent = !peer.heardFrom;
        peer.heardFrom = false;
        peer.silentSeconds = silent && peer.owesAnswer() ? peer.silentSeconds + 1 : 0;
        peer.refusedSeconds = silent && peer.looksDisconnected() ? peer.refusedSeconds + 1 : 0;
        if (peer.refusedSeconds >= RECONNECT_SECONDS) {
            peer.lose("its connection has ended, and no new one could be made.");
        } else if (timeoutSeconds > 0 && peer.silentSeconds >= timeoutSeconds) {
            peer.lose("it did not answer within btl_ofi_timeout, " + timeoutSeconds
                    + " s. If it was only paused, as by a debugger, raise that, or set it to 0.");
        } else if (silent && hasTurn && !peer.owesAnswer()) {
            peer.probe();
        } else if (Integer.bitCount(peer.silentSeconds) == 1) { // ever more rarely, since a paused peer must keep them
            peer.testConnection();
        }
    }
}
