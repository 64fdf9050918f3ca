package dev.jshmem.runtime.mailbox;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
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

    /** An OutOfMemoryError there would leave a stump at the receiver. The first round loads the classes. */
    @Test
    void aLongMessageAllocatesNothingOnceAPieceHasLeft() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Backlog values = rings.backlog(Contents.SIZED_VALUES);
        long[] atThePiece = {0};
        rings.afterShipping = () -> atThePiece[0] = threads.getCurrentThreadAllocatedBytes();
        long allocated = -1;
        for (int member = 0; member < 2; member++) {
            rings.room[member] = 1;
            assertTrue(values.addLong(member, new byte[100], 100, false));
            allocated = threads.getCurrentThreadAllocatedBytes() - atThePiece[0];
        }
        assertEquals(0, allocated);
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
        OpenPackets open = new OpenPackets(Contents.WORDS, 3);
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
        OpenPackets open = new OpenPackets(Contents.WORDS, 3);
        open.restart(2, backlog);
        open.offer(1, 2);
        assertEquals(0, open.flush(backlog, null));
        assertTrue(backlog.isEmpty());
        open.offer(2, 2);
        rings.room[2] = 9;
        assertEquals(1, open.flush(backlog, null));
        assertEquals(0, open.flush(backlog, null));
        open.offer(3, 2);
        open.restart(2, backlog);
        open.offer(4, 2);
        open.flush(backlog, null);
        open.sealAll(backlog);
        assertEquals(List.of("2: [1, 2]", "2: [3]", "2: [4]"), rings.shipped);
    }

    @Test
    void nothingComesBetweenThePiecesOfALongMessage() {
        Backlog values = rings.backlog(Contents.FIXED_VALUES);
        byte[] message = ("a".repeat(24) + "b".repeat(24) + "c, and slack").getBytes(StandardCharsets.US_ASCII);
        rings.room[1] = 1;
        assertTrue(values.addLong(1, message, 49, false));
        rings.room[1] = 9;
        OpenPackets open = new OpenPackets(Contents.FIXED_VALUES, 3);
        open.restart(1, values);
        open.offer(new byte[] {'d'}, 1, 1);
        assertEquals(0, open.flush(values, null));
        open.sealAll(values);
        assertEquals(3, values.drain());
        assertEquals(List.of("1: " + "a".repeat(24), "1: " + "b".repeat(24), "1: c", "1: d"), rings.shipped);
        assertTrue(values.isEmpty());
    }

    @Test
    void onlyAHandlersLongMessagesCountAndFourOfAnyLengthFillIt() {
        Backlog values = rings.backlog(Contents.SIZED_VALUES);
        byte[] message = new byte[1000 * FakeRings.PACKET_BYTES];
        values.addLong(0, message, message.length, false);
        assertFalse(values.isEmpty() || values.isHigh());
        for (int kept = 0; kept < 4; kept++) {
            assertFalse(values.isFull());
            values.addLong(1, message, message.length, true);
            assertTrue(values.isHigh());
        }
        rings.room[1] = 1000;
        values.drain();
        assertTrue(values.isFull(), "a buffer counts until its last piece has left");
        rings.room[1] = 10_000;
        values.drain();
        assertTrue(values.allowsResuming());
        assertEquals(List.of(true, false), rings.announced);
    }
}
