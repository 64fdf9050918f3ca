package dev.jshmem.bootstrap.pmi;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.Map;

/** PMI-1, as MPICH's mpiexec and srun --mpi=pmi2 serve it. */
public final class PmiLink implements LauncherLink {
    /** A launcher answers a greeting at once, while an exchange waits for the slowest PE however long it takes. */
    private static final int GREETING_MILLIS = 60_000;

    private static final int MAX_SIZE = 1 << 24;

    private final LineChannel channel;
    private final PmiClient client;
    private final int rank;
    private final int size;

    private PmiLink(LineChannel channel, int rank, int size) throws IOException {
        if (rank < 0 || rank >= size || size > MAX_SIZE) {
            throw new ProtocolException("the launcher gave rank " + rank + " in a job of " + size);
        }
        this.channel = channel;
        this.rank = rank;
        this.size = size;
        this.client = new PmiClient(channel, rank, size, 0);
    }

    /** Greets the launcher over the inherited socket that {@code PMI_FD} names. */
    public static PmiLink overDescriptor(Map<String, String> environment) throws IOException {
        try {
            DescriptorLineChannel channel = new DescriptorLineChannel(number(environment, "PMI_FD"));
            channel.setTimeoutMillis(GREETING_MILLIS);
            PmiLink link = new PmiLink(channel, number(environment, "PMI_RANK"), number(environment, "PMI_SIZE"));
            channel.setTimeoutMillis(0);
            return link;
        } catch (IOException e) {
            throw new IOException(
                    "PMI_FD=" + environment.get("PMI_FD") + ": " + e.getMessage()
                            + ". The descriptor serves one program, and a wrapper must leave it open (close_fds=False"
                            + " in Python). mpiexec -pmi-port and srun --mpi=pmix need no descriptor.",
                    e);
        }
    }

    /** Connects to the address in {@code PMI_PORT}, and greets the launcher. */
    public static PmiLink overPort(Map<String, String> environment) throws IOException {
        String address = environment.getOrDefault("PMI_PORT", "");
        SocketLineChannel channel = null;
        try {
            int colon = address.lastIndexOf(':');
            if (colon <= 0) {
                throw new ProtocolException("it is not HOST:PORT");
            }
            int id = number(environment, "PMI_ID");
            int port = Integer.parseInt(address.substring(colon + 1));
            channel = SocketLineChannel.connect(
                    new InetSocketAddress(address.substring(0, colon), port), GREETING_MILLIS);
            channel.setTimeoutMillis(GREETING_MILLIS);
            PmiLink link = introduce(channel, id);
            channel.setTimeoutMillis(0);
            return link;
        } catch (IOException | IllegalArgumentException e) {
            if (channel != null) {
                channel.close();
            }
            throw new IOException(
                    "PMI_PORT=" + address + ": " + e + ". Check that this host can resolve and reach that address,"
                            + " or run mpiexec without -pmi-port.",
                    e);
        }
    }

    /** On a port the launcher does not know who has called. It answers an id with the size, rank and debug level. */
    static PmiLink introduce(LineChannel channel, int id) throws IOException {
        PmiClient.ask(channel, "cmd=initack pmiid=" + id, "initack");
        PmiMessage settings = new PmiMessage(channel.readLine() + " " + channel.readLine() + " " + channel.readLine());
        return new PmiLink(channel, settings.number("rank"), settings.number("size"));
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String jobName() {
        return client.storeName();
    }

    @Override
    public Exchanges exchanges() {
        return client;
    }

    @Override
    public void abort(int status) throws IOException {
        client.abort(status);
    }

    @Override
    public void finish() throws IOException {
        PmiClient.ask(channel, "cmd=finalize", "finalize_ack");
    }

    private static int number(Map<String, String> environment, String name) throws ProtocolException {
        String value = environment.get(name);
        try {
            return Integer.parseInt(String.valueOf(value));
        } catch (NumberFormatException e) {
            throw new ProtocolException(name + (value == null ? " is not set" : " is '" + value + "', not a number"));
        }
    }
}
