package dev.jshmem.btl.tcp;

import dev.jshmem.btl.tcp.socket.TcpPoller;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The connections that hold requests back for packing, and the timer that bounds how long. Starting the timer wakes
 * nobody, and happens once in its period at most.
 */
final class Packer {
    private static final long DELAY_NANOS = 800_000;

    private final TcpPoller poller;

    /** A stack that is only ever taken whole. */
    private final AtomicReference<@Nullable TcpConnection> top = new AtomicReference<>();

    private final AtomicBoolean timerRuns = new AtomicBoolean();

    Packer(TcpPoller poller) {
        this.poller = poller;
    }

    /** The caller holds the lock of a connection that is not yet {@link TcpConnection#packed}. */
    void add(TcpConnection connection) {
        connection.packed = true;
        addChain(connection, connection);
    }

    /** Sends all that is held back, and returns the connection that was added last. */
    @Nullable
    TcpConnection push() {
        TcpConnection latest = top.get() == null ? null : top.getAndSet(null);
        TcpConnection next = latest;
        try {
            while (next != null) {
                TcpConnection connection = next;
                connection.lock.lock();
                try {
                    next = connection.nextPacked;
                    connection.packed = false;
                    connection.outbound.flush();
                } finally {
                    connection.lock.unlock();
                }
            }
        } finally {
            if (next != null) { // something was thrown, and these have not had their turn
                addChain(next, lastOf(next));
            }
        }
        return latest;
    }

    /** Clears the flag before it sends, so a connection that is added meanwhile is either sent or starts the timer. */
    void onTimer() {
        poller.acknowledge(TcpPoller.TIMER);
        timerRuns.set(false);
        push();
    }

    private void addChain(TcpConnection first, TcpConnection last) {
        do {
            last.nextPacked = top.get();
        } while (!top.compareAndSet(last.nextPacked, first));
        if (!timerRuns.get() && timerRuns.compareAndSet(false, true)) {
            poller.startTimer(DELAY_NANOS);
        }
    }

    private static TcpConnection lastOf(TcpConnection first) {
        TcpConnection last = first;
        while (last.nextPacked != null) {
            last = last.nextPacked;
        }
        return last;
    }
}
