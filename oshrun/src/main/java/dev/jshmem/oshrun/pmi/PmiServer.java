package dev.jshmem.oshrun.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.pmi.PmiMessage;
import dev.jshmem.bootstrap.pmi.SocketLineChannel;
import dev.jshmem.oshrun.verdict.Referee;
import dev.jshmem.oshrun.verdict.Verdict;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Listens on loopback, and gives each connection that proves the job's secret to a {@link PmiSession}. */
public final class PmiServer implements AutoCloseable {
    /** Connections that have not said hello, beyond one for each PE. When there are more, the oldest is dropped. */
    static final int SPARE_CONNECTIONS = 64;

    private static final int HELLO_TIMEOUT_MILLIS = 60_000;
    private static final long HANDOVER_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int SECRET_BYTES = 16;

    private final int size;
    private final Referee referee;
    private final @Nullable HeldPes hold;
    private final Activities activities;
    private final String secret;
    private final ServerSocket listener;
    private final KeyValueSpace space;
    private final PmiBarrier barrier;
    private final Deque<Socket> strangers = new ArrayDeque<>();
    private final Set<Socket> members = new HashSet<>();
    private final boolean[] taken;

    public PmiServer(int size, Referee referee, @Nullable HeldPes hold) throws IOException {
        this.hold = hold;
        activities = new Activities(size, referee);
        this.size = size;
        this.referee = referee;
        space = new KeyValueSpace(size);
        barrier = new PmiBarrier(size, referee);
        taken = new boolean[size];
        // SecureRandom reads the same device, after loading the security providers.
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            byte[] bytes = new byte[SECRET_BYTES];
            random.readNBytes(bytes, 0, bytes.length);
            secret = HexFormat.of().formatHex(bytes);
        }
        try {
            listener = new ServerSocket(0, size + SPARE_CONNECTIONS, OshrunProtocol.ADDRESS);
        } catch (IOException e) {
            throw new IOException("listening on loopback: " + e.getMessage() + ". Is lo up?", e);
        }
        new Acceptor().start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    public Activities activities() {
        return activities;
    }

    public String secret() {
        return secret;
    }

    @Override
    public synchronized void close() throws IOException {
        listener.close();
        for (Socket socket : strangers) {
            socket.close();
        }
        for (Socket socket : members) {
            socket.close();
        }
    }

    private synchronized void receive(Socket socket) throws IOException {
        if (strangers.size() == size + SPARE_CONNECTIONS) {
            strangers.removeFirst().close();
        }
        strangers.addLast(socket);
        new Connection(socket).start();
    }

    /** Reads the hello and returns the PE that this connection now is. */
    private int admit(Socket socket, LineChannel channel) throws IOException, InterruptedException {
        socket.setSoTimeout(HELLO_TIMEOUT_MILLIS);
        PmiMessage hello = new PmiMessage(channel.readLine());
        socket.setSoTimeout(0);
        if (!hello.command().equals(OshrunProtocol.HELLO)
                || !MessageDigest.isEqual(
                        secret.getBytes(ISO_8859_1), hello.text("secret", "").getBytes(ISO_8859_1))) {
            throw refuse(channel, "the_secret_is_not_this_job's");
        }
        int pe = hello.number("rank");
        if (pe < 0 || pe >= size) {
            throw refuse(channel, "the_job_has_no_PE_" + pe);
        }
        if (hold != null) {
            hold.await(pe, hello.number("pid"));
        }
        if (!claim(pe, socket)) {
            throw refuse(channel, "another_process_is_PE_" + pe + "_already");
        }
        return pe;
    }

    /** A wrapper may run one program after another, and the first one's close may not have been read yet. */
    private synchronized boolean claim(int pe, Socket socket) throws InterruptedException {
        long deadline = System.nanoTime() + HANDOVER_NANOS;
        while (taken[pe]) {
            if (deadline - System.nanoTime() <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        taken[pe] = true;
        strangers.remove(socket);
        members.add(socket);
        referee.connected(pe);
        return true;
    }

    private synchronized void release(int pe, Socket socket) {
        strangers.remove(socket);
        if (members.remove(socket)) {
            taken[pe] = false;
            activities.disconnected(pe);
            referee.disconnected(pe);
            notifyAll();
        }
    }

    private static ProtocolException refuse(LineChannel channel, String reason) throws IOException {
        channel.writeLine("cmd=" + OshrunProtocol.WELCOME + " rc=1 msg=" + reason);
        return new ProtocolException(reason);
    }

    private final class Acceptor extends Thread {
        Acceptor() {
            super("oshrun-accept");
            setDaemon(true);
        }

        @Override
        public void run() {
            try {
                while (true) {
                    receive(listener.accept());
                }
            } catch (IOException e) {
                if (!listener.isClosed()) {
                    referee.decide(new Verdict(1, "cannot accept a PE: " + e.getMessage() + ". Check ulimit -n."));
                }
            }
        }
    }

    private final class Connection extends Thread {
        private final Socket socket;

        Connection(Socket socket) {
            super("oshrun-pmi");
            this.socket = socket;
            setDaemon(true);
        }

        @Override
        public void run() {
            int pe = OshrunProtocol.NO_PE;
            try (socket) {
                LineChannel channel = new SocketLineChannel(socket);
                pe = admit(socket, channel);
                new PmiSession(pe, size, channel, space, barrier, referee, activities).serve();
            } catch (IOException | InterruptedException e) {
                // Every connection ends so. The referee knows whether a PE's end matters, and a stranger's never does.
            } finally {
                release(pe, socket);
            }
        }
    }
}
