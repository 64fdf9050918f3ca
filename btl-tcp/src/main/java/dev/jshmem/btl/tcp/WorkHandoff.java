package dev.jshmem.btl.tcp;

import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.SpinLock;
import dev.jshmem.btl.tcp.socket.TcpPoller;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import org.jspecify.annotations.Nullable;

/**
 * Passes work on one connection to the thread that serves the sockets, by having the poller report room in the socket.
 * That one system call also wakes the progress thread, and it is made only if the poller is not yet watching for room.
 *
 * <p>It has a lock of its own, the last in the order, because the connection's is held while a piece is written, and a
 * nonblocking call must not wait for that.
 */
final class WorkHandoff {
    private final int peer;
    private final TcpPoller poller;
    private final SpinLock lock = new SpinLock();
    private final TransferQueue transfers = new TransferQueue();
    private @Nullable TcpSocket socket;
    private boolean ended;

    /** While there is a socket, it is true whenever transfers are queued. Written under the lock. */
    private volatile boolean watchingRoom;

    WorkHandoff(int peer, TcpPoller poller) {
        this.peer = peer;
        this.poller = poller;
    }

    /** For any thread. Returns false, and keeps nothing, if the connection has ended. */
    boolean add(BulkTransfer transfer) {
        lock.lock();
        try {
            if (!ended) {
                transfers.add(transfer);
                setWatching(true);
            }
            return !ended;
        } finally {
            lock.unlock();
        }
    }

    boolean isWatchingRoom() {
        return watchingRoom;
    }

    // The rest needs the connection's lock.

    /** Moves the queued transfers to where they are written from. */
    void moveTo(Puts puts, Gets gets) {
        lock.lock();
        try {
            for (BulkTransfer transfer; (transfer = transfers.poll()) != null; ) {
                if (transfer.isPut()) {
                    puts.add(transfer);
                } else {
                    gets.add(transfer);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Says whether the connection has more to write, besides the transfers that are queued here. */
    void watchRoom(boolean needed) {
        if (needed != watchingRoom) {
            lock.lock();
            try {
                setWatching(needed || !transfers.isEmpty());
            } finally {
                lock.unlock();
            }
        }
    }

    void attach(TcpSocket connected) {
        lock.lock();
        try {
            socket = connected;
            setWatching(!transfers.isEmpty());
        } finally {
            lock.unlock();
        }
    }

    void detach() {
        lock.lock();
        try {
            socket = null;
            ended = true;
            watchingRoom = false;
        } finally {
            lock.unlock();
        }
    }

    private void setWatching(boolean watching) {
        if (socket != null && watching != watchingRoom) {
            poller.modify(socket, watching ? TcpPoller.READABLE | TcpPoller.WRITABLE : TcpPoller.READABLE, peer);
            watchingRoom = watching;
        }
    }
}
