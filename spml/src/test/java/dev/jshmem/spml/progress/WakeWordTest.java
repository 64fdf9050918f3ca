package dev.jshmem.spml.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jshmem.linux.Memory;
import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import dev.jshmem.spml.peers.Health;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WakeWordTest {
    /** Longer than the test waits, so only a wake-up ends a sleep in time. */
    private static final long SLEEP_NANOS = Duration.ofHours(1).toNanos();

    private static final int SLEEPERS = 3;

    private static final Condition NOT_ZERO = new Condition() {
        @Override
        public boolean isMet(long word, long unused) {
            return Memory.getAcquire(Integer.BYTES, word) != 0;
        }

        @Override
        public String describeWait(long word, long unused) {
            return "a word";
        }
    };

    @AutoClose
    private final SimulatedJob job = new SimulatedJob(Kind.STREAM, 2);

    private final Health health = job.spml(0).health();
    private final MemorySegment memory = Arena.global().allocate(Long.BYTES, Long.BYTES);
    private final long word = memory.address();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriterWakesEverySleeper(boolean raise) throws InterruptedException {
        List<CompletableFuture<Void>> sleeps =
                Stream.generate(this::startSleeper).limit(SLEEPERS).toList();
        SimulatedJob.await(() -> sleepers() == SLEEPERS);
        Thread.sleep(50); // they count themselves before they enter the kernel
        if (raise) {
            WakeWord.raise(word);
        } else {
            WakeWord.set(word, -1);
        }
        sleeps.forEach(SimulatedJob::join);
        assertEquals(raise ? 1 : -1, Memory.getAcquire(Integer.BYTES, word));
        assertEquals(0, sleepers());
    }

    @Test
    void aThreadThatComesLateDoesNotSleep() {
        WakeWord.raise(word);
        SimulatedJob.join(startSleeper());
    }

    /** Under a limit of address space, the next job unmaps the word. */
    @Test
    void aSleeperLeavesTheWordAloneAfterTheFinalize() {
        CompletableFuture<Void> sleep = startSleeper();
        SimulatedJob.await(() -> sleepers() == 1);
        health.markFinalized();
        WakeWord.raise(word);
        Throwable end = assertThrows(CompletionException.class, () -> SimulatedJob.join(sleep));
        assertInstanceOf(IllegalStateException.class, end.getCause());
        assertEquals(1, sleepers());
    }

    private CompletableFuture<Void> startSleeper() {
        return CompletableFuture.runAsync(
                () -> WakeWord.sleepUnlessMet(word, NOT_ZERO, word, 0, SLEEP_NANOS, health),
                Thread.ofPlatform().daemon()::start);
    }

    private long sleepers() {
        return Memory.getAcquire(Integer.BYTES, word + Integer.BYTES);
    }
}
