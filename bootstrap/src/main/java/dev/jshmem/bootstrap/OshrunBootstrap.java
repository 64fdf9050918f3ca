package dev.jshmem.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.pmi.Exchanges;
import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.pmi.PmiClient;
import dev.jshmem.bootstrap.pmi.PmiMessage;
import dev.jshmem.bootstrap.pmi.SocketLineChannel;
import dev.jshmem.bootstrap.watch.Activity;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A PE under oshrun. */
final class OshrunBootstrap extends ProcessBootstrap {
    private static final int TEXT_PIECE_BYTES = 1200;
    private static final long HEARTBEAT_NANOS = 500_000_000;

    /** A failed PE waits for oshrun to end it. An early exit would keep its peers from reporting the same error. */
    private static final long LINGER_MILLIS = 2000;

    private static final String QUESTION = "cmd=" + OshrunProtocol.ASK;

    private final SocketLineChannel channel;
    private final PmiClient client;
    private final String port;
    private final int pe;
    private final int size;

    private volatile @Nullable Activity activity;
    private volatile boolean joined;

    private OshrunBootstrap(SocketLineChannel channel, Map<String, String> environment) throws IOException {
        super("oshrun");
        PmiMessage welcome = greet(channel, environment);
        this.channel = channel;
        this.pe = Integer.parseInt(environment.getOrDefault(OshrunProtocol.RANK_VARIABLE, ""));
        this.port = environment.getOrDefault(OshrunProtocol.PORT_VARIABLE, "");
        this.size = welcome.number("size");
        this.client = new PmiClient(new Replies(), pe, size, welcome.number("barriers"));
    }

    static OshrunBootstrap connect(Map<String, String> environment) {
        try {
            SocketLineChannel channel = open(environment);
            try {
                OshrunBootstrap bootstrap = new OshrunBootstrap(channel, environment);
                bootstrap.new Heartbeat().start();
                bootstrap.addExitHook();
                return bootstrap;
            } catch (Throwable failure) {
                channel.close();
                throw failure;
            }
        } catch (IOException | IllegalArgumentException e) {
            throw cannotJoin(environment, e);
        }
    }

    /** Returns when oshrun answers a greeting, which it does not while it holds the job. */
    static void awaitWelcome(Map<String, String> environment) {
        try (SocketLineChannel channel = open(environment)) {
            greet(channel, environment);
        } catch (IOException e) {
            Runtime.getRuntime().halt(1); // the job has ended; an agent that throws would crash the JVM
        }
    }

    private static SocketLineChannel open(Map<String, String> environment) throws IOException {
        int port = Integer.parseInt(environment.getOrDefault(OshrunProtocol.PORT_VARIABLE, ""));
        return SocketLineChannel.connect(new InetSocketAddress(OshrunProtocol.ADDRESS, port), 0);
    }

    private static PmiMessage greet(LineChannel channel, Map<String, String> environment) throws IOException {
        // ProcessHandle knows the id too, but takes milliseconds to load.
        String hello = "cmd=" + OshrunProtocol.HELLO + " secret=" + environment.get(OshrunProtocol.SECRET_VARIABLE)
                + " rank=" + environment.get(OshrunProtocol.RANK_VARIABLE) + " pid="
                + new File("/proc/self").getCanonicalFile().getName();
        return PmiClient.ask(channel, hello, OshrunProtocol.WELCOME);
    }

    private static ShmemException cannotJoin(Map<String, String> environment, Exception cause) {
        return new ShmemException(
                "PE " + environment.get(OshrunProtocol.RANK_VARIABLE) + ": init cannot join oshrun's job at port "
                        + environment.get(OshrunProtocol.PORT_VARIABLE) + ": " + cause.getMessage()
                        + ". A wrapper must pass the JSHMEM_ variables on unchanged. To run as a job of one PE,"
                        + " unset " + OshrunProtocol.PORT_VARIABLE + ". " + RankClaim.CHILD_REMEDY,
                cause);
    }

    @Override
    protected void join() {
        joined = true;
        announce(OshrunProtocol.JOINED, "init");
    }

