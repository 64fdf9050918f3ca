package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a team's memory costs, its limits, and members that leave. */
@Timeout(120)
class TeamMemoryTest {
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;

    @Test
    void onlyMembersSpendMemoryAndItReturns() {
        Shmem.run(4, shmem -> {
            Team team = shmem.world().split(shmem.myPe() == 2 ? 0 : -1, 0).orElse(null);
            if (team != null) { // the others wait in their finalize
                long before = sharedBytes();
                SymmetricBytes block = team.allocateBytes(64 * MIB);
                assertSharedBytesAbout(before + 64 * MIB);
                team.close();
                block.free();
                assertSharedBytesAbout(before);
            }
        });
    }

    /** Each broadcast gives pages to the team's control blocks. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aClosedTeamsBlockReturnsWithItsLastArray(int length) {
        Shmem.run(2, shmem -> {
            long before = sharedBytes();
            for (int round = 0; round < 200; round++) {
                Team team = shmem.world().split(0, 0).orElseThrow();
                team.broadcast(new byte[128 << 10], 0);
                SymmetricLongs array = team.allocateLongs(length);
                if (shmem.myPe() == 0) {
                    team.close();
                }
                array.free();
                team.close();
            }
            assertSharedBytesAbout(before);
        });
    }

    @Test
    void allOfAPesTeamsShareAFixedHeap() {
        Set<String> refusals = ConcurrentHashMap.newKeySet();
        Shmem.run(3, Map.of("symmetric_size", "1m"), shmem -> {
            Team alone = shmem.world().split(shmem.myPe(), 0).orElseThrow();
            Team all = shmem.world().split(0, 0).orElseThrow();
            SymmetricBytes own = alone.allocateBytes(shmem.myPe() == 1 ? 768 << 10 : 1);
            SymmetricBytes kept = all.allocateBytes(256 << 10);
            refusals.add(exhaustion(() -> shmem.allocateBytes(1)));
            refusals.add(exhaustion(() -> all.allocateBytes(1)));
            refusals.add(exhaustion(() -> kept.reallocate(kept.length() + 1)));
            all.allocateLock().free(); // it does not count
            own.free();
            passAround(shmem.world(), (768 << 10) / Long.BYTES);
            passAround(all, (768 << 10) / Long.BYTES);
        });
        assertEquals(3, refusals.size(), refusals::toString);
        refusals.forEach(text -> assertTrue(text.contains("in use on PE 1") && text.contains("symmetric_size"), text));
    }

    /** A block at each multiple of 1 GiB takes all the address space, and hardly any memory. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWorldAndTheTeamsShareTheAddressSpace(boolean worldFirst) {
        Shmem.run(2, shmem -> {
            Team alone = shmem.world().split(shmem.myPe(), 0).orElseThrow();
            Team all = shmem.world().split(0, 0).orElseThrow();
            SymmetricLongs bottom = shmem.allocateLongs(1);
            bottom.fill(7);
            List<SymmetricLongs> blocks = new ArrayList<>();
            if (worldFirst || shmem.myPe() == 1) {
                exhaustion(() -> {
                    for (; ; ) {
                        blocks.add((worldFirst ? shmem : alone).allocateLongs(1, GIB));
                        blocks.getLast().fill(7);
                    }
                });
            }
            Team latecomer = worldFirst ? all : shmem.world();
            String refusal = exhaustion(() -> latecomer.allocateLongs(1, GIB));
            assertTrue(refusal.contains("address space"), refusal);
            passAround(latecomer, 1);
            for (SymmetricLongs block : blocks.reversed()) {
                assertEquals(7, block.getLocal(0));
                block.free();
            }
            assertEquals(7, bottom.getLocal(0));
            latecomer.allocateLongs(1, GIB).free();
            passAround(latecomer, MIB);
        });
    }

    /** Twice the machine's memory fits the address space. */
    @Test
    void allMembersAreRefusedMoreThanTheMachineHas() throws IOException {
        long bytes = 2 * kibibytes("/proc/meminfo", "MemTotal:") * 1024;
        Set<String> refusals = ConcurrentHashMap.newKeySet();
        Shmem.run(
                3,
                shmem -> shmem.world().split(shmem.myPe() == 0 ? -1 : 0, 0).ifPresent(team -> {
                    refusals.add(exhaustion(() -> team.allocateBytes(bytes)));
                    passAround(team, MIB);
                }));
        assertEquals(1, refusals.size(), refusals::toString);
        assertTrue(refusals.toString().contains("on every member of a team of 2 led by PE 1"), refusals::toString);
    }

