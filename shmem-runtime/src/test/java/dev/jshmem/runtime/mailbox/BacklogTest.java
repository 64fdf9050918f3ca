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
        backlog.add(1, FakeRings.packet(7));
        rings.room[1] = 2;
        backlog.add(1, FakeRings.packet(8));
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
                open.restart(2, backlog);
                assertTrue(open.offer(value, 2));
            }
        }
        assertEquals(List.of("2: [1, 2, 3]"), rings.shipped);
        assertFalse(open.offer(0, 3));
        assertEquals(1, open.sealAll(backlog));
        assertEquals(List.of("2: [1, 2, 3]", "2: [4]"), rings.shipped);
        assertTrue(open.isEmpty());
    }

    @Test
    void aFlushSendsEachMessageOnceAndKeepsWhatHasNoRoom() {
        OpenPackets open = new OpenPackets(3);
        open.restart(2, backlog);
        open.offer(1, 2);
        assertEquals(0, open.flush(backlog));
        assertTrue(backlog.isEmpty());
        open.offer(2, 2);
        rings.room[2] = 9;
        assertEquals(1, open.flush(backlog));
        assertEquals(0, open.flush(backlog));
        open.offer(3, 2);
        open.restart(2, backlog);
        open.offer(4, 2);
        open.flush(backlog);
        open.sealAll(backlog);
        assertEquals(List.of("2: [1, 2]", "2: [3]", "2: [4]"), rings.shipped);
    }

    @Test
    void nothingComesBetweenThePiecesOfALongMessage() {
        byte[] message = new byte[8 * Long.BYTES];
        for (int word = 0; word < 7; word++) {
            Packets.setWord(message, word * Long.BYTES, word);
        }
        rings.room[1] = 1;
        assertTrue(backlog.addLong(1, message, 7 * Long.BYTES, false));
        rings.room[1] = 9;
        backlog.add(1, FakeRings.packet(-1));
        assertFalse(backlog.tryShip(1, FakeRings.packet(-2), Packets.HEADER_BYTES, 2 * Long.BYTES));
        assertEquals(3, backlog.drain());
        assertEquals(List.of("1: [0, 1, 2]", "1: [3, 4, 5]", "1: [6]", "1: [-1]"), rings.shipped);
        assertTrue(backlog.isEmpty());
    }

    @Test
    void onlyAHandlersLongMessagesCountAndFourOfAnyLengthFillIt() {
        byte[] message = new byte[1000 * FakeRings.PACKET_BYTES];
        backlog.addLong(0, message, message.length, false);
        assertFalse(backlog.isEmpty() || backlog.isHigh());
        for (int kept = 0; kept < 4; kept++) {
            assertFalse(backlog.isFull());
            backlog.addLong(1, message, message.length, true);
            assertTrue(backlog.isHigh());
        }
        rings.room[1] = 1000;
        backlog.drain();
        assertTrue(backlog.isFull(), "a buffer counts until its last piece has left");
        rings.room[1] = 10_000;
        backlog.drain();
        assertTrue(backlog.allowsResuming());
        assertEquals(List.of(true, false), rings.announced);
    }
}
