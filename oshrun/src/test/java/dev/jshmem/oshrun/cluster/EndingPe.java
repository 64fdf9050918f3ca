package dev.jshmem.oshrun.cluster;

import dev.jshmem.Shmem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * A PE with a shutdown hook that writes a file. The arguments are the directory, how PE 1 ends the job, and the
 * milliseconds that the last PE's hook takes.
 */
public final class EndingPe {
    private static Object[] hoard = {};

    private EndingPe() {}

    public static void main(String[] arguments) {
        Shmem.run(shmem -> {
            Path file = Path.of(arguments[0], "pe" + shmem.myPe());
            long millis = shmem.myPe() == shmem.nPes() - 1 ? Long.parseLong(arguments[2]) : 0;
            Runtime.getRuntime().addShutdownHook(new Thread(() -> save(file, millis)));
            long[] processes =
                    shmem.world().allGatherLong(ProcessHandle.current().pid());
            shmem.barrierAll();
            if (shmem.myPe() == 1) {
                end(shmem, arguments[1], processes);
            }
            shmem.barrierAll();
        });
    }

    @SuppressWarnings("SystemExitOutsideMain") // the fault under test
    private static void end(Shmem shmem, String how, long[] processes) throws IOException, InterruptedException {
        switch (how) {
            case "throw" -> throw new IllegalStateException("the cause");
            case "fill-heap" -> {
                while (true) {
                    hoard = new Object[] {hoard, new long[100]};
                }
            }
            case "exit" -> System.exit(0);
            case "term-all" -> signal("TERM", processes);
            case "term-then-exit" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> shmem.globalExit(7)));
                signal("TERM", processes);
            }
            case "term-one" -> signal("TERM", processes[1]);
            case "stop-peer" -> {
                signal("STOP", processes[2]);
                shmem.globalExit(7);
            }
            default -> shmem.globalExit(Integer.parseInt(how));
        }
        while (true) {
            LockSupport.park();
        }
    }

    private static void signal(String name, long... processes) throws IOException, InterruptedException {
        ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -s \"$@\"", "sh", name);
        for (long process : processes) {
            kill.command().add(Long.toString(process));
        }
        kill.start().waitFor();
    }

    private static void save(Path file, long millis) {
        try {
            Thread.sleep(millis);
            Files.write(file, List.of("saved"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
