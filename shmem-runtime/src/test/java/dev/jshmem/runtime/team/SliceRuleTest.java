package dev.jshmem.runtime.team;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which slices may differ between members, for every collective on symmetric arrays. */
@Timeout(120)
class SliceRuleTest {
    enum Collective {
        BROADCAST,
        FCOLLECT,
        COLLECT,
        ALLTOALL,
        ALLTOALL_STRIDED,
        ALLTOALLV,
        REDUCE,
        INCLUSIVE_SCAN,
        EXCLUSIVE_SCAN;

        void call(Team team, SymmetricLongs destination, SymmetricLongs source) {
            switch (this) {
                case BROADCAST -> team.broadcast(destination, source, 1);
                case FCOLLECT -> team.fcollect(destination, source);
                case COLLECT -> team.collect(destination, source);
                case ALLTOALL -> team.alltoall(destination, source);
                case ALLTOALL_STRIDED -> team.alltoallStrided(destination, source, 1, 1, 1);
                case ALLTOALLV -> team.alltoallv(destination, source, new long[] {1, 1, 1});
                case REDUCE -> team.reduce(Reduction.SUM, destination, source);
                case INCLUSIVE_SCAN -> team.inclusiveScan(Reduction.SUM, destination, source);
                case EXCLUSIVE_SCAN -> team.exclusiveScan(Reduction.SUM, destination, source);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSourceMayStartAnywhereAndADestinationMayHaveAnyLength(Collective collective) {
        Shmem.run(3, shmem -> {
            int me = shmem.myPe();
            for (int length : new int[] {3, 3000}) {
                SymmetricLongs sources = shmem.allocateLongs(2L * length + 3);
                SymmetricLongs expected = shmem.allocateLongs(3L * length + 3);
                SymmetricLongs actual = shmem.allocateLongs(3L * length + 3);
                long[] own = LongStream.range(0, length).map(i -> 7 * i + me).toArray();
                sources.copyFrom(0, own, 0, length);
                sources.copyFrom(length + me, own, 0, length);
                collective.call(shmem.world(), expected, sources.slice(0, length));
                collective.call(shmem.world(), actual.slice(0, 3L * length + me), sources.slice(length + me, length));
                assertArrayEquals(expected.toArray(), actual.toArray());
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aDestinationThatStartsElsewhereIsNamed(Collective collective) {
        assertRefused(
                "the destination,",
                shmem -> collective.call(
                        shmem.world(), shmem.allocateLongs(20).slice(shmem.myPe(), 10), shmem.allocateLongs(3)));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"COLLECT", "ALLTOALL_STRIDED", "ALLTOALLV"})
    void aSourceOfAnotherLengthIsNamed(Collective collective) {
        assertRefused(
                "the source's length",
                shmem -> collective.call(
                        shmem.world(),
                        shmem.allocateLongs(30),
                        shmem.allocateLongs(9).slice(0, 3 + 3L * shmem.myPe())));
    }

    private static void assertRefused(String argument, Program program) {
        Throwable cause = assertThrows(JobFailedException.class, () -> Shmem.run(3, program))
                .getCause();
        assertInstanceOf(CollectiveMismatchException.class, cause);
        assertTrue(cause.getMessage().contains("The calls differ in " + argument), cause.getMessage());
    }
}
