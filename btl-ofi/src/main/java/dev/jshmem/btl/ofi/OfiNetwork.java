package dev.jshmem.btl.ofi;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.nic.ProgressSleep;
import dev.jshmem.btl.ofi.fabric.FabricEndpoint;
import dev.jshmem.btl.ofi.peer.OfiPeer;
import dev.jshmem.btl.ofi.peer.OfiPeers;
import dev.jshmem.btl.rdma.RdmaNetwork;
import dev.jshmem.linux.Threads;
import java.util.LinkedHashMap;
import java.util.Map;

/** The endpoint's peers as transfers see them. */
record OfiNetwork(TransportContext context, FabricEndpoint endpoint, OfiPeers peers, ProgressSleep sleep)
        implements RdmaNetwork {
    private static final long NAP_NANOS = 1_000_000;

    // In naps, so that the time does not count in which this PE is stopped.
    private static final int PATIENCE = 10_000;
    private static final int PATIENCE_AFTER_A_FAILURE = 1_000;
    private static final int NAPS_PER_TEST = 100;

    /** Refused tests of a connection, in a row, after which it counts as ended. */
    private static final int FAILED_TESTS = 5;

    @Override
    public OfiPeer pathTo(int pe) {
        endpoint.lock.lock();
        try {
            return peers.to(pe);
        } finally {
            endpoint.lock.unlock();
        }
    }

    @Override
    public boolean postsMoveData() {
        return !endpoint.port.isOffloaded();
    }

    @Override
    public boolean refusesClosedKeys() {
        return endpoint.port.refusesClosedKeys();
    }

    /**
     * A provider that works in software checks a key only as a transfer starts, and tells the target nothing. So every
     * peer must confirm that its transfers have ended. If one does not, only closing the endpoint makes the memory safe.
     */
    @Override
    public void awaitTransfersOfPeers() {
        peers.onExposedMemoryClosed();
        if (endpoint.port.isOffloaded()) {
            return;
        }
        int naps = 0;
        for (Map.Entry<OfiPeer, Long> probe : probeAll().entrySet()) {
            OfiPeer peer = probe.getKey();
            while (!peer.hasAnswered(probe.getValue()) && !peers.hasStopped()) {
                // An exception may be behind this close, and a launcher does not wait long for its report.
                if (++naps % NAPS_PER_TEST == 0 && peers.testConnection(peer) >= FAILED_TESTS) {
                    peers.stop(peer, "its connection ended before it confirmed the end of its transfers.");
                } else if (peer.failure() != null
                        || naps > (context.hasFailed() ? PATIENCE_AFTER_A_FAILURE : PATIENCE)) {
                    peers.stop(peer, "it did not confirm the end of its transfers.");
                } else {
                    Threads.nap(NAP_NANOS); // the progress thread polls
                }
            }
        }
    }

    private Map<OfiPeer, Long> probeAll() {
        Map<OfiPeer, Long> probes = new LinkedHashMap<>();
        endpoint.lock.lock();
        try {
            for (int pe = 0; pe < context.size(); pe++) {
                if (peers.reaches(pe)) {
                    probes.put(peers.to(pe), peers.to(pe).probe());
                }
            }
        } finally {
            endpoint.lock.unlock();
        }
        sleep.requestRound();
        return probes;
    }
}
