package dev.jshmem.suite.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Keeps a process stopped until it is closed. After {@link #PATIENCE} it lets go, so that a test fails and does not hang. */
final class StoppedProcess implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final long pid;
    private final CountDownLatch closed = new CountDownLatch(1);

    /** Returns when every thread of the process has stopped. */
    StoppedProcess(long pid) throws IOException, InterruptedException {
        this.pid = pid;
        GuestJob.signal("STOP", pid);
        while (!isStopped()) {
            Thread.sleep(10);
        }
        Thread.ofPlatform().start(this::resumeLater);
    }

    boolean isStopped() throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads.toList()) {
                if (!Files.readString(thread.resolve("stat")).contains(") T ")) {
                    return false;
                }
            }
            return true;
        } catch (NoSuchFileException threadHasEnded) {
            return false;
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void resumeLater() {
        try {
            boolean _ = closed.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            GuestJob.signal("CONT", pid);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
