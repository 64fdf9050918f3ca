package dev.jshmem.btl.packet;

import dev.jshmem.btl.Lane;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.nic.BufferPool;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages. A request leaves at once if its path says so. Otherwise it is packed with those that follow, until the
 * packet is full or there is a push. Replies leave with the push that ends a round of progress.
 */
public final class PacketSender {
    private final SpinLock lock;
    private final PacketFormat format;
    private final BufferPool packets;
    private final IntFunction<PacketPath> paths;
    private final @Nullable PacketQueue[] byPeer;

    /** The queues that may hold something. */
    private final ArrayDeque<PacketQueue> backlog;

    /** Where messages to lost peers go. */
    private final MemorySegment sink;

    private volatile boolean hasBacklog;
    private long overflows;

    /**
     * The lock is the transport's.
     *
     * @param packets buffers of the format's size
     * @param paths called under the lock, once for each peer in use
     */
    public PacketSender(
            int size, SpinLock lock, PacketFormat format, BufferPool packets, IntFunction<PacketPath> paths) {
        this.lock = lock;
        this.format = format;
        this.packets = packets;
        this.paths = paths;
        byPeer = new PacketQueue[size];
        backlog = new ArrayDeque<>(size);
        sink = Arena.ofAuto().allocate(format.bytes(), Long.BYTES);
    }

    int maxPayloadBytes() {
        return format.maxPayloadBytes();
    }

    /** Unless it returns 0, it keeps the lock until the commit. */
    long claim(int pe, Lane lane, int bytes) {
        long message = 0;
        lock.lock();
        try {
            PacketQueue queue = queueTo(pe);
            message = queue.path.discards() ? sink.address() : queue.claim(lane, bytes);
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

    void commit(int pe, Lane lane) {
        try {
            sendOrHold(queueTo(pe), lane);
        } finally {
            lock.unlock();
        }
    }

    /** As {@link Transport#tryAppend}. */
    public boolean tryAppend(int pe, long head, long first, long second) {
        lock.lock();
        try {
            PacketQueue queue = queueTo(pe);
            return queue.extendRun(head, first, second) || startRun(queue, head, first, second);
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
                PacketQueue queue = backlog.element(); // it stays listed if the post throws
                posted += queue.post(true);
                backlog.remove();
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
    public void addCounters(String prefix, Map<String, Long> counters) {
        counters.put(prefix + "overflows", overflows);
    }

    private boolean startRun(PacketQueue queue, long head, long first, long second) {
        if (queue.path.discards()) {
            return true;
        } else if (!queue.startRun(head, first, second)) {
            return false;
        }
        sendOrHold(queue, Lane.REQUEST);
        return true;
    }

    private void sendOrHold(PacketQueue queue, Lane lane) {
        queue.post(lane == Lane.REQUEST && queue.path.sendsAtOnce());
        if (queue.isEmpty()) {
            return;
        }
        if (!queue.inBacklog) {
            queue.inBacklog = true;
            backlog.add(queue);
            hasBacklog = true;
        }
        if (lane == Lane.REQUEST) {
            queue.path.onHeldBack();
        }
    }

    private PacketQueue queueTo(int pe) {
        PacketQueue queue = byPeer[pe];
        if (queue == null) {
            queue = new PacketQueue(paths.apply(pe), format, packets);
            byPeer[pe] = queue;
        }
        return queue;
    }
}
