package dev.jshmem.btl.tcp.connect;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.List;

/**
 * The {@code btl_tcp_} parameters, checked.
 *
 * @param firstPort 0, like {@code lastPort}, if the kernel chooses
 */
public record TcpSettings(
        List<InterfacePattern> include,
        List<InterfacePattern> exclude,
        int firstPort,
        int lastPort,
        int timeoutSeconds,
        int connectTimeoutSeconds) {
    private static final int MAX_PORT = 65535;

    /** It takes three unanswered probes, a second apart at least, to call a link cut. */
    private static final int MIN_TIMEOUT_SECONDS = 3;

    /** The kernel gives up by itself a little later. */
    private static final int MAX_TIMEOUT_SECONDS = 900;

    /** How long a first connection waits for a peer that is paused, unless {@code btl_tcp_timeout} is longer. */
    private static final int PAUSE_SECONDS = 60;

    /** With the default {@code btl_tcp_connect_timeout}, these take {@link #PAUSE_SECONDS}. */
    private static final int SILENT_TRIES = 6;

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    public static TcpSettings of(Parameters parameters) {
        String range = parameters.text(Parameter.BTL_TCP_PORT_RANGE);
        int dash = range.indexOf('-');
        int first = range.isEmpty() ? 0 : port(dash < 0 ? range : range.substring(0, dash));
        int last = dash < 0 ? first : port(range.substring(dash + 1));
        if (first < 0 || last < first) {
            throw new IllegalArgumentException("btl_tcp_port_range is '" + range
                    + "'. Write the first and the last port, from 1 to " + MAX_PORT + ", as in 20000-20099.");
        }
        return new TcpSettings(
                InterfacePattern.parseAll(Parameter.BTL_TCP_IF_INCLUDE, parameters),
                InterfacePattern.parseAll(Parameter.BTL_TCP_IF_EXCLUDE, parameters),
                first,
                last,
                seconds(parameters, Parameter.BTL_TCP_TIMEOUT, MIN_TIMEOUT_SECONDS),
                seconds(parameters, Parameter.BTL_TCP_CONNECT_TIMEOUT, 1));
    }

    /** A paused peer's kernel accepts the connection, and then nothing comes for as long as the pause lasts. */
    int handshakeSeconds() {
        return Math.max(PAUSE_SECONDS, timeoutSeconds);
    }

    /** How long an address that does not answer at all is tried again. Lowering both timeouts shortens it. */
    int redialSeconds() {
        return Math.max(Math.min(PAUSE_SECONDS, SILENT_TRIES * connectTimeoutSeconds), timeoutSeconds);
    }

    private static int port(String text) {
        try {
            int port = Integer.parseInt(text.strip());
            return port >= 1 && port <= MAX_PORT ? port : -1;
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    private static int seconds(Parameters parameters, Parameter parameter, int least) {
        long seconds = parameters.number(parameter);
        if (seconds < least || seconds > MAX_TIMEOUT_SECONDS) {
            throw new IllegalArgumentException(
                    parameter.key() + " is " + seconds + " (from " + parameters.origin(parameter)
                            + "). Give seconds, from " + least + " to " + MAX_TIMEOUT_SECONDS + ".");
        }
        return (int) seconds;
    }
}
