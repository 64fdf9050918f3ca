package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import dev.jshmem.btl.tcp.socket.TcpPoller;
import dev.jshmem.btl.tcp.socket.TcpSocket;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Connects to one peer. Its addresses are tried a short time apart, and earlier attempts go on meanwhile, so a dead
 * address costs little and a slow one still works. The first listener that proves the job's secret is used.
 *
 * <p>An address that stays silent is tried again, since a paused peer whose accept queue is full looks just like that.
 */
final class Dial {
    private static final long STAGGER_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** The kernel repeats a lost SYN after a second. One such loss should not put a whole job on a slower link. */
    private static final long STAGGER_BEFORE_SLOWER_NANOS = TimeUnit.MILLISECONDS.toNanos(1250);

    /**
     * A listener closes the socket of a dialer that was too slow, or when too many are connecting. So it tries again.
     */
    private static final int MAX_ROUNDS = 5;

    final int peer;

    private final Connector connector;
    private final TransportContext context;
    private final TcpSettings settings;
    private final List<TcpEndpoint> endpoints;
    private final String[] outcomes;
    private final List<Attempt> attempts = new ArrayList<>();
    private int next;
    private long nextStartNanos = System.nanoTime();
    private int round = 1;
    private boolean worthAnotherRound;

    /** The longest that an address has been silent in this round. */
    private int roundSilenceSeconds;

    /** Of earlier rounds. It adds up their timeouts and not the clock, so a pause of this PE costs one try at most. */
    private int silenceSeconds;

    private int silentRounds;

    Dial(Connector connector, TransportContext context, TcpSettings settings, int peer, List<TcpEndpoint> endpoints) {
        this.connector = connector;
        this.context = context;
        this.settings = settings;
        this.peer = peer;
        this.endpoints = endpoints;
        outcomes = new String[endpoints.size()];
    }

    /** Whether the peer may accept this dial at any moment. */
    boolean awaitsVerdict() {
        return attempts.size() == 1 && attempts.getFirst().sentProof;
    }

    /** Starts and ends attempts as their times come. */
    void checkTimers(long nowNanos) {
        for (Attempt attempt : List.copyOf(attempts)) {
            attempt.checkTime(nowNanos);
        }
        while (next < endpoints.size() && !awaitsVerdict() && nowNanos - nextStartNanos >= 0) {
            start(next, nowNanos);
            next++;
        }
        if (!attempts.isEmpty() || next < endpoints.size()) {
            return;
        }
        endRound(nowNanos);
    }

    private void endRound(long nowNanos) {
        silenceSeconds += roundSilenceSeconds;
        silentRounds += roundSilenceSeconds > 0 ? 1 : 0;
        if (roundSilenceSeconds > 0 && silenceSeconds < settings.redialSeconds()) {
            nextStartNanos = nowNanos;
        } else if (worthAnotherRound && round < MAX_ROUNDS) {
            nextStartNanos = nowNanos + round++ * STAGGER_NANOS;
        } else {
            connector.giveUp(this, describeFailure());
            return;
        }
        worthAnotherRound = false;
        roundSilenceSeconds = 0;
        next = 0;
    }

    void cancel() {
        while (!attempts.isEmpty()) {
            connector.drop(attempts.removeLast());
        }
    }

    private void start(int index, long nowNanos) {
        TcpSocket socket = null;
        Attempt attempt = null;
        try {
            socket = TcpSocket.connect(endpoints.get(index));
            attempt = new Attempt(index, socket);
            connector.register(attempt, TcpPoller.WRITABLE);
            attempts.add(attempt);
            boolean nextIsSlower = index + 1 < endpoints.size()
                    && endpoints.get(index + 1).megabits()
                            < endpoints.get(index).megabits();
            nextStartNanos = nowNanos + (nextIsSlower ? STAGGER_BEFORE_SLOWER_NANOS : STAGGER_NANOS);
        } catch (ErrnoException e) {
            outcomes[index] = e.getMessage();
        } catch (OutOfMemoryError e) {
            connector.abandon(socket, attempt);
            throw e;
        }
    }

