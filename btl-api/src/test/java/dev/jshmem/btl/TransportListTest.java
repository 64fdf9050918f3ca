package dev.jshmem.btl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.mca.Parameters;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportListTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''              | false | []
            OFI , ,self,    | false | [ofi, self]
            ^ tcp,verbs     | true  | [tcp, verbs]
            ^,tcp           | true  | [tcp]
            ^               | true  | []
            ^tcp,^verbs     | true  | [tcp, ^verbs]
            tcp,^verbs      | false | [tcp, ^verbs]
            """)
    void onlyACaretAtTheVeryStartLeavesOut(String text, boolean excluding, String names) {
        TransportList list = TransportList.of(Parameters.resolve(Map.of("btl", text), new Properties(), Map.of()));
        assertEquals(excluding, list.excluding());
        assertEquals(names, list.names().toString());
        assertEquals(excluding ? "[]" : names, list.requested().toString());
    }
}