    @Override
    public int pe() {
        return pe;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean reportThroughLauncher(Activity activity) {
        this.activity = activity;
        return true;
    }

    @Override
    public boolean expectsOneHost() {
        return true;
    }

    /** The job is on one host, where only its oshrun has this port. */
    @Override
    public String launchName() {
        return port;
    }

    @Override
    protected Exchanges exchanges() {
        return client;
    }

    @Override
    public void leave() {
        joined = false;
        announce(OshrunProtocol.LEFT, "finalize");
    }

    @Override
    @SuppressWarnings("SystemExitOutsideMain") // the job is over
    public void abortJob(int status) {
        joined = false;
        StandardStreams.flushOrGiveUp();
        try {
            client.abort(status);
        } catch (IOException e) {
            // With oshrun gone the job is ending anyway.
        }
        System.exit(status);
    }

    @Override
    @SuppressWarnings("SystemExitOutsideMain") // a failed PE must not run on
    public void failJob(Throwable cause) {
        dropReserve();
        joined = false;
        StandardStreams.flushOrGiveUp();
        String trace = StackTraces.of(cause);
        try {
            send(trace, OshrunProtocol.FAILED + " lost=" + lostPe(cause));
            pause(LINGER_MILLIS);
        } catch (IOException e) {
            StandardStreams.printErrorOrGiveUp("PE " + pe + " failed: " + trace.stripTrailing());
        }
        System.exit(1);
    }

    /** Sends a text, then the command that says what it is. Synchronized so that two threads' pieces do not mix. */
    private synchronized void send(String string, String command) throws IOException {
        byte[] text = string.getBytes(UTF_8);
        int length = Math.min(text.length, OshrunProtocol.MAX_FAILURE_BYTES);
        for (int start = 0; start < length; start += TEXT_PIECE_BYTES) {
            byte[] piece = Arrays.copyOfRange(text, start, Math.min(start + TEXT_PIECE_BYTES, length));
            channel.writeLine("cmd=" + OshrunProtocol.TEXT + " value="
                    + Base64.getEncoder().encodeToString(piece));
        }
        channel.writeLine("cmd=" + command);
    }

    private void answerQuestion() throws IOException {
        Activity known = activity;
        send(known == null ? "starting its init" : known.describe(), OshrunProtocol.DOING);
    }

    private void announce(String command, String operation) {
        try {
            channel.writeLine("cmd=" + command);
        } catch (IOException e) {
            throw lostLauncher(operation, e);
        }
    }

    private void addExitHook() {
        try {
            Runtime.getRuntime().addShutdownHook(new ExitHook());
        } catch (IllegalStateException exiting) {
            // The program's first init is in a shutdown hook.
        }
    }

    /** The channel as PMI-1 sees it: oshrun's questions, which may come at any time, are answered and passed over. */
    private final class Replies implements LineChannel {
        @Override
        public void writeLine(String text) throws IOException {
            channel.writeLine(text);
        }

        @Override
        public String readLine() throws IOException {
            String line = channel.readLine();
            while (line.equals(QUESTION)) {
                answerQuestion();
                line = channel.readLine();
            }
            return line;
        }
    }

    /** Tells oshrun where a PE that the job still needs has called {@code System.exit}. */
    private final class ExitHook extends Thread {
        ExitHook() {
            super("jshmem-exit");
        }

        @Override
        public void run() {
            try {
                if (joined) {
                    send(StackTraces.ofExit(), OshrunProtocol.EXITING);
                }
            } catch (IOException e) {
                // With oshrun gone there is nobody to tell.
            }
        }
    }

    /**
     * Tells oshrun how long this PE has waited, and ends a PE that outlives oshrun, as one does whose wrapper has died.
     * It polls and naps, because a thread that is blocked in a read holds up the JVM's exit by 300 ms.
     */
    private final class Heartbeat extends Thread {
        Heartbeat() {
            super("jshmem-heartbeat");
            setDaemon(true);
        }

        @Override
        public void run() {
            while (true) {
                LockSupport.parkNanos(HEARTBEAT_NANOS);
                Thread.interrupted();
                try {
                    beat();
                } catch (IOException e) {
                    Runtime.getRuntime().halt(1);
                } catch (OutOfMemoryError e) {
                    // The program has filled the heap, and may yet recover.
                }
            }
        }

        private void beat() throws IOException {
            Activity known = activity;
            channel.writeLine("cmd=" + OshrunProtocol.ALIVE + " waited=" + (known == null ? 0 : known.waitedMillis()));
            if (reading.tryLock()) {
                try {
                    while (channel.hasInput() && channel.readLine().equals(QUESTION)) {
                        answerQuestion();
                    }
                } finally {
                    reading.unlock();
                }
            }
        }
    }
}
