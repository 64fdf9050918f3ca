package dev.jshmem.spml.lazy;

import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.channel.ImmediateChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class LazySchedulerTest {
    /** Any wait of the timer, such as that for the lock, can use up the wake-up that the stop has sent. */
    @Test
    void aStopDuringAReleaseEndsTheTimer() {
        try (SimulatedJob job = new SimulatedJob(SimulatedNetwork.Kind.STREAM, 1)) {
            Spml spml = job.spml(0);
            LazyScheduler scheduler = new LazyScheduler(0, 1, spml.waiter(), spml.health());
            LazyChannel channel = new LazyChannel((ImmediateChannel) spml.newChannel(true), scheduler, true);
            CompletableFuture<Void> stopped = new CompletableFuture<>();
            Thread stopper = Thread.ofPlatform().daemon().unstarted(() -> {
                scheduler.stop();
                stopped.complete(null);
            });
            scheduler.hold(channel, 0, "put", false, List.of(), () -> {
                stopper.start();
                SimulatedJob.await(() -> stopper.getState() == Thread.State.WAITING);
                LockSupport.parkNanos(1);
            });
            scheduler.start();
            SimulatedJob.join(stopped);
        }
    }
}
