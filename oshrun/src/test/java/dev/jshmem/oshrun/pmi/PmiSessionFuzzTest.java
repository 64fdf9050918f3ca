package dev.jshmem.oshrun.pmi;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.oshrun.verdict.Referee;
import java.io.EOFException;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PmiSessionFuzzTest {
    @Property(tries = 2000)
    void anyRequestsGetWellFormedRepliesOrAVerdict(@ForAll("requests") List<String> requests) throws IOException {
        Iterator<String> script = requests.iterator();
        LineChannel channel = new LineChannel() {
            @Override
            public void writeLine(String line) {
                assertTrue(line.startsWith("cmd=") && !line.contains("\n"), line);
            }

            @Override
            public String readLine() throws IOException {
                if (!script.hasNext()) {
                    throw new EOFException();
                }
                return script.next();
            }
        };
        Referee referee = new Referee(2, "here", 0);
        try {
            new PmiSession(
                            0,
                            2,
                            channel,
                            new KeyValueSpace(2),
                            new PmiBarrier(2, referee),
                            referee,
                            new Activities(2, referee))
                    .serve();
        } catch (EOFException served) {
            return;
        }
        assertTrue(referee.hasDecided());
    }

    @Provide
    Arbitrary<List<String>> requests() {
        Arbitrary<String> value = Arbitraries.oneOf(
                Arbitraries.of("", "0", "1", "-1", "-2", "2", "2147483647", "99999999999", "QQ==", "v".repeat(1100)),
                Arbitraries.strings().withCharRange(' ', '\u00ff').ofMaxLength(8));
        Arbitrary<String> command = Arbitraries.of(
                "init",
                "put",
                "get",
                "barrier_in",
                "finalize",
                "abort",
                "get_maxes",
                "jshmem_joined",
                "jshmem_left",
                "jshmem_text",
                "jshmem_failed",
                "jshmem_alive",
                "jshmem_exiting",
                "jshmem_doing",
                "");
        return Combinators.combine(command, value, value)
                .as("cmd=%1$s key=%2$s value=%3$s lost=%2$s waited=%3$s exitcode=%2$s pmi_version=%2$s"::formatted)
                .list()
                .ofMaxSize(8);
    }
}
