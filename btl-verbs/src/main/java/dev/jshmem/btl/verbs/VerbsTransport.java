package dev.jshmem.btl.verbs;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reaches peers over reliable connections of one port: assembles the parts, and decides when to poll and to sleep. */
final class VerbsTransport implements Transport {
    private static final int POLLS_PER_CLOCK_READING = 64;

    private final Device device;
    private final LockedMemory lockedMemory;
    private final Connections connections;
    private final Messages messages;
    private final Poller poller;
    private final Rdma rdma;
    private final Optional<OneSided> oneSided;
    private final SpinLock draining = new SpinLock();
    private final ProgressSleep sleep;

    // Under draining.
    private int polls;
    private boolean closed;

    VerbsTransport(TransportContext context, Settings settings, Device device) {
        this.device = device;
        lockedMemory = new LockedMemory(context.pe(), device, settings.cacheBytes);
        connections = new Connections(context, settings, device, lockedMemory);
        messages = new Messages(connections, context.size());
        poller = new Poller(device, connections, context.receiver());
        sleep = new ProgressSleep(device);
        rdma = new Rdma(context.size(), device, connections, lockedMemory, sleep, Math.max(1, settings.rdmaBytes));
        oneSided = Optional.of(rdma);
    }

    byte[] card() {
        return connections.handshake.card();
    }

    /** As {@link Handshake#meet}. */
    boolean meet(List<byte[]> cards) {
        return connections.handshake.meet(cards);
    }

    @Override
    public boolean reaches(int pe) {
        return connections.handshake.reaches(pe);
    }

    @Override
    public Optional<OneSided> oneSided() {
        return oneSided;
    }

    @Override
    public String describe(int pe) {
        return "through " + device.name() + ", connected on first use";
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        connections.lock.lock();
        try {
            connections.addCounters(counters);
            messages.addCounters(counters);
        } finally {
            connections.lock.unlock();
        }
        rdma.addCounters(counters);
        lockedMemory.addCounters(counters);
    }

    @Override
    public int maxPayloadBytes() {
        return Packet.MAX_PAYLOAD_BYTES;
    }

    @Override
    public int replyWindowBytes() {
        return Overflow.WINDOW_BYTES;
    }

    @Override
    public long claim(int pe, Lane lane, int bytes) {
        return messages.claim(pe, lane, bytes);
    }

    @Override
    public void commit(int pe, Lane lane, long address) {
        messages.commit(pe, lane);
    }

    @Override
    public void push() {
        messages.push();
    }

    @Override
    public int progress() {
        if (!draining.tryLock()) {
            sleep.roundWasSkipped();
            return 0;
        }
        int work;
        try {
            if (closed) {
                return 0;
            } else if (++polls % POLLS_PER_CLOCK_READING == 0 && connections.nanosUntilDuty() <= 0) {
                doDuties(); // a busy progress thread never sleeps
            }
            work = poller.poll() + messages.push();
        } finally {
            draining.unlock();
        }
        return work + rdma.advance(); // outside the lock, so that another thread can serve messages during a copy
    }

    @Override
    public void beginPolling() {
        sleep.lease.beginPolling();
    }

    @Override
    public void endPolling() {
        sleep.lease.endPolling();
    }

    @Override
    public void sleep(long timeoutNanos) {
        long untilDuty = connections.nanosUntilDuty();
        if (untilDuty > 0) {
            sleep.sleep(Math.min(untilDuty, timeoutNanos));
        } else {
            doDuties(); // and no sleep: a connection that ends here leaves transfers to drop
        }
    }

    @Override
    public void wake() {
        device.wake();
    }

    @Override
    public void expectDepartures() {
        connections.expectDepartures();
    }

    @Override
    public void close() {
        draining.lock();
        connections.lock.lock();
        try {
            if (!closed) {
                closed = true;
                connections.close();
                lockedMemory.cache.close();
                device.close();
            }
        } finally {
            connections.lock.unlock();
            draining.unlock();
        }
    }

    private void doDuties() {
        connections.lock.lock();
        try {
            connections.doDuties();
        } finally {
            connections.lock.unlock();
        }
        lockedMemory.cache.sweep();
    }
}
