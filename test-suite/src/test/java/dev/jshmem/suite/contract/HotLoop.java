package dev.jshmem.suite.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** Every PE repeats the common operations towards its right neighbour, and checks each result. */
final class HotLoop {
    /** C2 inlines the library's fast paths into these. */
    static final List<String> METHODS = Stream.of("singleWords", "shortTransfers", "longTransfers")
            .map(name -> "suite.contract.HotLoop::" + name)
            .toList();

    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(2);
    private static final int BATCH = 500;
    private static final int SHORT = 24;

    /** Enough words for every transport's one-sided copy. */
    private static final int LONG = 8192;

    private final Pe pe;
    private final SymmetricLongs words;
    private final SymmetricLongs inbox;
    private final SymmetricLongs signal;
    private final SymmetricLongs bulk;
    private final long[] sent = new long[SHORT];
    private final long[] fetched = new long[SHORT];
    private final MemorySegment source = Arena.ofAuto().allocate(JAVA_LONG, LONG);
    private final MemorySegment destination = Arena.ofAuto().allocate(JAVA_LONG, LONG);
    private long round;

    HotLoop(Pe pe) {
        this.pe = pe;
        words = pe.longs(3);
        inbox = pe.longs(SHORT);
        signal = pe.longs(1);
        bulk = pe.longs(LONG);
    }

    /** Collective. It goes on until C2 has compiled the named methods on every PE, and then for one more batch. */
    void runUntilCompiled(List<String> names) throws JMException {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        boolean compiled = false;
        while (!compiled) {
            List<String> missing = notCompiled(names);
            assertTrue(missing.isEmpty() || System.nanoTime() - deadline < 0, "C2 has not compiled " + missing);
            compiled = pe.world.reduceInt(Reduction.SUM, missing.size()) == 0;
            for (int i = 0; i < BATCH; i++) {
                round++;
                singleWords();
                shortTransfers();
                longTransfers();
                assertEquals(pe.n * round, pe.world.reduceLong(Reduction.SUM, round));
            }
        }
    }

    private void singleWords() {
        words.put(0, round, pe.right);
        words.atomicInc(1, pe.right);
        words.scatterAdd(new long[] {2}, new long[] {1}, new int[] {pe.right});
        pe.shmem.quiet();
        assertEquals(round, words.get(0, pe.right));
        assertEquals(round, words.atomicFetch(1, pe.right));
        assertEquals(round, words.atomicCompareSwap(2, -1, 0, pe.right));
    }

    private void shortTransfers() {
        Arrays.fill(sent, round);
        inbox.putSignal(0, sent, signal, 0, round, SignalOp.SET, pe.right);
        assertEquals(round, signal.waitUntil(0, Cmp.GE, round));
        assertEquals(round, inbox.getLocal(SHORT - 1), "payload behind its signal");
        pe.shmem.quiet();
        inbox.getBlocksInto(0, 8, fetched, 8, 8, SHORT / 8, pe.right);
        assertEquals(-1, Arrays.mismatch(sent, fetched), "the first wrong word of a get");
    }

    private void longTransfers() {
        for (long word = round % 61; word < LONG; word += 61) {
            source.setAtIndex(JAVA_LONG, word, round);
        }
        bulk.putNbi(0, source, pe.right);
        pe.shmem.quiet();
        bulk.getIntoNbi(0, destination, pe.right);
        pe.shmem.quiet();
        assertEquals(-1, source.mismatch(destination), "the first wrong byte of a get");
    }

    private static List<String> notCompiled(List<String> names) throws JMException {
        List<String> methods = optimizedMethods();
        return names.stream()
                .filter(name -> methods.stream().noneMatch(method -> method.startsWith(name.replace("::", ".") + "(")))
                .toList();
    }

    /** A line of {@code jcmd Compiler.codelist} has an id, the tier, 0 if the code is in use, and the method. */
    private static List<String> optimizedMethods() throws JMException {
        String list = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "compilerCodelist", null, null);
        return list.lines()
                .map(line -> line.split(" ", 4))
                .filter(fields -> fields[1].equals("4") && fields[2].equals("0"))
                .map(fields -> fields[3])
                .toList();
    }
}
