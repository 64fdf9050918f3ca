package dev.jshmem.spml.send;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import dev.jshmem.spml.peers.Health;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seven PEs form a full tree: 0 above 1 and 2, 1 above 3 and 4, and 2 above 5 and 6. */
class NoticesTest {
    private static final int PES = 7;

    @AutoClose
    private final SimulatedJob job = new SimulatedJob(Kind.STREAM, PES);

    @ParameterizedTest
    @CsvSource({"0, 1", "0, 6", "1, 0", "1, 3", "1, 5", "4, 1", "4, 6"})
    void aFailureSpreadsPastADeadPeWhoseInboxIsFull(int dead, int witness) {
        for (int pe : allBut(dead)) {
            job.network.holdMessages(pe, dead);
            Flusher flusher = job.messages(pe).flusher();
            while (flusher.trySend(dead, flusher.nextNumber(dead))) {}
        }
        job.network.beErratic();
        job.spml(witness).health().fail(dead, "it has gone");
        for (int pe : allBut(dead)) {
            Health health = job.spml(pe).health();
            SimulatedJob.await(health::hasFailed);
            assertEquals(dead + ": it has gone", health.failedPe() + ": " + health.reason());
        }
    }

    @Test
    void everyPeHearsWhoIsFinalizing() {
        job.network.beErratic();
        for (int pe : allBut(2)) {
            job.spml(pe).notices().announceFinalizing();
        }
        for (int pe = 0; pe < PES; pe++) {
            Notices notices = job.spml(pe).notices();
            SimulatedJob.await(() -> notices.finalizingCount() == PES - 1);
            assertFalse(notices.isFinalizing(2));
        }
    }

    @Test
    void aStallIsReportedOnlyWhenEveryPeWaits() {
        for (int turn = 0; turn < 50; turn++) {
            for (int pe = 0; pe < PES; pe++) {
                assertFalse(job.spml(pe).notices().stalls().update(pe != 5));
            }
            job.network.settle();
        }
        boolean[] reported = new boolean[PES];
        SimulatedJob.await(() -> {
            for (int pe = 0; pe < PES; pe++) {
                reported[pe] |= job.spml(pe).notices().stalls().update(true);
            }
            return reported[3] && reported[6];
        });
        assertTrue(reported[0]);
    }

    @Test
    void theCallToReportPassesAPeWhoseOwnNoticesAreHeldUp() {
        job.network.holdMessages(1, 0);
        for (int turn = 0; turn < 100; turn++) {
            job.spml(1).notices().sendUnlessQueued(0, Notices.STALLED);
        }
        job.spml(0).notices().stalls().callToReport();
        SimulatedJob.await(() -> job.spml(3).notices().stalls().update(false));
    }

    private static int[] allBut(int left) {
        return IntStream.range(0, PES).filter(pe -> pe != left).toArray();
    }
}
