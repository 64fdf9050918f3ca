package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.linux.Syscall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A PE of the test's own job that stands still until this is closed, as in a long pause of its collector. */
final class StoppedPe implements AutoCloseable {
    private static final int SIGCONT = 18;
    private static final int SIGSTOP = 19;

    private final long pid;

    /** Returns when every thread of the process has stopped. */
    StoppedPe(long pid) throws InterruptedException {
        this.pid = pid;
        assertEquals(0, Syscall.KILL.call(pid, SIGSTOP, 0));
        Eventually.holds("process " + pid + " has stopped", this::hasStopped);
    }

    void resume() {
        assertEquals(0, Syscall.KILL.call(pid, SIGCONT, 0));
    }

    @Override
    public void close() {
        Syscall.KILL.call(pid, SIGCONT, 0);
    }

    private boolean hasStopped() {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads.toList()) {
                if (!Files.readString(thread.resolve("status")).contains("State:\tT")) {
                    return false;
                }
            }
            return true;
        } catch (IOException threadEnded) {
            return false;
        }
    }
}
