package dev.jshmem.benchmarks.tools;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The worst case for a tool: nothing but scattered operations on single elements. */
final class RandomAtomics implements Runnable {
    private static final int WORDS = 1 << 14;
    private static final int UPDATES = 1 << 16;

    private final Shmem shmem;
    private final SymmetricLongs table;
    private final SplittableRandom random;
    private final boolean fetching;

    RandomAtomics(Shmem shmem, boolean fetching) {
        this.fetching = fetching;
        this.shmem = shmem;
        table = shmem.allocateLongs(WORDS);
        random = new SplittableRandom(shmem.myPe());
    }

    @Override
    public void run() {
        for (int update = 0; update < UPDATES; update++) {
            if (fetching) {
                table.atomicFetchAdd(random.nextInt(WORDS), 1, random.nextInt(shmem.nPes()));
            } else {
                table.atomicAdd(random.nextInt(WORDS), 1, random.nextInt(shmem.nPes()));
            }
        }
        shmem.barrierAll();
        long sum = Arrays.stream(table.toArray()).sum();
        table.fill(0);
        ToolKernels.verify(
                shmem.world().reduceLong(Reduction.SUM, sum) == (long) UPDATES * shmem.nPes(), "updates were lost");
    }
}
