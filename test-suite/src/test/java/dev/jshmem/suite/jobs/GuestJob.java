package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.jshmem.Cmp;
import dev.jshmem.PeFailedException;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.btl.Availability;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.DeviceRefusal;
import dev.jshmem.btl.verbs.VerbsProvider;
import dev.jshmem.linux.Syscall;
import dev.jshmem.mca.Parameters;
import dev.jshmem.suite.contract.Case;
import dev.jshmem.suite.contract.Contract;
import dev.jshmem.suite.harness.Configuration;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What two PEs of an ordinary user do in the guest. An emulated JVM is slow to start and to warm up, so one job takes all
 * the steps, each with its own init. The arguments are the contract's cases for the heap, a generated program first.
 */
final class GuestJob {
    /** In running order. The last two cannot be undone. */
    enum Step {
        CONTRACT,
        EXPOSED_MEMORY,
        PROGRAMS,
        ORDER,
        MAPPED_FILES,
        OVERLAP,
        CLOSED_ARENA,
        DEVICE_REFUSAL,
        SEPARATE_PORTS,
        PORT_TO_NOWHERE,
        LIBFABRIC,
        KNEM,
        YAMA,
        LOCK_LIMIT,
        KILLED_PEER
    }

    static final List<String> PROGRAMS = List.of("ExposedTable", "SignalRing", "ThreadedGets", "PassiveTarget");

    private static final int PR_SET_DUMPABLE = 4;
    private static final boolean FIRST = "0".equals(System.getenv("JSHMEM_PE"));
    private static final String PREFERRED_DEVICES = "shmem.btl_openib_if_include";
    private static final String EVIDENCE = "Evidence.theConfiguredProtocolRan";

    private GuestJob() {}

    public static void main(String[] args) throws Exception {
        assertNotEquals(0, new UnixSystem().getUid());
        for (Step step : Step.values()) {
            long start = System.nanoTime();
            switch (step) {
                case CONTRACT -> contract(Configuration.VERBS, List.of(args));
                case EXPOSED_MEMORY -> contract(Configuration.EXPOSED_VERBS, List.of(args[0], EVIDENCE));
                case PROGRAMS -> programs();
                case ORDER -> Shmem.run(GuestJob::order);
                case MAPPED_FILES -> Shmem.run(GuestJob::mappedFiles);
                case OVERLAP -> Shmem.run(GuestJob::overlap);
                case CLOSED_ARENA -> closedArena();
                case DEVICE_REFUSAL -> deviceRefusal();
                case SEPARATE_PORTS -> separatePorts();
                case PORT_TO_NOWHERE -> portToNowhere();
                case LIBFABRIC -> libfabric(args[0]);
                case KNEM -> knem();
                case YAMA -> yama();
                case LOCK_LIMIT -> lockLimit(args[0]);
                case KILLED_PEER -> killedPeer();
            }
            System.clearProperty("shmem.btl");
            System.clearProperty(PREFERRED_DEVICES);
            if (FIRST) {
                System.out.println("PASS " + step + " in " + (System.nanoTime() - start) / 1_000_000_000 + " s");
            }
        }
        signal("CONT", launcher()); // it now finds PE 1 dead, and ends the job
    }

    private static void contract(Configuration configuration, List<String> cases) {
        List<String> arguments = new ArrayList<>(List.of(configuration.name(), "0", "1"));
        arguments.addAll(cases);
        Contract.main(arguments.toArray(String[]::new));
    }

    private static List<String> regionChecks() {
        return Case.Check.all().stream()
                .map(Case::toString)
                .filter(name -> name.startsWith("RegionChecks.") || name.equals(EVIDENCE))
                .toList();
    }

    static void programs() throws IOException, ReflectiveOperationException {
        List<String> arguments = new ArrayList<>(List.of("programs"));
        arguments.addAll(PROGRAMS);
        ProgramsTest.InTurn.main(arguments.toArray(String[]::new));
    }

    static void order(Shmem shmem) {
        GuestOrder.aGetOfBlocksReturnsWithAllItsData(shmem);
        GuestOrder.aFenceKeepsAPutAheadOfItsFlag(shmem);
    }

    private static void mappedFiles(Shmem shmem) throws IOException {
        GuestMemory.aMappedFileServesAsABuffer(shmem);
        GuestMemory.aMappedFileServesAsExposedMemory(shmem);
    }

    private static void overlap(Shmem shmem) throws IOException, InterruptedException {
        for (GuestOverlap.Obstacle obstacle : GuestOverlap.Obstacle.values()) {
            GuestOverlap.run(shmem, obstacle);
        }
    }

    private static void closedArena() {
        if (FIRST) {
            GuestMemory.aPutToAClosedArenaIsRefused(Configuration.VERBS.parameters);
        }
    }

    private static void deviceRefusal() throws UnusableDeviceException {
        if (FIRST) {
            Availability found =
                    new VerbsProvider().probe(Parameters.resolve(Map.of())).getFirst();
            assertEquals(Availability.working("verbs", "rxe0:1 (RoCE v2, GID index 1)"), found);
            DeviceRefusal.onTheHostsDevice();
        }
    }

    /** The PEs spread over two ports that do not reach each other, and then meet on the first. */
    private static void separatePorts() {
        System.setProperty(PREFERRED_DEVICES, "rxe1,rxe2");
        Shmem.run(shmem -> {
            shmem.barrierAll();
            assertTrue(shmem.counters().get("verbs.sends") > 1, "more than the trial's packet");
        });
    }

