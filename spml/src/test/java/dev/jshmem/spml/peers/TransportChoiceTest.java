package dev.jshmem.spml.peers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.mca.Parameters;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportChoiceTest {
    private static final List<TransportProvider> PROVIDERS =
            List.of(provider(10, "tcp"), provider(100, "vader", "sm"), provider(80, "verbs", "openib"));

    private final List<String> notes = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ^vader,tcp,openib,uct | vader verbs tcp | uses vader or verbs (RDMA) or tcp only between PEs that nothing
            self,vader            | vader verbs tcp | uses verbs (RDMA) or tcp only between
            openib,self           | verbs vader tcp | uses vader or tcp only between
            uct,self              | vader verbs tcp | uses vader or verbs (RDMA) or tcp only between
            ^openib               | vader tcp       | does not use verbs (RDMA).
            tcp,self              | tcp             | does not use vader or verbs (RDMA).
            ^uct,gni              | vader verbs tcp | ignores Open MPI's transports: uct, gni.
            """)
    void anInheritedListConnectsEveryPeAndGetsOneNote(String value, String chosen, String note) {
        assertEquals(chosen, choose(Map.of("OMPI_MCA_btl", value)));
        assertEquals(1, notes.size(), notes.toString());
        assertTrue(notes.getFirst().startsWith("OMPI_MCA_btl is '" + value + "', "), notes.getFirst());
        assertTrue(notes.getFirst().contains(note), notes.getFirst());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            self,vader  | vader!
            openib,self | verbs!
            ^openib     | vader tcp
            ''          | vader verbs tcp
            """)
    void aListForJShmemIsObeyedExactlyAndSilently(String value, String chosen) {
        assertEquals(chosen, choose(Map.of("JSHMEM_MCA_btl", value, "OMPI_MCA_btl", "tcp")));
        assertEquals(chosen, choose(Parameters.variablesFor("btl", value)));
        assertEquals(List.of(), notes);
    }

    @Test
    void anUnknownTransportIsRefusedWithItsOrigin() {
        String message = assertThrows(ShmemException.class, () -> choose(Map.of("JSHMEM_MCA_btl", "tpc")))
                .getMessage();
        assertTrue(message.startsWith("PE 3: init: JSHMEM_MCA_btl is 'tpc', but there is no transport"), message);
    }

    /** A transport that is demanded has an exclamation mark. */
    private String choose(Map<String, String> environment) {
        Parameters parameters = Parameters.resolve(Map.of(), new Properties(), environment);
        return TransportChoice.choose(3, parameters, PROVIDERS, notes).stream()
                .map(choice -> choice.name() + (choice.requested() ? "!" : ""))
                .collect(Collectors.joining(" "));
    }

    /** It has names and a priority, and cannot be opened. */
    private static TransportProvider provider(int priority, String... names) {
        return (TransportProvider) Proxy.newProxyInstance(
                TransportProvider.class.getClassLoader(),
                new Class<?>[] {TransportProvider.class},
                (_, method, _) -> switch (method.getName()) {
                    case "names" -> List.of(names);
                    case "priority" -> priority;
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }
}
