package dev.jshmem.spml.send;

import static dev.jshmem.spml.SimulatedNetwork.MAX_QUEUED_REQUESTS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FlusherTest {
    @AutoClose
    private final SimulatedJob job = new SimulatedJob(Kind.STREAM, 3);

    private final Flusher flusher = job.messages(0).flusher();

    @Test
    void oneFlushServesAllWhoNeedItsNumber() {
        job.network.holdMessages(0, 1);
        long number = flusher.nextNumber(1);
        assertFalse(flusher.isMet(1, number));
        assertFalse(flusher.isMet(1, number));
        assertEquals(1, job.network.queuedRequests(0, 1));
        deliverAll();
        assertTrue(flusher.isConfirmed(1, number));
        assertFalse(flusher.isConfirmed(2, number), "each peer has its own numbers");
    }

    @Test
    void aFlushThatHasLeftDoesNotCoverLaterMessages() {
        job.network.holdMessages(0, 1);
        assertTrue(flusher.trySend(1, flusher.nextNumber(1)));
        long later = flusher.nextNumber(1);
        deliverAll();
        assertFalse(flusher.isConfirmed(1, later));
    }

    @Test
    void aFlushThatFindsNoRoomIsSentLaterAndKeepsNoneOfTheWindow() {
        job.network.holdMessages(0, 1);
        for (int sent = 0; sent < MAX_QUEUED_REQUESTS; sent++) {
            assertTrue(flusher.trySend(1, flusher.nextNumber(1)));
        }
        long number = flusher.nextNumber(1);
        for (int attempt = 0; attempt < 1000; attempt++) {
            assertFalse(flusher.trySend(1, number));
        }
        deliverAll();
        assertFalse(flusher.isConfirmed(1, number));
        assertTrue(flusher.trySend(1, number));
        deliverAll();
        assertTrue(flusher.isConfirmed(1, number));
    }

    @Test
    void aReplyToAFlushThatWasNeverSentIsRefused() {
        assertFalse(flusher.confirm(1, flusher.nextNumber(1)));
    }

    private void deliverAll() {
        job.network.releaseAll();
        job.network.settle();
    }
}
