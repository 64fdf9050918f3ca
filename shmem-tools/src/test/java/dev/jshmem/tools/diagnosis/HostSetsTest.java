package dev.jshmem.tools.diagnosis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostSetsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n3 n1 n2 login n5                | login,n[1-3],n5
            n9 n10 n11                       | n[9-11]
            n09 n10 n011                     | n[09-10],n011
            r1n1.dc2 r1n2.dc2 r2n3.dc2       | r1n[1-2].dc2,r2n3.dc2
            a1-ib a2-ib a3                   | a3,a[1-2]-ib
            n n0 n1                          | n,n[0-1]
            n1 n1                            | n1,n1
            x99999999999998 x99999999999999  | x99999[999999998-999999999]
            %s$1 a[1]                        | %s$1,a[1]
            n1 n3 n5 n7 n9 n11 n13 n15 n16   | n1,n3,n5,n7,n9,n11 and 3 more
            """)
    void neighboursBecomeRanges(String hosts, String expected) {
        assertEquals(expected, HostSets.name(List.of(hosts.split(" ", -1))));
    }

    @Test
    void aNameCannotBreakALineOrSteerTheTerminal() {
        JobLayout layout = new JobLayout(1, _ -> 0, _ -> "a\nb\033[2J");
        assertEquals("\nHosts\n  a?b?[2J: PE 0\n", Section.of("Hosts", layout.lines()));
    }
}
