package dev.jshmem.tools.diagnosis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.Availability;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.mca.Parameters;
import dev.jshmem.tools.diagnosis.HostRoutes.Route;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportProbesTest {
    private record Probed(List<String> names, int priority, boolean works) implements TransportProvider {
        @Override
        public List<Availability> probe(Parameters parameters) {
            return List.of(new Availability(names.getFirst(), works, "what the probe says"));
        }

        @Override
        public TransportOffer offer(OfferContext context, boolean requested) {
            throw new UnsupportedOperationException();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vader verbs tcp | true  | vader | verbs     |
            vader verbs tcp | false | vader | tcp       | not verbs: what the probe says
            vader verbs tcp | true  | vader | tcp       | not verbs: it works on this host alone.*
            vader verbs tcp | true  | vader | verbs tcp | not verbs: it is in use, but does not reach every host.*
            vader verbs tcp | true  | verbs | verbs     | not vader: the PEs cannot map each other's memory.*
            vader tcp       | true  | vader | tcp       | not verbs: .*'given'.*leaves it out.
            verbs vader tcp | true  | verbs | verbs     | not vader: .*'given'.*leaves it out.
            """)
    void eachBetterTransportGetsItsReason(
            String allowed, boolean verbsWorks, String within, String between, String expected) {
        List<TransportProvider> providers = List.of(
                new Probed(List.of("tcp"), 10, true),
                new Probed(List.of("vader"), 100, true),
                new Probed(List.of("verbs"), 80, verbsWorks));
        List<String> reasons = new TransportProbes(
                        List.of(allowed.split(" ", -1)), Parameters.resolve(Map.of("btl", "given")), providers)
                .reasonsAgainstBetter(new HostRoutes(routes(within), routes(between)));
        assertEquals(expected == null ? 0 : 1, reasons.size(), reasons.toString());
        assertTrue(expected == null || reasons.getFirst().matches(expected), reasons.toString());
    }

    private static List<Route> routes(String transports) {
        return Arrays.stream(transports.split(" ", -1))
                .map(name -> new Route(name, name, new BitSet(), ""))
                .toList();
    }
}
