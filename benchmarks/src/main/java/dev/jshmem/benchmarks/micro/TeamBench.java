package dev.jshmem.benchmarks.micro;

import dev.jshmem.Shmem;
import dev.jshmem.Team;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of {@link ShmemBench} on a team's own arrays and lock, which lie at another offset on each of two PEs. With the
 * argument {@value CallsBench#OTHER_WAY}, they are the world's.
 */
public final class TeamBench {
    private TeamBench() {}

    public static void main(String[] args) {
        List<String> rows = new ArrayList<>(List.of(args));
        boolean otherWay = rows.remove(CallsBench.OTHER_WAY);
        Shmem.run(shmem -> {
            if (shmem.nPes() != 2) {
                throw new IllegalArgumentException("the suite needs exactly 2 PEs");
            }
            Team alone = shmem.world().split(shmem.myPe(), 0).orElseThrow();
            alone.allocateBytes(shmem.myPe() * 2L * ShmemBench.MIB); // moves PE 1's later blocks
            Team both = shmem.world().split(0, 0).orElseThrow();
            ShmemBench.twoPes(
                    shmem,
                    otherWay ? TeamMemory.ofWorld(shmem) : TeamMemory.of(both),
                    new Meter(new ShmemCrew(shmem), rows));
        });
    }
}