    /** PE 0 waits long enough to look for members that have left. */
    @ParameterizedTest
    @ValueSource(strings = {"vader,self", "tcp,self"})
    void aFreeWaitsForAMemberThatHasClosedTheTeam(String transports) {
        Shmem.run(2, Map.of("btl", transports), shmem -> {
            Team team = shmem.world().split(0, 0).orElseThrow();
            SymmetricLongs array = team.allocateLongs(1);
            SymmetricLongs empty = team.allocateLongs(0);
            array.put(0, 5L, 1 - team.myPe());
            if (shmem.myPe() == 1) {
                team.close();
                Thread.sleep(300);
            }
            assertEquals(5, array.reallocate(2).getLocal(0));
            Thread.sleep(300L * shmem.myPe());
            empty.reallocate(1).free();
        });
    }

    @Test
    void aMemberThatKeepsOnlyItsArraysIsNamedToThoseWhoStillUseTheTeam() {
        assertFails(PeFailedException.class, "PE 1 has closed the team", shmem -> {
            Team team = shmem.world().split(0, 0).orElseThrow();
            team.allocateLongs(1);
            if (shmem.myPe() == 1) {
                team.close();
                shmem.barrierAll();
            }
            team.allocateLongs(1);
        });
    }

    @Test
    void aMemberThatHasNothingLeftToFreeIsNamedToo() {
        assertFails(PeFailedException.class, "PE 1 has closed the team", shmem -> {
            Team team = shmem.world().split(0, 0).orElseThrow();
            SymmetricLongs empty = team.allocateLongs(0);
            team.close();
            if (shmem.myPe() == 1) {
                Thread.sleep(300);
                empty.free();
                shmem.barrierAll();
            }
            empty.reallocate(1);
        });
    }

    @Test
    void aMemberThatFinalizesWithoutFreeingIsNamed() {
        assertFails(PeFailedException.class, "PE 0 needs it in free", shmem -> {
            Team team = shmem.world().split(0, 0).orElseThrow();
            SymmetricLongs first = team.allocateLongs(1);
            SymmetricLongs second = team.allocateLongs(1);
            team.close();
            first.free();
            if (shmem.myPe() == 0) {
                second.free();
            }
        });
    }

    @Test
    void membersThatFreeDifferentArraysAreTold() {
        assertFails(CollectiveMismatchException.class, "The calls differ in the array or lock", shmem -> {
            Team team = shmem.world().split(0, 0).orElseThrow();
            List.of(team.allocateLongs(1), team.allocateLongs(1))
                    .get(shmem.myPe())
                    .free();
        });
    }

    @Test
    void aSplitByColorMatchesNoOtherSplit() {
        assertFails(CollectiveMismatchException.class, "called split2d with size 1", shmem -> {
            if (shmem.myPe() == 0) {
                shmem.world().split(0, 0);
            } else {
                shmem.world().split2d(1);
            }
        });
    }

    @Test
    void aClosedTeamsArraysEndWithTheJob() {
        List<SymmetricLongs> arrays = new ArrayList<>();
        Shmem.run(1, shmem -> {
            try (Team team = shmem.world().split(0, 0).orElseThrow()) {
                arrays.addAll(List.of(team.allocateLongs(1), team.allocateLongs(0)));
            }
        });
        for (SymmetricLongs array : arrays) {
            for (Executable call :
                    List.<Executable>of(() -> array.put(0, 1L, 0), () -> array.getLocal(0), array::free)) {
                String message = assertThrows(IllegalStateException.class, call).getMessage();
                assertTrue(message.contains("the job has been finalized"), message);
            }
        }
    }

    /** Allocates an array, and checks that the members agree on where it is. */
    private static void passAround(Team team, long length) {
        SymmetricLongs array = team.allocateLongs(length);
        array.put(length - 1, 1L + team.myPe(), (team.myPe() + 1) % team.nPes());
        team.barrier();
        assertEquals(1 + Math.floorMod(team.myPe() - 1, team.nPes()), array.getLocal(length - 1));
        array.free();
    }

    /** The message, without the PE that got it. */
    private static String exhaustion(Executable call) {
        String message = assertThrows(HeapExhaustedException.class, call).getMessage();
        return message.substring(message.indexOf(':'));
    }

    private static void assertFails(Class<? extends RuntimeException> expected, String words, Program program) {
        Throwable cause = assertThrows(JobFailedException.class, () -> Shmem.run(2, program))
                .getCause();
        assertTrue(expected.isInstance(cause) || cause instanceof PeFailedException, cause::toString);
        assertTrue(cause.getMessage().contains(words), cause::toString);
    }

    private static void assertSharedBytesAbout(long expected) throws IOException {
        long excess = sharedBytes() - expected;
        assertTrue(Math.abs(excess) <= 16 * MIB, "the process has " + excess + " shared bytes too many");
    }

    private static long sharedBytes() throws IOException {
        return kibibytes("/proc/self/status", "RssShmem:") * 1024;
    }

    private static long kibibytes(String file, String key) throws IOException {
        String line = Files.readAllLines(Path.of(file)).stream()
                .filter(each -> each.startsWith(key))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }
}
