package dev.jshmem.spml.peers;

import dev.jshmem.btl.Availability;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Tries the values that were meant for Open MPI on this host, since a transport would end the job for a bad one. */
public final class Preferences {
    private Preferences() {}

    /** The parameters without the {@link Parameters#isPreference preferences} that this host cannot follow. */
    public static Parameters tried(Parameters given) {
        Parameter copy = Parameter.BTL_VADER_SINGLE_COPY_MECHANISM;
        Parameters parameters = tried(given, "vader", given.text(copy), List.of(copy));
        return tried(parameters, "tcp", "tcp", List.of(Parameter.BTL_TCP_IF_INCLUDE, Parameter.BTL_TCP_IF_EXCLUDE));
    }

    /**
     * @param subject the finding of the transport's probe that must be good
     * @param group parameters that only work or fail together
     */
    private static Parameters tried(Parameters given, String transport, String subject, List<Parameter> group) {
        Parameters parameters = given;
        for (Parameter parameter : group) {
            if (parameters.isPreference(parameter)) {
                for (Availability finding : probe(transport, parameters, group)) {
                    if (!finding.works() && finding.subject().equalsIgnoreCase(subject)) {
                        parameters = parameters.ignoring(parameter, finding.detail());
                    }
                }
            }
        }
        return parameters;
    }

    /** With the group's values alone, so that no other parameter takes the blame, and no port of a range is taken. */
    private static List<Availability> probe(String transport, Parameters parameters, List<Parameter> group) {
        Map<String, String> values = new HashMap<>();
        for (Parameter parameter : group) {
            values.put(parameter.key(), parameters.text(parameter));
        }
        for (TransportProvider provider : TransportChoice.providers()) {
            if (provider.names().contains(transport)) {
                return provider.probe(Parameters.resolve(values, new Properties(), Map.of()));
            }
        }
        return List.of();
    }
}
