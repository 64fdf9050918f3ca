package dev.jshmem.oshrun;

import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import java.util.ArrayList;
import java.util.List;

/**
 * A job of four in which PE 1 commits the fault that the argument names, while PE 0 is in a barrier, PE 2 in a wait and
 * PE 3 computes. Each PE prints its process id, and PE 1 the transports that have carried something.
 */
@SuppressWarnings("SystemExitOutsideMain") // the faults under test
public final class Faults {
    /** For JVMs that live for a second. */
    static final String[] QUICK_JVM = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx32m"};

    private static final List<long[]> HOARD = new ArrayList<>();
    private static volatile long work;

    private record Session(Shmem shmem) implements AutoCloseable {
        @Override
        public void close() {
            shmem.close();
        }
    }

    private Faults() {}

    static Launch job(String fault, String transport) {
        return Launch.job(4, Faults.class, fault).option(QUICK_JVM).option("--mca", "btl", transport + ",self");
    }

    public static void main(String[] arguments) throws Exception {
        String fault = arguments[0];
        System.out.println("pid " + ProcessHandle.current().pid());
        boolean culprit = "1".equals(System.getenv("JSHMEM_PE"));
        switch (fault) {
            case "no-init" -> {
                if (!culprit) {
                    Shmem.run(Shmem::barrierAll);
                }
            }
            case "throw-before-init" -> throw new IllegalStateException("planted");
            case "throw-everywhere" ->
                Shmem.run(shmem -> {
                    shmem.barrierAll();
                    showTransports(shmem);
                    shmem.barrierAll();
                    throw new IllegalStateException("planted on PE " + shmem.myPe());
                });
            case "exit-after-finalize" -> {
                Shmem.run(Faults::showTransports);
                System.exit(culprit ? 4 : 0);
            }
            case "throw-in-try", "throw-in-try-unnoticed" -> {
                try (Shmem shmem = Shmem.init()) {
                    play(shmem, fault);
                }
            }
            case "throw-in-wrapper-unnoticed" -> {
                try (Session session = new Session(Shmem.init())) {
                    play(session.shmem(), fault);
                }
            }
            case "throw-before-finally" -> {
                Shmem shmem = Shmem.init();
                try {
                    play(shmem, fault);
                } finally {
                    shmem.close();
                }
            }
            default -> Shmem.run(shmem -> play(shmem, fault));
        }
    }

    private static void play(Shmem shmem, String fault) throws Exception {
        SymmetricLongs words = shmem.allocateLongs(2);
        words.atomicInc(0, 1);
        if (shmem.myPe() == 1) {
            words.waitUntil(0, Cmp.EQ, shmem.nPes());
            showTransports(shmem);
            commit(shmem, fault);
        } else if (shmem.myPe() == 0 && !fault.endsWith("unnoticed")) {
            shmem.barrierAll();
        } else if (shmem.myPe() == 3) {
            while (work >= 0) {
                work = System.nanoTime() & Long.MAX_VALUE;
            }
        } else {
            words.waitUntil(1, Cmp.NE, 0);
        }
    }

    private static void commit(Shmem shmem, String fault) throws Exception {
        switch (fault) {
            case "throw",
                    "throw-in-try",
                    "throw-in-try-unnoticed",
                    "throw-in-wrapper-unnoticed",
                    "throw-before-finally" -> throw new IllegalStateException("planted");
            case "throw-in-thread" -> {
                Thread.ofPlatform().start(() -> {
                    throw new IllegalStateException("planted");
                });
                Thread.sleep(Long.MAX_VALUE);
            }
            case "fill-heap" -> {
                while (work >= 0) {
                    HOARD.add(new long[1000]);
                }
            }
            case "exit-0" -> System.exit(0);
            case "exit-3" -> System.exit(3);
            case "halt-0" -> Runtime.getRuntime().halt(0);
            case "halt-5" -> Runtime.getRuntime().halt(5);
            case "global-exit-7" -> shmem.globalExit(7);
            case "KILL", "TERM" -> {
                // The child outlives this PE, and must not outlive the job.
                String script = "echo pid $$; eval \"$BEFORE_THE_SIGNAL\"; kill -" + fault + " $PPID; exec sleep 600";
                new ProcessBuilder("sh", "-c", script).inheritIO().start().waitFor();
            }
            case "leave" -> {}
            case "mismatch" -> shmem.world().reduceInt(Reduction.SUM, 1);
            default -> throw new IllegalArgumentException(fault);
        }
    }

    private static void showTransports(Shmem shmem) {
        if (shmem.myPe() == 1) {
            System.out.println("counters " + shmem.counters());
        }
    }
}
