package dev.jshmem.btl;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The {@code btl} parameter, such as {@code vader,self} or {@code ^tcp}.
 *
 * @param excluding whether the names are those to leave out
 * @param names in lower case
 */
public record TransportList(boolean excluding, List<String> names) {
    public static TransportList of(Parameters parameters) {
        boolean excluding = parameters.text(Parameter.BTL).startsWith("^");
        List<String> names = new ArrayList<>();
        for (String entry : parameters.list(Parameter.BTL)) {
            names.add(entry.toLowerCase(Locale.ROOT));
        }
        if (excluding) {
            String first = names.removeFirst().substring(1).strip();
            if (!first.isEmpty()) {
                names.addFirst(first);
            }
        }
        return new TransportList(excluding, List.copyOf(names));
    }

    /** The transports that it asks for by name. */
    public List<String> requested() {
        return excluding ? List.of() : names;
    }
}
