package dev.jshmem.spml.peers;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.TransportList;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.mca.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;

/**
 * A transport that the {@code btl} parameter allows.
 *
 * @param requested whether the user demands it, so that it is an error if it does not work
 */
public record TransportChoice(TransportProvider provider, boolean requested) implements Comparable<TransportChoice> {
    /** A PE always reaches itself, so this name is accepted and means nothing. */
    private static final String SELF = "self";

    /** Scripts that were written for Open MPI name these, mostly to leave them out. */
    private static final List<String> OPEN_MPI_ONLY = List.of("openib", "uct", "usnic", "smcuda", "ugni", "portals4");

    /** The transport that reaches every PE. */
    private static final String UNIVERSAL = "tcp";

    /**
     * Reads a list such as {@code vader,self} or {@code ^tcp}, and returns the allowed transports, best first. PE 0
     * prints the notes on this and the other parameters.
     */
    public static List<TransportChoice> parse(int pe, Parameters parameters) {
        List<String> notes = pe == 0 ? parameters.notes() : new ArrayList<>();
        List<TransportChoice> choices = choose(pe, parameters, providers(), notes);
        for (int index = 0; pe == 0 && index < notes.size(); index++) {
            System.err.println("JShmem: note: " + notes.get(index));
        }
        return choices;
    }

    /**
     * A list that was inherited from Open MPI's variable demands nothing. If it could leave two PEs with no link, the
     * transports that it leaves out follow the others.
     *
     * @param notes gets at most one more
     */
    static List<TransportChoice> choose(
            int pe, Parameters parameters, List<TransportProvider> providers, List<String> notes) {
        TransportList list = TransportList.of(parameters);
        boolean inherited = parameters.isPreference(Parameter.BTL);
        List<String> listed = new ArrayList<>(list.names());
        List<String> known = new ArrayList<>(List.of(SELF));
        List<TransportChoice> choices = new ArrayList<>();
        List<TransportChoice> leftOut = new ArrayList<>();
        boolean reachesAll = false;
        for (TransportProvider provider : providers) {
            known.addAll(provider.names());
            boolean named = !Collections.disjoint(listed, provider.names());
            boolean allowed = listed.isEmpty() || named != list.excluding();
            (allowed ? choices : leftOut).add(new TransportChoice(provider, named && !inherited));
            reachesAll |= allowed && provider.names().contains(UNIVERSAL);
        }
        Collections.sort(choices);
        Collections.sort(leftOut);
        listed.removeAll(known);
        if (!inherited) {
            refuseUnknown(pe, parameters, listed, known);
        }
        if (inherited && !leftOut.isEmpty()) {
            notes.add(parameters.statement(Parameter.BTL) + ", so JShmem " + consequence(leftOut, reachesAll)
                    + ". To choose for JShmem alone, set JSHMEM_MCA_btl. Empty, it allows every transport.");
            choices.addAll(reachesAll ? List.of() : leftOut);
        } else if (!listed.isEmpty()) {
            notes.add(parameters.statement(Parameter.BTL) + ", of which JShmem ignores Open MPI's transports: "
                    + String.join(", ", listed) + ".");
        }
        return choices;
    }

    static List<TransportProvider> providers() {
        List<TransportProvider> providers = new ArrayList<>();
        for (TransportProvider provider :
                ServiceLoader.load(TransportProvider.class, TransportChoice.class.getClassLoader())) {
            providers.add(provider);
        }
        return providers;
    }

    private static void refuseUnknown(int pe, Parameters parameters, List<String> unknown, List<String> known) {
        for (String name : unknown) {
            if (!OPEN_MPI_ONLY.contains(name)) {
                throw new ShmemException("PE " + pe + ": init: " + parameters.statement(Parameter.BTL)
                        + ", but there is no transport '" + name + "'." + Spelling.suggestion(name, known)
                        + " Choose from " + known + "; one ^ at the very start leaves the listed ones out.");
            }
        }
    }

    private static String consequence(List<TransportChoice> leftOut, boolean unused) {
        List<String> names = new ArrayList<>();
        for (TransportChoice choice : leftOut) {
            names.add(choice.name().equals("verbs") ? "verbs (RDMA)" : choice.name());
        }
        String list = String.join(" or ", names);
        return unused ? "does not use " + list : "uses " + list + " only between PEs that nothing else connects";
    }

    String name() {
        return provider.names().get(0);
    }

    @Override
    public int compareTo(TransportChoice other) {
        return Integer.compare(other.provider.priority(), provider.priority());
    }
}
