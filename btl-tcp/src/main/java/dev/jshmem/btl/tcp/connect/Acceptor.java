package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.tcp.socket.TcpPoller;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.ErrnoException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Accepts connections. Until one has proved the job's secret, it gets a descriptor and a few hundred bytes for a
 * limited time, and can make nothing happen in the job.
 */
final class Acceptor {
    /** There is room for this many connections besides those of the job's own PEs, who may all dial at once. */
    static final int MAX_UNPROVEN = 64;

    private static final int ACCEPTS_PER_TURN = 16;

    private final Connector connector;
    private final TransportContext context;
    private final long timeoutNanos;

    /** The oldest first. */
    private final SequencedSet<Incoming> unproven = new LinkedHashSet<>();

    private long dropped;

    Acceptor(Connector connector, TransportContext context, TcpSettings settings) {
        this.connector = connector;
        this.context = context;
        timeoutNanos = TimeUnit.SECONDS.toNanos(settings.connectTimeoutSeconds());
    }

    /** Throws if this process has no descriptor left, and no unproven connection to close for one. */
    void accept(TcpSocket listener) {
        try {
            TcpSocket socket;
            for (int count = 0; count < ACCEPTS_PER_TURN && (socket = listener.accept()) != null; count++) {
                if (unproven.size() >= MAX_UNPROVEN + context.size()) {
                    unproven.getFirst().drop();
                }
                startHandshake(socket);
            }
        } catch (ErrnoException e) {
            if (unproven.isEmpty()) {
                throw e;
            }
            unproven.getFirst().drop();
        }
    }

    void dropOverdue(long nowNanos) {
        while (!unproven.isEmpty() && nowNanos - unproven.getFirst().startNanos >= timeoutNanos) {
            unproven.getFirst().drop();
        }
    }

    long dropped() {
        return dropped;
    }

    private void startHandshake(TcpSocket socket) {
        Incoming incoming = null;
        try {
            incoming = new Incoming(socket);
            connector.register(incoming, TcpPoller.READABLE);
            unproven.add(incoming);
        } catch (OutOfMemoryError e) {
            connector.abandon(socket, incoming);
            throw e;
        }
    }

    /** The listener's side of the handshake. */
    final class Incoming extends TcpHandshake {
        private int peer;
        private byte @Nullable [] expectedProof;

        private Incoming(TcpSocket socket) {
            super(socket);
        }

        @Override
        void onReady() {
            byte[] record = read(expectedProof == null ? HandshakeHeader.BYTES : HandshakeHeader.PROOF_BYTES);
            if (record == null) {
                return;
            }
            if (expectedProof == null) {
                answer(new HandshakeHeader(record));
            } else if (!MessageDigest.isEqual(record, expectedProof)) {
                drop();
            } else if (!connector.wouldAccept(peer)) {
                if (write(new byte[] {HandshakeHeader.DECLINED})) {
                    unproven.remove(this);
                    connector.drop(this);
                }
            } else {
                connector.liveness().watch(socket);
                if (write(new byte[] {HandshakeHeader.ACCEPTED})) {
                    unproven.remove(this);
                    connector.establish(peer, this, false);
                }
            }
        }

        @Override
        void onBroken(int errno) {
            drop();
        }

        private void answer(HandshakeHeader theirs) {
            if (!theirs.isJshmem()) {
                drop();
                return;
            }
            peer = theirs.from();
            HandshakeHeader own = HandshakeHeader.of(context.release(), context.pe(), peer);
            boolean plausible = theirs.release().equals(own.release())
                    && theirs.to() == context.pe()
                    && peer >= 0
                    && peer < context.size()
                    && peer != context.pe();
            // A dialer that is refused still gets the header, so that its error can say what it reached.
            byte[] record = Arrays.copyOf(own.bytes(), HandshakeHeader.BYTES + HandshakeHeader.PROOF_BYTES);
            if (plausible) {
                byte[] proof = HandshakeHeader.proof(context.secret(), HandshakeHeader.LISTENER, theirs, own);
                System.arraycopy(proof, 0, record, HandshakeHeader.BYTES, proof.length);
                expectedProof = HandshakeHeader.proof(context.secret(), HandshakeHeader.DIALER, theirs, own);
            }
            if (write(record) && !plausible) {
                drop();
            }
        }

        private void drop() {
            dropped++;
            unproven.remove(this);
            connector.drop(this);
        }
    }
}
