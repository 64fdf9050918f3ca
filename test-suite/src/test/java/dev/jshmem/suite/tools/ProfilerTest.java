package dev.jshmem.suite.tools;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.jshmem.Cmp;
import dev.jshmem.JobFailedException;
import dev.jshmem.Protection;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.StandardError;
import dev.jshmem.suite.tools.KnownTraffic.Message;
import dev.jshmem.suite.tools.Profile.Amount;
import dev.jshmem.tool.Traffic;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --profile}: what it counts and times. {@link ProfilePageTest} has the page. */
@Timeout(180)
class ProfilerTest {
    @RegisterExtension
    final StandardError err = new StandardError();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "check, 0, direct",
        "check, 1, direct",
        "spml_lazy, 1, direct",
        "spml_put_via_send, 1, send/vader",
        "btl, 'tcp,self', send/tcp tcp"
    })
    void theCountsEqualTheTraffic(String parameter, String value, String toPeers) throws IOException {
        Queue<Message> ledger = new ConcurrentLinkedQueue<>();
        Profile profile =
                Profile.of(directory, 3, Map.of(parameter, value), shmem -> new KnownTraffic(shmem, ledger).run());
        assertEquals("jshmem-profile 1", profile.format() + " " + profile.version());
        Profile.Matrix matrix = profile.matrix();
        Map.of(
                        Traffic.PUT,
                        matrix.put(),
                        Traffic.GET,
                        matrix.get(),
                        Traffic.ATOMIC,
                        matrix.atomic(),
                        Traffic.COLLECTIVE,
                        matrix.collective())
                .forEach((kind, cells) -> {
                    IntStream.range(0, 9)
                            .forEach(cell -> assertEquals(
                                    sum(ledger, m -> m.kind() == kind && m.from() == cell / 3 && m.to() == cell % 3),
                                    cells.at(cell / 3, cell % 3),
                                    kind + " from " + cell / 3 + " to " + cell % 3));
                    assertEquals(
                            ledger.stream()
                                    .filter(m -> m.kind() == kind)
                                    .collect(groupingBy(m -> Long.highestOneBit(m.bytes()), counting())),
                            profile.sizes().get(kind.name().toLowerCase(Locale.ROOT)).stream()
                                    .collect(toMap(Profile.Size::fromBytes, Profile.Size::operations)),
                            "the sizes of " + kind);
                });
        Amount puts = sum(ledger, m -> m.kind() == Traffic.PUT && m.from() == 2);
        assertEquals(puts, profile.pes().get(2).put());

        Map<String, Amount> protocols = new HashMap<>(profile.protocols());
        assertEquals(sum(ledger, m -> m.kind() == Traffic.COLLECTIVE), protocols.remove("collective"));
        boolean direct = toPeers.equals("direct");
        assertEquals(
                sum(ledger, m -> m.kind() != Traffic.COLLECTIVE && (direct || m.from() == m.to())),
                protocols.remove("direct"));
        assertEquals(direct ? Set.of() : Set.of(toPeers.split(" ", -1)), protocols.keySet());
        assertEquals(
                sum(ledger, m -> m.kind() != Traffic.COLLECTIVE && !direct && m.from() != m.to())
                        .bytes(),
                protocols.values().stream().mapToLong(Amount::bytes).sum());
        assertEquals(!direct, profile.waits().containsKey("atomicCompareSwap"), "whether a fetch waits for its answer");
        assertEquals(3, profile.waits().get("lock").calls());
        assertEquals(3, profile.waits().get("alltoallv").calls());
    }

    @Test
    void exposedMemoryHasTheProtocolThatTheLibraryCounted() throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of("btl_vader_single_copy_mechanism", "cma"), shmem -> {
            SymmetricBytes exposed = shmem.expose(Arena.ofAuto().allocate(1 << 20), Protection.READ_WRITE);
            MemorySegment large = Arena.ofAuto().allocate(1 << 20);
            exposed.put(0, large, 1 - shmem.myPe());
            exposed.put(0, large.asSlice(0, 3), 1 - shmem.myPe());
            assertEquals(1, shmem.counters().get("cma.put"));
            exposed.free();
        });
        assertEquals(Map.of("cma", new Amount(2, 2 << 20), "send/vader", new Amount(2, 6)), profile.protocols());
    }

    @Test
    void threadsLoseNoCount() throws IOException {
        int threads = 20;
        int puts = 100_000;
        Profile profile = Profile.of(directory, 2, Map.of(), shmem -> {
            SymmetricInts data = shmem.allocateInts(1);
            Runnable work = () -> IntStream.range(0, puts).forEach(i -> data.put(0, i, 1));
            List<Future<?>> others = new ArrayList<>();
            for (int thread = 1; thread < threads; thread++) {
                others.add(Pe.spawn(thread, work));
            }
            work.run();
            for (Future<?> other : others) {
                other.get();
            }
        });
        assertEquals(
                new Amount((long) threads * puts, 4L * threads * puts),
                profile.matrix().put().at(0, 1));
    }

    @Test
    void theDirectPathAllocatesNothing() throws IOException {
        Profile.of(directory, 1, Map.of(), shmem -> {
            SymmetricLongs data = shmem.allocateLongs(8);
            long[] buffer = new long[8];
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long before = threads.getCurrentThreadAllocatedBytes();
            int rounds = 200_000;
            for (int round = 0; round < rounds; round++) {
                data.put(0, data.get(1, 0) + data.atomicFetchInc(2, 0), 0);
                data.put(4, buffer, 0, 4, 0);
                data.waitUntil(2, Cmp.GT, 0);
                shmem.quiet();
            }
            long bytes = threads.getCurrentThreadAllocatedBytes() - before;
            assertTrue(bytes < 8L * rounds, bytes + " bytes"); // less than an object a round
        });
    }

    @Test
    void pcontrolPausesOnePe() throws IOException {
        Profile profile = Profile.of(directory, 2, Map.of(), shmem -> {
            SymmetricLongs data = shmem.allocateLongs(1);
            for (int level : new int[] {1, 0, 0, 2}) {
                shmem.pcontrol(shmem.myPe() == 0 ? level : 1);
                data.put(0, 1, 1 - shmem.myPe());
                Pe.spawn(0, () -> data.put(0, 1, 1 - shmem.myPe())).get();
                shmem.syncAll();
            }
        });
        assertEquals(
                List.of(List.of(0L, 4L), List.of(8L, 0L)),
                profile.matrix().put().operations());
        assertEquals(2 + 4, profile.waits().get("sync").calls());
        assertEquals(4, profile.imbalance().compared(), "the allocation, two syncs and the close");
    }

    @Test
    void aWaitIsTracedToItsLineAndToThePeThatCameLate() throws IOException {
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        Profile profile = Profile.of(directory, 3, Map.of(), shmem -> {
            shmem.pcontrol(0);
            SymmetricLongs flag = shmem.allocateLongs(1);
            shmem.pcontrol(1);
            if (shmem.myPe() == 1) {
                flag.waitUntil(0, Cmp.EQ, 2);
                flag.waitUntil(0, Cmp.EQ, 3, Duration.ofSeconds(1));
            } else {
                flag.atomicInc(0, 1);
            }
            shmem.barrierAll();
            shmem.pcontrol(0);
        });
        assertEquals(
                List.of(0L, 1L, 0L),
                profile.pes().stream().map(Profile.OfPe::timesLast).toList());
        assertEquals(profile.imbalance().lateNanos(), profile.pes().get(1).causedNanos());
        Map<String, String> operations = profile.sites().stream()
                .filter(site -> site.site().startsWith("ProfilerTest."))
                .collect(toMap(site -> site.site().replaceAll(".*:|\\)", ""), Profile.Site::operation));
        assertEquals(
                "waitUntil",
                operations.get(Integer.toString(line + 7)),
                profile.sites().toString());
        assertEquals(
                "barrier",
                operations.get(Integer.toString(line + 11)),
                profile.sites().toString());
        assertEquals(
                profile.pes().stream().mapToLong(Profile.OfPe::waitNanos).sum(),
                profile.sites().stream().mapToLong(Profile.Site::nanos).sum());
        // The line has two wordings, by whether the calls' sites or the sampled barriers show more of the waiting.
        assertTrue(err.text().lines().anyMatch(text -> text.matches(" +imbalance .* for PE 1")), err.text());
        for (String expected : List.of("3 PEs on 1 host", "2 operations, 16 B", "direct 100%", "profile: wrote")) {
            assertTrue(err.text().contains(expected), expected + " in " + err.text());
        }
    }

    @Test
    void blockingCallsAreFlightRecorderEvents() throws IOException {
        Path file = directory.resolve("flight.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("dev.jshmem.Collective").withoutThreshold();
            recording.enable("dev.jshmem.Wait").withoutThreshold();
            recording.start();
            Profile.of(directory, 2, Map.of("spml_put_via_send", "1"), shmem -> {
                SymmetricLongs data = shmem.allocateLongs(1);
                if (shmem.myPe() == 0) {
                    data.get(0, 1);
                    data.waitUntil(0, Cmp.EQ, 1, Duration.ofMillis(1));
                }
                shmem.world().reduceInt(Reduction.SUM, 1);
            });
            recording.dump(file);
        }
        List<String> events = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().startsWith("dev.jshmem."))
                .filter(event -> !event.getString("operation").matches("allocate|close|quiet"))
                .map(ProfilerTest::describe)
                .sorted()
                .toList();
        assertEquals(List.of("get to 1", "reduce 1 on 0 of 2", "reduce 1 on 1 of 2", "waitUntil to -1"), events);
    }

    @ParameterizedTest
    @CsvSource({"run.html, run", "run.json, run", "run.2, run.2", "new/deep/, new/deep/jshmem-profile"})
    void thePathNamesAllFiles(String path, String stem) throws IOException {
        Shmem.run(1, Map.of("profile", "1", "profile_output", directory + "/" + path), _ -> {});
        try (Stream<Path> files = Files.walk(directory)) {
            assertEquals(
                    List.of(
                            directory.resolve(stem + ".html"),
                            directory.resolve(stem + ".json"),
                            directory.resolve(stem + ".trace.json")),
                    files.filter(Files::isRegularFile).sorted().toList());
        }
    }

    @Test
    void aPathThatCannotBeWrittenIsRefusedBeforeTheProgramRuns() throws IOException {
        String path = Files.createFile(directory.resolve("file")) + "/run.html";
        AtomicBoolean ran = new AtomicBoolean();
        String message = assertThrows(
                        JobFailedException.class,
                        () -> Shmem.run(2, Map.of("profile", "1", "profile_output", path), shmem -> {
                            shmem.barrierAll();
                            ran.set(true);
                        }))
                .getCause()
                .getMessage();
        assertTrue(
                message.startsWith("PE 0: init: ") && message.contains(path) && message.contains("--profile=PATH"),
                message);
        assertFalse(ran.get());
    }

    private static String describe(RecordedEvent event) {
        assertTrue(event.getStackTrace().getFrames().stream()
                .anyMatch(frame -> frame.getMethod().getType().getName().equals(ProfilerTest.class.getName())));
        return event.getString("operation")
                + (event.hasField("target")
                        ? " to " + event.getInt("target")
                        : " " + event.getLong("sequence") + " on " + event.getInt("pe") + " of "
                                + event.getInt("teamSize"));
    }

    private static Amount sum(Queue<Message> ledger, Predicate<Message> chosen) {
        return new Amount(
                ledger.stream().filter(chosen).count(),
                ledger.stream().filter(chosen).mapToLong(Message::bytes).sum());
    }
}
