package dev.jshmem.runtime.mailbox;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private final FakeRings rings = new FakeRings();
    private final Backlog backlog = rings.backlog();

    @Test
    void aNewPacketDoesNotOvertakeThoseThatWait() {
        backlog.add(1, new long[] {2, 7, 0, 0});
        rings.room[1] = 2;
        backlog.add(1, new long[] {2, 8, 0, 0});
        assertEquals(List.of(), rings.shipped);
        assertEquals(2, backlog.drain());
        assertEquals(List.of("1: [7]", "1: [8]"), rings.shipped);
        assertTrue(backlog.isEmpty());
    }

    @Test
    void aFullRingHoldsUpNoOther() {
        FakeRings.add(backlog, 1, 1);
        FakeRings.add(backlog, 2, 1);
        rings.room[1] = 1;
        assertEquals(1, backlog.drain());
        assertEquals(2, backlog.slowest());
    }

    @Test
    void announcesAStallOnceAndItsEndAtHalfTheMark() {
        FakeRings.add(backlog, 0, 16);
        assertEquals(List.of(), rings.announced);
        FakeRings.add(backlog, 0, 4);
        rings.room[0] = 11;
        backlog.drain();
        assertEquals(List.of(true), rings.announced);
        rings.room[0] = 1;
        backlog.drain();
        assertEquals(List.of(true, false), rings.announced);
    }

    @Test
    void isFullAtItsLimit() {
        FakeRings.add(backlog, 0, 63);
        assertFalse(backlog.isFull());
        FakeRings.add(backlog, 1, 1);
        assertTrue(backlog.isFull());
    }

    @Test
    void openPacketsLeaveWhenFullOrSealed() {
        OpenPackets open = new OpenPackets(3);
        rings.room[2] = 9;
        for (long value = 1; value <= 4; value++) {
            if (!open.offer(value, 2)) {
                open.restart(value, 2, backlog);
            }
        }
        assertEquals(List.of("2: [1, 2, 3]"), rings.shipped);
        assertFalse(open.offer(0, 3));
        assertEquals(1, open.sealAll(backlog));
        assertEquals(List.of("2: [1, 2, 3]", "2: [4]"), rings.shipped);
        assertTrue(open.isEmpty());
    }
}
