package dev.jshmem.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class PmiLinkFuzzTest {
    private static final String GREETING = """
            cmd=initack
            cmd=set size=2
            cmd=set rank=0
            cmd=set debug=0
            cmd=response_to_init rc=0
            cmd=my_kvsname kvsname=NAME
            """;
    private static final String PUT = "cmd=put_result rc=0\n";
    private static final String BARRIER = "cmd=barrier_out\n";

    @Property(tries = 200)
    void whatIsPutComesBackAndFitsSlurmsLines(@ForAll @IntRange(max = Exchanges.MAX_CONTRIBUTION_BYTES) int length)
            throws IOException {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        int pieces = Math.max(1, Math.ceilDiv(length, 498));
        String upToGets = GREETING.replace("NAME", "k".repeat(256)) + PUT.repeat(pieces) + BARRIER;
        Script first = new Script(upToGets + "cmd=get_result value=.\n");
        PmiLink.introduce(first, 0).exchanges().allGather(bytes);
        StringBuilder echo = new StringBuilder(upToGets);
        for (String request : first.requests) {
            assertTrue(request.length() < 1000, request);
            if (request.startsWith("cmd=put")) {
                echo.append("cmd=get_result value=")
                        .append(new PmiMessage(request).text("value"))
                        .append('\n');
            }
        }
        assertArrayEquals(
                bytes,
                PmiLink.introduce(new Script(echo.toString()), 0)
                        .exchanges()
                        .allGather(bytes)
                        .get(1));
    }

    @Property(tries = 3000)
    void damagedRepliesGiveAResultOrAnExplanation(
            @ForAll long seed, @ForAll @Size(max = 6) byte[] noise, @ForAll @IntRange(max = 6) int cut) {
        StringBuilder replies = new StringBuilder(
                GREETING + PUT + BARRIER + "cmd=get_result value=QUJD,\ncmd=get_result value=RA==.\n");
        Random random = new Random(seed);
        int at = random.nextInt(replies.length());
        replies.replace(at, at + cut, new String(noise, ISO_8859_1).repeat(random.nextInt(8) == 0 ? 1000 : 1));
        try {
            PmiLink link = PmiLink.introduce(new Script(replies.toString()), 0);
            assertEquals(link.size(), link.exchanges().allGather(new byte[1]).size());
        } catch (IOException refusal) {
            assertNotNull(refusal.getMessage());
        }
    }

    private static final class Script implements LineChannel {
        final List<String> requests = new ArrayList<>();
        private final LineReader replies;

        Script(String text) {
            replies = new LineReader(new ByteArrayInputStream(text.getBytes(ISO_8859_1)));
        }

        @Override
        public void writeLine(String line) {
            requests.add(line);
        }

        @Override
        public String readLine() throws IOException {
            return replies.readLine();
        }
    }
}