    private String describeFailure() {
        List<String> tried = new ArrayList<>();
        for (int index = 0; index < outcomes.length; index++) {
            tried.add(endpoints.get(index) + ": " + outcomes[index]);
        }
        return "cannot be reached from " + context.who(context.pe()) + ". Tried "
                + String.join("; ", tried)
                + (silentRounds > 1 ? ", in the last of " + silentRounds + " tries" : "")
                + ". If it still runs, check the firewall, or choose a network with btl_tcp_if_include.";
    }

    /** The dialer's side of the handshake, at one address. */
    final class Attempt extends TcpHandshake {
        private final int index;
        private final HandshakeHeader own = HandshakeHeader.of(context.release(), context.pe(), peer);
        private boolean sentHeader;
        private boolean sentProof;

        private Attempt(int index, TcpSocket socket) {
            super(socket);
            this.index = index;
        }

        @Override
        void onReady() {
            if (!sentHeader) {
                sentHeader = write(own.bytes());
                if (sentHeader) {
                    connector.awaitInput(this);
                    connector.liveness().watch(socket); // a paused peer may keep it waiting for long
                }
                return;
            }
            byte[] record = read(sentProof ? 1 : HandshakeHeader.BYTES + HandshakeHeader.PROOF_BYTES);
            if (record == null) {
                return;
            }
            if (!sentProof) {
                answer(new HandshakeHeader(record), Arrays.copyOfRange(record, HandshakeHeader.BYTES, record.length));
            } else if (record[0] == HandshakeHeader.ACCEPTED) {
                attempts.remove(this);
                connector.establish(peer, this, index > 0);
            } else {
                worthAnotherRound = true; // by then the peer's own dial will have arrived
                next = endpoints.size();
                fail("it declined, but its own connection did not arrive");
            }
        }

        @Override
        void onBroken(int errno) {
            worthAnotherRound |= sentHeader;
            if (errno == Errno.ETIMEDOUT) {
                noteSilence((int) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos));
            }
            fail(errno == 0 ? "the listener hung up" : Errno.describe(errno));
        }

        private void answer(HandshakeHeader theirs, byte[] proof) {
            byte[] secret = context.secret();
            if (theirs.isJshmem() && !theirs.release().equals(own.release())) {
                fail("the listener runs JShmem " + theirs.release() + " and this PE runs " + own.release());
            } else if (theirs.from() != peer
                    || !MessageDigest.isEqual(
                            proof, HandshakeHeader.proof(secret, HandshakeHeader.LISTENER, own, theirs))) {
                fail("the listener is not that PE");
            } else {
                attempts.remove(this);
                for (Attempt slower : attempts) {
                    outcomes[slower.index] = "another address answered first";
                }
                cancel();
                attempts.add(this);
                sentProof = true;
                write(HandshakeHeader.proof(secret, HandshakeHeader.DIALER, own, theirs));
            }
        }

        private void checkTime(long nowNanos) {
            int limit = sentHeader ? settings.handshakeSeconds() : settings.connectTimeoutSeconds();
            if (nowNanos - startNanos >= TimeUnit.SECONDS.toNanos(limit)) {
                noteSilence(limit);
                fail((sentHeader ? "the listener said nothing for " : "no answer in ") + limit + " s");
            } else if (sentHeader && connector.liveness().isCut(socket)) {
                noteSilence(settings.timeoutSeconds()); // the accept queue may have filled just after the SYN
                fail("the link went down");
            }
        }

        private void noteSilence(int seconds) {
            roundSilenceSeconds = Math.max(roundSilenceSeconds, seconds);
        }

        private void fail(String outcome) {
            outcomes[index] = outcome;
            attempts.remove(this);
            connector.drop(this);
            nextStartNanos = startNanos; // in the past, so the next address is tried at once
        }
    }
}
