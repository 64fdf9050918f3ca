package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Codec;
import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.StandardError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code --check} and {@code --profile} make of the collectives on values. */
@Timeout(180)
class ValuesUnderToolsTest {
    private static final Map<String, String> CHECK = Map.of("check", "1");
    private static final Codec<Long> LONGS = Codec.of(Long.class);
    private static final List<Long> EACH = List.of(0L, 1L, 2L);
    private static final int ROOT = 1;

    @RegisterExtension
    final StandardError err = new StandardError();

    @ParameterizedTest
    @CsvSource({
        "broadcast, 1, 2, true",
        "broadcast, 2, 1, false",
        "scatter, 1, 0, true",
        "scatter, 0, 2, false",
        "gather, 2, 1, true",
        "gather, 1, 2, false",
        "gather, 0, 2, false",
        "allGather, 2, 0, true",
        "alltoall, 2, 0, true",
        "route, 2, 0, true",
        "reduce, 2, 0, true"
    })
    void aCallOrdersWhatItsResultDependsOn(String name, int writer, int reader, boolean ordered) {
        Program program = shmem -> {
            SymmetricLongs data = shmem.allocateLongs(1);
            if (shmem.myPe() == writer) {
                data.setLocal(0, 1);
            }
            call(name, shmem.world());
            if (shmem.myPe() == reader) {
                data.get(0, writer);
            }
            data.free();
        };
        if (ordered) {
            Shmem.run(3, CHECK, program);
        } else {
            assertThrows(JobFailedException.class, () -> Shmem.run(3, CHECK, program));
        }
        assertEquals(!ordered, err.text().contains("race on element 0"), err.text());
    }

    @Test
    void whatARoutingFunctionReadsComesBeforeTheCall() {
        Shmem.run(3, CHECK, shmem -> {
            SymmetricLongs owners = shmem.allocateLongs(3);
            assertEquals(
                    shmem.myPe() == 0 ? 9 : 0,
                    shmem.world()
                            .route(LONGS, EACH, i -> (int) owners.getLocal(i))
                            .size());
            owners.put(0, 1L, (shmem.myPe() + 1) % 3);
            owners.free();
        });
    }

    @Test
    void aBadRootOnOneMemberIsNoFinding() {
        Shmem.run(3, CHECK, shmem -> {
            boolean bad = shmem.myPe() == 2;
            Class<? extends RuntimeException> expected = bad ? IllegalArgumentException.class : ShmemException.class;
            assertThrows(expected, () -> shmem.world().broadcast(LONGS, 0L, bad ? 7 : ROOT));
        });
    }

    /** The cells say how many values of eight bytes each PE sends to each. */
    @ParameterizedTest
    @CsvSource({
        "broadcast, 000 111 000",
        "scatter, 000 111 000",
        "gather, 010 010 010",
        "allGather, 111 111 111",
        "alltoall, 111 111 111",
        "route, 210 210 210",
        "reduce, 111 100 100"
    })
    void theProfileCountsTheEncodedBytes(String name, String cells, @TempDir Path directory) throws IOException {
        Profile profile = Profile.of(directory, 3, Map.of(), shmem -> call(name, shmem.world()));
        for (int from = 0; from < 3; from++) {
            for (int to = 0; to < 3; to++) {
                long values = Character.digit(cells.charAt(4 * from + to), 10);
                assertEquals(
                        values * Long.BYTES,
                        profile.matrix().collective().at(from, to).bytes(),
                        from + " to " + to);
            }
        }
        assertTrue(profile.waits().containsKey(name), profile.waits().toString());
    }

    private static void call(String name, Team team) {
        switch (name) {
            case "broadcast" -> team.broadcast(LONGS, 0L, ROOT);
            case "scatter" -> team.scatter(LONGS, EACH, ROOT);
            case "gather" -> team.gather(LONGS, 0L, ROOT);
            case "allGather" -> team.allGather(LONGS, 0L);
            case "alltoall" -> team.alltoall(LONGS, EACH);
            case "route" -> team.route(LONGS, EACH, value -> (int) (value % 2));
            default -> team.reduce(LONGS, Long::sum, 1L);
        }
    }
}