    private static void portToNowhere() {
        System.setProperty("shmem.btl", "^vader");
        System.setProperty(PREFERRED_DEVICES, FIRST ? "rxe1" : "rxe2");
        Shmem.run(VerbsFallbackTest::ringOverTcp);
    }

    /** On verbs;ofi_rxm, which job.sh chooses. It takes virtual addresses, local descriptors and its own keys. */
    private static void libfabric(String program) {
        System.setProperty("shmem.btl", "ofi,self");
        List<String> cases = new ArrayList<>(regionChecks());
        cases.addFirst(program);
        contract(Configuration.OFI, cases);
    }

    /** Nobody asks for it by name, so no model can take the device's place. */
    private static void knem() {
        System.setProperty("shmem.btl", "vader,self");
        contract(Configuration.EXPOSED_KNEM, regionChecks());
    }

    /** With knem closed to this user, CMA is tried next. Yama allows it once the PEs name their launcher. */
    private static void yama() throws IOException {
        assertEquals(List.of("1"), Files.readAllLines(Path.of("/proc/sys/kernel/yama/ptrace_scope")));
        Files.setPosixFilePermissions(Path.of("/dev/knem"), Set.of());
        System.setProperty("shmem.btl", "vader,self");
        Shmem.run(shmem -> Case.parse(EVIDENCE).run(shmem, Configuration.EXPOSED_CMA, 1));
        Syscall.PRCTL.call(PR_SET_DUMPABLE, 0, 0); // which forbids CMA whatever Yama says
        Shmem.run(shmem -> {
            Case.parse("RegionChecks.aPutLandsAtItsOffsetAndNotAtTheBase").run(shmem, Configuration.EXPOSED_SEND, 1);
            Case.parse(EVIDENCE).run(shmem, Configuration.EXPOSED_SEND, 1);
            Case.parse(EVIDENCE).run(shmem, Configuration.SHM, 1); // the heap is still mapped
            Map<String, Long> counters = shmem.counters();
            assertEquals(
                    0, counters.getOrDefault("cma.put", 0L) + counters.getOrDefault("knem.put", 0L), "kernel copies");
        });
        Syscall.PRCTL.call(PR_SET_DUMPABLE, 1, 0);
    }

    private static void lockLimit(String program) throws IOException, InterruptedException {
        run(
                "prlimit",
                "--memlock=" + (8 << 20),
                "--pid",
                Long.toString(ProcessHandle.current().pid()));
        Shmem.run(shmem -> {
            SymmetricLongs small = shmem.allocateLongs(1 << 13);
            SymmetricLongs large = shmem.allocateLongs((64 << 20) / Long.BYTES);
            // More than the limit, at the array's end. All of it would take half a minute.
            int words = (9 << 20) / Long.BYTES;
            long start = large.length() - words;
            if (FIRST) {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment sent = arena.allocate(ValueLayout.JAVA_LONG, words);
                    for (int word = 0; word < words; word += 61) {
                        sent.setAtIndex(ValueLayout.JAVA_LONG, word, word + 1L);
                    }
                    large.put(start, sent, 1);
                    small.put(0, sent.asSlice(0, small.length() * Long.BYTES), 1);
                }
                shmem.quiet();
                long[] bySend = new long[(int) small.length()];
                large.getInto(start, bySend, 1);
                long[] byRdma = new long[bySend.length];
                small.getInto(0, byRdma, 1);
                assertArrayEquals(byRdma, bySend);
                assertTrue(shmem.counters().get("rdma.put") > 0, "what fits under the limit still goes by RDMA");
            }
            shmem.barrierAll();
            for (int word = 0; word < words && !FIRST; word += 61) {
                assertEquals(word + 1L, large.getLocal(start + word));
            }
            assertTrue(shmem.counters().get("verbs.memlock.refusals") > 0, "the limit was not met");
            Case.parse(program).run(shmem, Configuration.VERBS, 1);
        });
    }

    /** The launcher is paused, so the news can come from the adapter alone. */
    private static void killedPeer() throws IOException, InterruptedException {
        System.setProperty("shmem.btl_verbs_timeout", "16");
        Shmem shmem = Shmem.init();
        SymmetricLongs pid = shmem.allocateLongs(1);
        pid.setLocal(0, ProcessHandle.current().pid());
        shmem.barrierAll();
        if (FIRST) {
            long peer = pid.get(0, 1);
            signal("STOP", launcher());
            signal("KILL", peer);
        }
        try {
            PeFailedException failure = assertThrows(PeFailedException.class, () -> pid.waitUntil(0, Cmp.EQ, 0));
            assertEquals(1, failure.pe());
            assertTrue(failure.getMessage().contains("IBV_WC_RETRY_EXC_ERR"), failure.getMessage());
        } catch (AssertionError e) {
            e.printStackTrace();
            signal("CONT", launcher());
            throw e;
        }
    }

    private static long launcher() {
        return ProcessHandle.current().parent().orElseThrow().pid();
    }

    static void signal(String name, long pid) throws IOException, InterruptedException {
        run("kill", "-" + name, Long.toString(pid));
    }

    private static void run(String... command) throws IOException, InterruptedException {
        assertEquals(0, new ProcessBuilder(command).inheritIO().start().waitFor(), command[0]);
    }
}
