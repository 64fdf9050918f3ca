package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.StandardError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --check} and {@code --profile} on the arrays and locks of teams. */
@Timeout(120)
class TeamMemoryToolsTest {
    private static final Map<String, String> CHECK = Map.of("check", "1");

    @RegisterExtension
    final StandardError err = new StandardError();

    /** PEs 3, 2 and 1, in that order. PE 0 runs the checker's analysis, and has no part in the team. */
    private static Program withoutPe0(Consumer<Team> body) {
        return shmem ->
                shmem.world().split(shmem.myPe() == 0 ? -1 : 0, -shmem.myPe()).ifPresent(body);
    }

    private static String findings(Program program) {
        return assertThrows(JobFailedException.class, () -> Shmem.run(4, CHECK, program))
                .getCause()
                .getMessage();
    }

    @Test
    void aRaceIsReportedWithWorldNumbersAndTheOwnersName() {
        String report = findings(withoutPe0(team -> {
            SymmetricLongs array = team.allocateLongs(4).named("part " + team.myPe());
            team.barrier();
            if (team.myPe() > 0) {
                array.put(2, 1L, 0);
            }
            array.free();
        }));
        assertTrue(
                report.contains(
                        "race on element 2 of PE 3's copy of \"part 0\" (4 longs of a team of 3 led by PE 3), allocated at"),
                report);
        assertTrue(report.contains("PE 1: put at") && report.contains("PE 2: put at"), report);
    }

    @Test
    void aNameThatOnlyAnotherPeHasGivenIsUsed() {
        String report = findings(shmem -> {
            SymmetricLongs array = shmem.allocateLongs(1);
            if (shmem.myPe() == 1) {
                array.named("sum");
                shmem.allocateLongs(0).named("empty");
            }
            shmem.barrierAll();
            array.put(0, 1L, 2);
        });
        assertTrue(report.contains("PE 2's copy of \"sum\" (1 long), allocated"), report);
    }

    @Test
    void aTeamsLockOrdersItsHoldersAndAnotherLockDoesNot() {
        Shmem.run(4, CHECK, increments(1));
        assertEquals("", err.findings());
        String report = findings(increments(3));
        assertTrue(report.contains("race on element 0 of PE 3's copy"), report);
    }

    private static Program increments(int locksInUse) {
        return withoutPe0(team -> {
            List<SymmetricLock> locks = List.of(team.allocateLock(), team.allocateLock(), team.allocateLock());
            SymmetricLongs counter = team.allocateLongs(1);
            locks.get(team.myPe() % locksInUse).withLock(() -> counter.put(0, counter.get(0, 0) + 1, 0));
            team.close();
            counter.free();
            locks.forEach(SymmetricLock::free);
        });
    }

    /** The PEs have made different numbers of allocations, and each array has one writer. Two with one id would race. */
    @Test
    void theArraysOfOverlappingTeamsAreToldApart() {
        Shmem.run(4, CHECK, shmem -> {
            List<SymmetricLongs> arrays = new ArrayList<>();
            List<SymmetricLongs> writes = new ArrayList<>();
            for (int outsider = 0; outsider < 4; outsider++) {
                shmem.world().split(shmem.myPe() == outsider ? -1 : 0, 0).ifPresent(team -> {
                    for (int member = 0; member < team.nPes(); member++) {
                        arrays.add(team.allocateLongs(1));
                        if (member == team.myPe()) {
                            writes.add(arrays.getLast());
                        }
                    }
                });
                arrays.add(shmem.allocateLongs(1));
            }
            if (shmem.myPe() == 3) {
                writes.add(arrays.getLast());
            }
            writes.forEach(array -> array.put(0, 1L, 0));
            arrays.forEach(SymmetricLongs::free);
        });
        assertEquals("", err.findings());
    }

    @Test
    void aTeamsArrayThatIsNeverFreedIsNoted() {
        Shmem.run(4, CHECK, withoutPe0(team -> {
            team.allocateLongs(1).free();
            team.allocateLongs(1);
        }));
        assertEquals(1, err.findings().lines().count(), err.findings());
        assertTrue(err.findings().contains("1 block allocated at"), err.findings());
    }

    @ParameterizedTest
    @ValueSource(strings = {"vader,self", "tcp,self"})
    void theProfileCountsTheirTrafficByWorldNumbers(String transports, @TempDir Path directory) throws IOException {
        Profile profile = Profile.of(directory, 4, Map.of("btl", transports), withoutPe0(team -> {
            SymmetricLongs array = team.allocateLongs(100);
            if (team.myPe() == 0) {
                array.put(0, 1L, 2);
                array.put(1, new long[10], 2);
                array.get(99, 1);
                array.atomicInc(50, 1);
            }
            team.allocateLock().withLock(() -> {});
            array.free();
        }));
        assertEquals(new Profile.Amount(2, 88), profile.matrix().put().at(3, 1));
        assertEquals(new Profile.Amount(1, 8), profile.matrix().get().at(3, 2));
        assertEquals(new Profile.Amount(1, 8), profile.matrix().atomic().at(3, 2));
        assertEquals(3, profile.waits().get("lock").calls());
    }
}
