package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Codec;
import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.Team;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.StandardError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The collectives on values where they end a job, or need one of their own. */
@Timeout(180)
class ValuesTest {
    private record Point(int x, long y) {}

    private record Cell(int row, long column) {}

    private record Swapped(long y, int x) {}

    private static final Codec<Integer> INTS = Codec.of(Integer.class);

    @RegisterExtension
    final StandardError err = new StandardError();

    @ParameterizedTest
    @ValueSource(strings = {"vader,self", "tcp,self"})
    void everyMemberLearnsThatShapesDiffer(String btl) {
        List<String> messages = mismatches(btl, shmem -> {
            if (shmem.myPe() == 2) {
                shmem.world().route(Codec.of(Swapped.class), List.of(), _ -> 0);
            } else {
                shmem.world().route(Codec.of(Point.class), List.of(), _ -> 0);
            }
        });
        assertEquals(3, messages.size());
        assertTrue(messages.getLast().startsWith("PE 2: route: the codecs of"), messages.getLast());
        assertTrue(messages.getLast().contains("Codec.of(Swapped.class)"), messages.getLast());
        messages.forEach(message -> assertTrue(message.matches(".*PE 2 (and PE 1 )?.*differ in shape.*"), message));
    }

    @Test
    void everyMemberLearnsThatRootsDiffer() {
        List<String> messages = mismatches("vader,self", shmem -> shmem.world().gather(INTS, 0, shmem.myPe() % 2));
        assertEquals(3, messages.size());
        assertTrue(messages.getFirst().contains("PE 2 passed root 0 on the world team, but PE 1 passed root 1"));
    }

    @Test
    void aCallOnValuesDoesNotMatchItsNamesakeOnNumbers() {
        List<String> messages = mismatches("vader,self", shmem -> {
            if (shmem.myPe() == 1) {
                shmem.world().broadcastLong(0, 0);
            } else {
                shmem.world().broadcast(INTS, 0, 0);
            }
        });
        assertTrue(messages.getFirst().contains("called broadcast of values"), messages.getFirst());
    }

    @Test
    void theReceiversOwnCodecDecidesWhatIsBuilt() {
        Shmem.run(2, shmem -> {
            if (shmem.myPe() == 0) {
                shmem.world().broadcast(Codec.of(Point.class), new Point(1, 2), 0);
            } else {
                assertEquals(new Cell(1, 2), shmem.world().broadcast(Codec.of(Cell.class), null, 0));
            }
        });
    }

    @Test
    void aClosedTeamRunsNoFunction() {
        Shmem.run(1, shmem -> {
            Team team = shmem.world().splitStrided(0, 1, 1).orElseThrow();
            team.close();
            assertThrows(IllegalStateException.class, () -> team.route(INTS, List.of(0), pe -> 1 / pe));
        });
    }

    /** Slots are then so small that these values come both in them and in pieces. */
    @Test
    void aLargeTeamFoldsInOrderAndSharesItsSlots() {
        int pes = 67;
        Codec<String> strings = Codec.of(String.class);
        Shmem.run(pes, shmem -> {
            int me = shmem.myPe();
            List<Integer> all = IntStream.range(0, pes).boxed().toList();
            assertEquals(all, shmem.world().reduce(INTS.list(), ValuesTest::join, List.of(me)));
            assertEquals(all, shmem.world().allGather(INTS, me));
            assertEquals(
                    all.stream().map(from -> text(from, me)).toList(),
                    shmem.world()
                            .alltoall(
                                    strings,
                                    all.stream().map(to -> text(me, to)).toList()));
        });
    }

    @Test
    void aSourceFileSendsItsPrivateRecords(@TempDir Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("Local.java"), """
                import dev.jshmem.*;

                void main() {
                    record Note(int pe, List<String> words) {}
                    Shmem.run(shmem -> IO.println(shmem.world()
                            .broadcast(Codec.of(Note.class), new Note(shmem.myPe(), List.of("a")), 1)));
                }
                """);
        Launch.Result result = Launch.oshrun("-np", "2", source.toString()).run();
        assertEquals(Collections.nCopies(2, "Note[pe=1, words=[a]]"), result.sortedLines(), result.err());
    }

    @Test
    void aMemberWithNoRoomThrowsAndTheJobGoesOn() {
        Launch.Result result = Launch.job(2, FullHeap.class).option("-Xmx96m").run();
        assertEquals(
                List.of(
                        "0 alltoall: returned",
                        "0 broadcast: PE 1 threw java.lang.OutOfMemoryError",
                        "0 reduce: PE 1 threw java.lang.OutOfMemoryError",
                        "1 alltoall: no room",
                        "1 broadcast: no room",
                        "1 reduce: no room"),
                result.sortedLines(),
                result.err());
        assertEquals(0, result.status());
    }

    /** PE 1 keeps most of its heap full, and is sent more than the rest. */
    public static final class FullHeap {
        private FullHeap() {}

        public static void main(String[] args) {
            Codec<byte[]> codec = Codec.of(byte[].class);
            Shmem.run(shmem -> {
                Team world = shmem.world();
                List<byte[]> ballast = new ArrayList<>();
                for (int i = 0; shmem.myPe() == 1 && i < 750; i++) {
                    ballast.add(new byte[100_000]);
                }
                byte[] own = new byte[shmem.myPe() == 0 ? 20 << 20 : 0];
                report(shmem, "broadcast", () -> world.broadcast(codec, own, 0));
                report(shmem, "alltoall", () -> world.alltoall(codec, List.of(new byte[0], own)));
                report(shmem, "reduce", () -> world.reduce(codec, (first, _) -> first, own));
                assertEquals(List.of(0, 750), world.allGather(INTS, ballast.size()));
            });
        }

        private static void report(Shmem shmem, String name, Runnable call) {
            String outcome = "returned";
            try {
                call.run();
            } catch (OutOfMemoryError _) {
                outcome = "no room";
            } catch (ShmemException e) {
                outcome = e.getMessage().replaceAll(".* because (PE 1 threw [\\w.]*).*", "$1");
            }
            System.out.println(shmem.myPe() + " " + name + ": " + outcome);
        }
    }

    /** Runs a program that ends its job of three, and returns what the members that were told of a mismatch read. */
    private static List<String> mismatches(String btl, Program program) {
        Queue<String> messages = new ConcurrentLinkedQueue<>();
        assertThrows(
                JobFailedException.class,
                () -> Shmem.run(3, Map.of("btl", btl), shmem -> {
                    try {
                        program.run(shmem);
                    } catch (CollectiveMismatchException e) {
                        messages.add(e.getMessage());
                    }
                }));
        return messages.stream().sorted().toList();
    }

    private static List<Integer> join(List<Integer> left, List<Integer> right) {
        left.addAll(right);
        return left;
    }

    private static String text(int from, int to) {
        return (from + ">" + to + " ").repeat(5 * (from + to));
    }
}
