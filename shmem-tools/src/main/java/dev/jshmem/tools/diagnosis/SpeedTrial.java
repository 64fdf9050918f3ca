package dev.jshmem.tools.diagnosis;

import dev.jshmem.Cmp;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.spml.Routes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Measures between the first two PEs of each host, and between the first PEs of the hosts that {@link Pairing} gives.
 * Each measurement lasts a fixed time, however slow the link is.
 */
final class SpeedTrial {
    static final int PUT_BYTES = 1 << 20;

    /** The first use of a transport also has to get its code compiled. */
    private static final long WARM_UP_NANOS = 400_000_000;

    private static final long BATCH_NANOS = 20_000_000;
    private static final int BATCHES = 5;
    private static final long STOP = Long.MAX_VALUE;

    /** Both hosts are the same for a measurement within one. */
    record Result(int host, int otherHost, String transport, double latencyNanos, double bytesPerSecond)
            implements Serializable {}

    private final Shmem shmem;
    private final JobLayout layout;
    private final Routes routes;
    private final SymmetricLongs ball;
    private final SymmetricBytes source;
    private final SymmetricBytes target;
    private final List<Result> results = new ArrayList<>();
    private long trips;

    /** Collective. */
    SpeedTrial(Shmem shmem, JobLayout layout, Routes routes) {
        this.shmem = shmem;
        this.layout = layout;
        this.routes = routes;
        ball = shmem.allocateLongs(1);
        source = shmem.allocateBytes(PUT_BYTES);
        target = shmem.allocateBytes(PUT_BYTES);
    }

    /** Collective. The lower PE of each pair, which is the first of its host, gets the pair's result. */
    List<Result> run() {
        int me = shmem.myPe();
        int host = layout.hostOf(me);
        List<Integer> neighbours = layout.pes(host);
        int place = neighbours.indexOf(me);
        playRound(place < 2 && neighbours.size() > 1 ? neighbours.get(1 - place) : Pairing.NO_PARTNER, true);
        Pairing pairing = new Pairing(layout.hosts());
        for (int round = 0; round < pairing.rounds(); round++) {
            int other = place == 0 ? pairing.partner(host, round) : Pairing.NO_PARTNER;
            // With an odd number of hosts, one sits out the first round.
            playRound(other == Pairing.NO_PARTNER ? other : layout.firstPe(other), round < 2);
        }
        return results;
    }

    private void playRound(int partner, boolean warmUp) {
        ball.setLocal(0, 0);
        trips = 0;
        shmem.barrierAll();
        if (partner > shmem.myPe()) {
            measure(partner, warmUp);
        } else if (partner != Pairing.NO_PARTNER) {
            returnBalls(partner);
        }
        shmem.barrierAll();
    }

    /** The best batch counts, since anything else that the hosts do can only slow one down. */
    private void measure(int partner, boolean warmUp) {
        latencyNanos(partner, warmUp ? WARM_UP_NANOS : 0);
        double latency = Double.MAX_VALUE;
        double rate = 0;
        for (int batch = 0; batch < BATCHES; batch++) {
            latency = Math.min(latency, latencyNanos(partner, BATCH_NANOS));
        }
        bytesPerSecond(partner); // touches the pages, and opens the window
        long end = System.nanoTime() + BATCHES * BATCH_NANOS;
        do {
            rate = Math.max(rate, bytesPerSecond(partner));
        } while (System.nanoTime() - end < 0);
        ball.signal(0, STOP, SignalOp.SET, partner);
        results.add(new Result(
                layout.hostOf(shmem.myPe()), layout.hostOf(partner), routes.transport(partner), latency, rate));
    }

    /** Half the time of a round trip. */
    private double latencyNanos(int partner, long forNanos) {
        long start = System.nanoTime();
        long before = trips;
        long elapsed;
        do {
            ball.signal(0, ++trips, SignalOp.SET, partner);
            ball.waitUntil(0, Cmp.GE, trips);
            elapsed = System.nanoTime() - start;
        } while (elapsed < forNanos);
        return elapsed / 2.0 / (trips - before);
    }

    private void returnBalls(int partner) {
        while (ball.waitUntil(0, Cmp.GT, trips) != STOP) {
            ball.signal(0, ++trips, SignalOp.SET, partner);
        }
    }

    private double bytesPerSecond(int partner) {
        long start = System.nanoTime();
        long puts = 0;
        do {
            target.put(0, source, 0, PUT_BYTES, partner);
            puts++;
        } while (System.nanoTime() - start < BATCH_NANOS);
        shmem.quiet();
        return puts * 1e9 * PUT_BYTES / (System.nanoTime() - start);
    }
}
