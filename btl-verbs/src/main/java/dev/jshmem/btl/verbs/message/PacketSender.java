package dev.jshmem.btl.verbs.message;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.verbs.connect.SendQueue;
import dev.jshmem.btl.verbs.connect.VerbsConnections;
import dev.jshmem.btl.verbs.device.BufferPool;
import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.linux.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages. A request leaves at once unless its connection awaits a completion. Then it is packed with those that
 * follow, and that completion sends them off, so packing needs no timer. Replies leave when a round of progress ends.
 */
public final class PacketSender {
    public static final int PACKETS = 64;

    private final int me;
    private final VerbsConnections connections;
    private final SpinLock lock;
    private final BufferPool packets;
    private final @Nullable PacketQueue[] byPeer;

    /** The queues that may hold something. */
    private final ArrayDeque<PacketQueue> backlog;

    /** Where messages to lost peers go. */
    private final MemorySegment sink = Arena.ofAuto().allocate(Packet.BYTES, Long.BYTES);

    private volatile boolean hasBacklog;
    private long overflows;

    public PacketSender(int me, int size, Device device, VerbsConnections connections) {
        this.me = me;
        this.connections = connections;
        lock = connections.lock;
        packets = new BufferPool(device, PACKETS, Packet.BYTES);
        byPeer = new PacketQueue[size];
        backlog = new ArrayDeque<>(size);
    }

    /** Unless it returns 0, it keeps the lock until the commit. */
    public long claim(int pe, Lane lane, int bytes) {
        long message = 0;
        lock.lock();
        try {
            PacketQueue queue = queueTo(pe);
            message = queue.connection.hasEnded() ? sink.address() : queue.claim(lane, bytes);
            if (lane == Lane.REPLY && queue.hasOverflowed()) {
                overflows++;
            }
            return message;
        } finally {
            if (message == 0) {
                lock.unlock();
            }
        }
    }

    public void commit(int pe, Lane lane) {
        try {
            PacketQueue queue = queueTo(pe);
            SendQueue sendQueue = queue.connection.openQueue();
            post(queue, lane == Lane.REQUEST && sendQueue != null && !sendQueue.awaitsCompletion());
            if (!queue.inBacklog && !queue.isEmpty()) {
                queue.inBacklog = true;
                backlog.add(queue);
                hasBacklog = true;
            }
        } finally {
            lock.unlock();
        }
    }

    /** Posts all that there is room for, and returns the number of packets. */
    public int push() {
        if (!hasBacklog) {
            return 0;
        }
        int posted = 0;
        lock.lock();
        try {
            for (int left = backlog.size(); left > 0; left--) {
                PacketQueue queue = backlog.remove();
                posted += post(queue, true);
                queue.inBacklog = !queue.isEmpty();
                if (queue.inBacklog) {
                    backlog.add(queue);
                }
            }
            hasBacklog = !backlog.isEmpty();
        } finally {
            lock.unlock();
        }
        return posted;
    }

    /** Under the lock. */
    public void addCounters(Map<String, Long> counters) {
        counters.put("verbs.overflows", overflows);
    }

    /** Starts to connect if this is the first use. */
    private PacketQueue queueTo(int pe) {
        PacketQueue queue = byPeer[pe];
        if (queue == null) {
            queue = new PacketQueue(me, connections.to(pe), packets);
            byPeer[pe] = queue;
        }
        return queue;
    }

    private int post(PacketQueue queue, boolean all) {
        SendQueue sendQueue = queue.connection.openQueue();
        try {
            if (sendQueue != null) {
                return queue.post(sendQueue, all);
            }
        } catch (ErrnoException e) {
            connections.fail(queue.connection, "a SEND was refused: " + e.getMessage() + ".");
        }
        if (queue.connection.hasEnded()) {
            queue.discard();
        }
        return 0;
    }
}
