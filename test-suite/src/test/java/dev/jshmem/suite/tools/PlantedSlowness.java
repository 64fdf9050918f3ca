package dev.jshmem.suite.tools;

import dev.jshmem.Phase;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Programs with one slow line each. They sleep in place of working, or run for a fixed time, so that a loaded machine
 * changes little about where their time goes.
 */
enum PlantedSlowness {
    IMBALANCE(3, "vader,self") {
        @Override
        void run(Shmem shmem, AtomicInteger line) throws InterruptedException {
            for (int step = 0; step < 5; step++) {
                try (Phase _ = shmem.phase("solve")) {
                    Thread.sleep(shmem.myPe() == 2 ? 150 : 1);
                }
                markNextLine(line);
                shmem.barrierAll();
                shmem.syncAll();
            }
        }
    },
    SINGLE_GETS(2, "vader,self") {
        @Override
        void run(Shmem shmem, AtomicInteger line) {
            singleGets(shmem, line);
        }
    },
    SINGLE_GETS_OVER_TCP(2, "tcp,self") {
        @Override
        void run(Shmem shmem, AtomicInteger line) {
            singleGets(shmem, line);
        }
    },
    HOT_LOCK(3, "vader,self") {
        @Override
        void run(Shmem shmem, AtomicInteger line) throws InterruptedException {
            SymmetricLock cold = shmem.allocateLock();
            SymmetricLock hot = shmem.allocateLock();
            cold.withLock(() -> {});
            for (int step = 0; step < 10; step++) {
                markNextLine(line);
                hot.lock();
                Thread.sleep(20);
                hot.unlock();
            }
        }
    };

    /** @param line such as "PlantedSlowness.java:17" */
    record Run(Profile profile, String line) {}

    private static final long GETS_NANOS = 700_000_000;
    private static final int GETS_PER_ROUND = 2000;

    private final int pes;
    private final String transports;

    PlantedSlowness(int pes, String transports) {
        this.pes = pes;
        this.transports = transports;
    }

    abstract void run(Shmem shmem, AtomicInteger line) throws InterruptedException;

    Run profile(Path directory) throws IOException {
        AtomicInteger line = new AtomicInteger();
        Profile profile = Profile.of(directory, pes, Map.of("btl", transports), shmem -> run(shmem, line));
        return new Run(profile, "PlantedSlowness.java:" + line);
    }

    /** Only PE 0 does them, so the other waits for it all along. That is the effect, and must not come first. */
    private static void singleGets(Shmem shmem, AtomicInteger line) {
        SymmetricLongs table = shmem.allocateLongs(GETS_PER_ROUND);
        long end = System.nanoTime() + GETS_NANOS;
        while (shmem.myPe() == 0 && System.nanoTime() < end) {
            for (int i = markNextLine(line); i < GETS_PER_ROUND; i++) {
                table.get(i, 1);
            }
        }
        shmem.barrierAll();
    }

    /** Returns 0. */
    private static int markNextLine(AtomicInteger line) {
        if (line.get() == 0) {
            line.set(new Throwable().getStackTrace()[1].getLineNumber() + 1);
        }
        return 0;
    }
}
