package dev.jshmem.spml.peers;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.mca.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;

/**
 * A transport that the {@code btl} parameter allows.
 *
 * @param requested whether the parameter names it
 */
public record TransportChoice(TransportProvider provider, boolean requested) implements Comparable<TransportChoice> {
    /** A PE always reaches itself, so this name is accepted and means nothing. */
    private static final String SELF = "self";

    /** Scripts that were written for Open MPI name these, mostly to leave them out. */
    private static final List<String> OPEN_MPI_ONLY =
            List.of("openib", "ofi", "uct", "usnic", "smcuda", "ugni", "portals4");

    /** Reads a list such as {@code vader,self} or {@code ^tcp}, and returns the allowed transports, best first. */
    public static List<TransportChoice> parse(int pe, String value) {
        boolean excluding = value.startsWith("^");
        List<String> listed = new ArrayList<>();
        for (String name : value.substring(excluding ? 1 : 0).split(",", -1)) {
            if (!name.isBlank()) {
                listed.add(name.strip().toLowerCase(Locale.ROOT));
            }
        }
        List<String> known = new ArrayList<>(List.of(SELF));
        List<TransportChoice> choices = new ArrayList<>();
        for (TransportProvider provider :
                ServiceLoader.load(TransportProvider.class, TransportChoice.class.getClassLoader())) {
            known.addAll(provider.names());
            boolean named = !Collections.disjoint(listed, provider.names());
            if (listed.isEmpty() || named != excluding) {
                choices.add(new TransportChoice(provider, named));
            }
        }
        List<String> ignored = new ArrayList<>();
        for (String name : listed) {
            if (!known.contains(name) && OPEN_MPI_ONLY.contains(name)) {
                ignored.add(name);
            } else if (!known.contains(name)) {
                throw new ShmemException("PE " + pe + ": init: btl is '" + value + "', but there is no transport '"
                        + name + "'." + Spelling.suggestion(name, known) + " Choose from " + known
                        + "; one ^ at the very start leaves the listed ones out.");
            }
        }
        if (pe == 0 && !ignored.isEmpty()) {
            System.err.println(
                    "JShmem: note: ignoring Open MPI's transports in btl: " + String.join(", ", ignored) + ".");
        }
        Collections.sort(choices);
        return choices;
    }

    String name() {
        return provider.names().get(0);
    }

    @Override
    public int compareTo(TransportChoice other) {
        return Integer.compare(other.provider.priority(), provider.priority());
    }
}
