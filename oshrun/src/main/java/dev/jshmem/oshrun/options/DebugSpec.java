package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Numbers;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** The PEs that {@code --debug} names, and what their JVMs are told. */
public final class DebugSpec {
    static final DebugSpec NONE = new DebugSpec(new BitSet(), false, 0);
    static final int MAX_PORT = 65535;

    /** bin/oshjava turns this into the options of the JDWP agent. */
    private static final String JDWP_VARIABLE = "JSHMEM_JDWP";

    /** The most that TCP's parameters allow. */
    private static final String LONGEST_TCP_SECONDS = "900";

    private final BitSet pes;
    private final boolean all;
    private final int firstPort;

    private DebugSpec(BitSet pes, boolean all, int firstPort) {
        this.pes = pes;
        this.all = all;
        this.firstPort = firstPort;
    }

    /** With these PEs as well. */
    DebugSpec withPes(String list) throws LaunchException {
        BitSet chosen = (BitSet) pes.clone();
        boolean everyPe = all;
        try {
            for (String item : list.split(",", -1)) {
                if (item.equals("all")) {
                    everyPe = true;
                } else {
                    chosen.or(Numbers.ranges(item, JobSpec.MAX_PES));
                }
            }
        } catch (NumberFormatException e) {
            throw LaunchException.usage("--debug, in a list such as 0,2-3, " + e.getMessage());
        }
        return new DebugSpec(chosen, everyPe, firstPort);
    }

    DebugSpec withFirstPort(int port) {
        return new DebugSpec(pes, all, port);
    }

    public void check(int size) throws LaunchException {
        int last = all ? Math.max(size, pes.length()) - 1 : pes.length() - 1;
        if (last >= size) {
            throw LaunchException.usage("--debug names PE " + last + ", but the last PE is " + (size - 1) + ".");
        } else if (last < 0 && firstPort > 0) {
            throw LaunchException.usage("--debug-port needs --debug, to say which PEs listen.");
        } else if (firstPort + last > MAX_PORT) {
            throw LaunchException.usage(
                    "PE " + last + " would get port " + (firstPort + last) + ". Lower --debug-port.");
        }
    }

    public boolean includes(int pe) {
        return all || pes.get(pe);
    }

    /** A held PE waits for its release, and so not for a debugger as well. */
    public void addTo(Map<String, String> environment, int pe, boolean held) {
        if (includes(pe)) {
            environment.put(
                    JDWP_VARIABLE,
                    "suspend=" + (held ? "n" : "y") + ",address=127.0.0.1:" + (firstPort == 0 ? 0 : firstPort + pe));
        }
    }

    /** Lets a PE stand at a breakpoint without its peers giving it up. */
    public static void lengthenTimeouts(Map<String, String> environment) {
        for (Parameter limit : List.of(Parameter.BTL_TCP_TIMEOUT, Parameter.BTL_TCP_CONNECT_TIMEOUT)) {
            environment.putIfAbsent(Parameters.ENVIRONMENT_PREFIX + limit.key(), LONGEST_TCP_SECONDS);
        }
    }
}
