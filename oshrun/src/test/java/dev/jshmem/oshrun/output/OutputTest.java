package dev.jshmem.oshrun.output;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutputTest {
    @Test
    void linesWrittenInPiecesAreNeverSpliced() {
        String script = "for i in $(seq 300); do for j in 1 2 3 4; do printf $JSHMEM_PE; done; echo; done;"
                + " head -c 300000 /dev/zero | tr '\\0' $JSHMEM_PE; echo; printf end$JSHMEM_PE; echo err >&2";
        Result result = Launch.oshrun("-np", "4", "sh", "-c", script).run();
        List<String> lines = result.sortedLines();
        assertEquals(4 * 302, lines.size());
        for (String pe : List.of("0", "1", "2", "3")) {
            assertEquals(300, lines.stream().filter(pe.repeat(4)::equals).count());
            assertTrue(lines.contains(pe.repeat(300_000)));
            assertTrue(lines.contains("end" + pe));
        }
        assertEquals("err\n".repeat(4), result.err());
    }

    @Test
    void aLinePastTheLimitArrivesUnchanged() {
        int length = 2 * LineForwarder.MAX_LINE_BYTES + 1;
        String out = Launch.oshrun("-np", "1", "head", "-c", "" + length, "/dev/zero")
                .run()
                .out();
        assertTrue(out.equals("\0".repeat(length)), "got " + out.length() + " bytes");
    }

    @Test
    void aSlowReaderLosesNothing() throws Exception {
        Process launcher =
                Launch.oshrun("-np", "1", "head", "-c", "100000", "/dev/zero").start();
        Thread.sleep(2500);
        assertEquals(100_000, launcher.getInputStream().readAllBytes().length);
        assertEquals(0, launcher.waitFor());
    }

    @Test
    void aClosedPipeEndsTheJob() throws Exception {
        Process launcher = Launch.oshrun("-np", "2", "yes").start();
        assertEquals('y', launcher.getInputStream().read());
        launcher.getInputStream().close();
        assertEquals(0, launcher.getErrorStream().readAllBytes().length);
        assertEquals(141, launcher.waitFor());
    }

    @Test
    void aChildThatKeepsThePipeOpenNeitherHoldsNorOutlivesTheJob() throws InterruptedException {
        Result result = Launch.oshrun("-np", "1", "sh", "-c", "sleep 600 & printf $!; sleep 0.1")
                .run();
        Processes.assertAllEnd(List.of(Long.valueOf(result.out())));
        assertEquals(0, result.status());
    }
}
