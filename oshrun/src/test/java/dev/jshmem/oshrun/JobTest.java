package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.placement.CpuTree;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.oshrun.testing.Launch.Result;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTest {
    @Test
    void pesExchangeBytesAndJoinAgain() {
        Result result = Launch.job(3, Scenario.class, "exchange")
                .option("--mca", "btl", "vader,self")
                .run();
        assertEquals(new Result(0, result.out(), ""), result);
        assertEquals(List.of("0 of 3 vader,self", "1 of 3 vader,self", "2 of 3 vader,self"), result.sortedLines());
    }

    @Test
    void aWrapperMayRunOneProgramAfterAnother() {
        String oshjava = Launch.checkout().resolve("bin/oshjava").toString();
        Result result = Launch.oshrun(
                        "-n", "2", "sh", "-c", "\"$@\" && \"$@\"", "sh", oshjava, Scenario.class.getName(), "exchange")
                .environment("CLASSPATH", System.getProperty("java.class.path"))
                .run();
        assertEquals(new Result(0, result.out(), ""), result);
        assertEquals(4, result.sortedLines().size());
    }

    @Test
    void aFailureIsShownWholeWithItsStack() {
        Result result = Launch.job(2, Scenario.class, "throw").run();
        assertEquals(1, result.status());
        String start = "oshrun: PE 1 on " + Machine.hostName() + " failed: java.lang.IllegalStateException: caf\u00e9 "
                + "x".repeat(5000) + "\n\tat ";
        assertTrue(result.err().startsWith(start), result.err());
    }

    @Test
    void theCauseIsShownInPlaceOfAConsequenceThatArrivedFirst() {
        Result result = Launch.job(2, Scenario.class, "consequence").run();
        assertEquals(1, result.status());
        assertTrue(result.err().contains("the real cause"), result.err());
        assertFalse(result.err().contains("a mere consequence"), result.err());
    }

    @Test
    void aPeThatIgnoresSigtermIsKilled() {
        String script = "trap '' TERM; [ $JSHMEM_PE = 0 ] && exec sleep 600; sleep 0.1; kill -SEGV $$";
        assertEquals(
                new Result(139, "", "oshrun: PE 1 on " + Machine.hostName() + " exited with status 139 (SIGSEGV).\n"),
                Launch.oshrun("-np", "2", "sh", "-c", "ulimit -c 0;" + script).run());
    }

    @Test
    void pesGetCoresOfTheirOwn() {
        List<BitSet> expected = CpuTree.ofThisHost().divide(2);
        assumeTrue(!expected.isEmpty(), "binding needs two CPUs");
        Result result = Launch.job(2, Scenario.class, "cpus")
                .option("--report-bindings")
                .run();
        assertEquals(expected.stream().map(PeSets::ranges).sorted().toList(), result.sortedLines());
        assertTrue(
                result.err()
                        .contains("PE 1 on " + Machine.hostName() + " is bound to "
                                + CpuTree.ofThisHost().describe(expected.get(1))),
                result.err());
        List<String> unbound = Launch.oshrun(
                        "-np", "2", "--bind-to", "none", "grep", "Cpus_allowed_list", "/proc/self/status")
                .run()
                .sortedLines();
        assertEquals(unbound.get(0), unbound.get(1));
    }

    @Test
    void onlyPeZeroReadsStandardInput() {
        Result result = Launch.oshrun("-np", "3", "sh", "-c", "echo $JSHMEM_PE/$JSHMEM_NPES:$(cat)")
                .input("hello")
                .run();
        assertEquals(List.of("0/3:hello", "1/3:", "2/3:"), result.sortedLines());
    }

    @Test
    void argumentsStayText() {
        assertEquals(
                new Result(0, "[$(id); *][][-np][a b]", ""),
                Launch.oshrun("-np", "1", "printf", "[%s]", "$(id); *", "", "-np", "a b")
                        .run());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            no-such-command               | 127 | found no command 'no-such-command'
            Missing.java                  | 127 | there is no readable file
            --mca symmetric_size lots true | 2  | symmetric_size is 'lots'
            """)
    void whatCannotStartIsRefusedOnce(String arguments, int status, String message) {
        Result result =
                Launch.oshrun(arguments.split(" ", -1)).option("-np", "4").run();
        assertEquals(status, result.status());
        assertTrue(result.err().contains(message), result.err());
        assertEquals(1, result.err().lines().count(), result.err());
    }
}
