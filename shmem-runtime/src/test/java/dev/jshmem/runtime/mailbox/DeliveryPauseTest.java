package dev.jshmem.runtime.mailbox;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class DeliveryPauseTest {
    private final FakeRings rings = new FakeRings();
    private final Backlog backlog = rings.backlog();
    private final DeliveryPause pause = new DeliveryPause(chain -> rings.chains[0] = chain);
    private long now;

    @Test
    void outlastsASlowReceiverAndEndsAtHalfTheMark() {
        pauseFor(1);
        look(1000);
        assertTrue(pause.isPaused());
        assertEquals(1, rings.chains[0]);
        ship(1, 11);
        assertTrue(pause.isPaused());
        ship(1, 1);
        assertFalse(pause.isPaused());
        assertEquals(0, rings.chains[0]);
    }

    @Test
    void outlastsALineOfPauses() {
        rings.chains[1] = DeliveryPause.LONGEST_CHAIN - 1;
        pauseFor(1);
        look(1000);
        assertTrue(pause.isPaused());
    }

    @Test
    void isGivenUpInACycleUntilTheBacklogIsEmpty() {
        pauseFor(0);
        look(DeliveryPause.LONGEST_CHAIN + 1);
        assertFalse(pause.isPaused());
        assertFalse(backlog.isHigh());
        ship(0, 20);
        FakeRings.add(backlog, 0, 20);
        assertTrue(backlog.isHigh());
    }

    @Test
    void isGivenUpForAnEndlessReceiverOnlyWhenNothingMoves() {
        rings.chains[1] = DeliveryPause.ENDLESS;
        pauseFor(1);
        ship(1, 1);
        assertTrue(pause.isPaused());
        look(1);
        assertFalse(pause.isPaused());
    }

    private void pauseFor(int member) {
        FakeRings.add(backlog, member, 20);
        assertTrue(backlog.isHigh());
        pause.begin(backlog, now);
    }

    private void ship(int member, int packets) {
        rings.room[member] = packets;
        backlog.drain();
        look(1);
    }

    private void look(long times) {
        for (long i = 0; i < times; i++) {
            now += DeliveryPause.LOOK_NANOS;
            pause.review(now);
        }
    }
}
