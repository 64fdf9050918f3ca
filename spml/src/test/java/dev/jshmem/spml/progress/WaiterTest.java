package dev.jshmem.spml.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.PeFailedException;
import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.memory.AtomicOp;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaiterTest {
    /** More than look for themselves, so that most depend on a watcher. */
    private static final int MANY = 100;

    @AutoClose
    private final SimulatedJob job = new SimulatedJob(Kind.STREAM, 2);

    private final Waiter waiter = job.spml(0).waiter();
    private final Level level = new Level();

    /** Met when the level has reached the value. */
    private static final class Level implements Condition {
        private volatile long current;
        private volatile boolean impossible;

        @Override
        public boolean isMet(long subject, long value) {
            return current >= value;
        }

        @Override
        public String describeWait(long subject, long value) {
            return "level " + value;
        }

        @Override
        public void checkPossible(long subject, long value) {
            if (impossible) {
                throw new IllegalStateException("never");
            }
        }

        @Override
        public boolean isPassive() {
            return true;
        }
    }

    @Test
    void aWaitAfterTheFinalizeBlamesNoPeer() {
        job.spml(0).health().markFinalized();
        job.spml(0).health().fail(1, "its message names a region that is gone");
        assertThrows(IllegalStateException.class, waiter::poll);
    }

    @Test
    void theSpinIsShortEnoughToBeInlinedWhereItIsSeldomCalled() throws IOException {
        try (InputStream file = Waiter.class.getResourceAsStream("Waiter.class")) {
            int bytes = ClassFile.of().parse(file.readAllBytes()).methods().stream()
                    .filter(method -> method.methodName().equalsString("spinWhile"))
                    .findAny()
                    .flatMap(method -> method.findAttribute(Attributes.code()))
                    .orElseThrow()
                    .codeLength();
            assertTrue(bytes <= 35, "C2's MaxInlineSize is 35, and spinWhile has " + bytes + " bytes");
        }
    }

    @Test
    void aLongWaitIsListedUntilItEnds() {
        CompletableFuture<Void> wait = job.begin(0, () -> waiter.await(level, 0, 1));
        assertEquals("level 1", waiter.longWaits().current().getFirst().describe());
        level.current = 1;
        SimulatedJob.join(wait);
        assertEquals(List.of(), waiter.longWaits().current());
    }

    /** The outer wait keeps the progress thread standing back, and the inner one has begun to nap. */
    @Test
    void aWaitInsideAnothersTestStillGetsItsReply() {
        Channel channel = job.spml(0).newChannel(false);
        Condition fetched = new Condition() {
            @Override
            public boolean isMet(long subject, long value) {
                return channel.fetch(AtomicOp.LOAD, Long.BYTES, job.heap(0), 0, 0, 0, 1) == 0;
            }

            @Override
            public String describeWait(long subject, long value) {
                return "a fetch";
            }
        };
        job.network.holdMessages(0, 1);
        CompletableFuture<Void> wait = job.begin(0, () -> waiter.awaitWithin(Waiter.FOR_EVER, fetched, 0, 0));
        job.network.releaseAll();
        SimulatedJob.join(wait);
    }

    @Test
    void aTimeLimitEndsAWait() {
        assertFalse(waiter.awaitWithin(1_000_000, level, 0, 1));
        assertTrue(waiter.awaitWithin(0, level, 0, 0));
    }

    @Test
    void aConditionThatCanNeverBeMetEndsItsWait() {
        CompletableFuture<Void> wait = job.begin(0, () -> waiter.await(level, 0, 1));
        level.impossible = true;
        assertInstanceOf(IllegalStateException.class, failureOf(wait));
        assertEquals(List.of(), waiter.longWaits().current());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInterruptedThreadSleepsAndKeepsItsFlag(boolean virtual) {
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        Thread thread = builder(virtual).start(() -> {
            Thread.currentThread().interrupt();
            waiter.await(level, 0, 1);
            interrupted.complete(Thread.interrupted());
        });
        SimulatedJob.await(() -> thread.getState() == Thread.State.TIMED_WAITING);
        level.current = 1;
        assertTrue(SimulatedJob.join(interrupted));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void manyWaitersEndOneByOneWhicheverOfThemWatches(boolean virtual) {
        List<CompletableFuture<Void>> waits = startMany(virtual);
        for (CompletableFuture<Void> wait : waits) {
            assertFalse(wait.isDone());
            long next = level.current + 1;
            level.current = next;
            SimulatedJob.join(wait);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailureElsewhereEndsEveryWait(boolean virtual) {
        List<CompletableFuture<Void>> waits = startMany(virtual);
        job.spml(1).health().fail(1, "PE 1 has given up");
        for (CompletableFuture<Void> wait : waits) {
            assertEquals(
                    "PE 0 cannot go on: PE 1 has given up",
                    assertInstanceOf(PeFailedException.class, failureOf(wait)).getMessage());
        }
    }

    private List<CompletableFuture<Void>> startMany(boolean virtual) {
        List<CompletableFuture<Void>> waits = LongStream.rangeClosed(1, MANY)
                .mapToObj(value ->
                        CompletableFuture.runAsync(() -> waiter.await(level, 0, value), builder(virtual)::start))
                .toList();
        SimulatedJob.await(() -> waiter.longWaits().current().size() == MANY);
        return waits;
    }

    private static Thread.Builder builder(boolean virtual) {
        return virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
    }

    private static Throwable failureOf(CompletableFuture<Void> wait) {
        return assertThrows(CompletionException.class, () -> SimulatedJob.join(wait))
                .getCause();
    }
}
