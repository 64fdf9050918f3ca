package dev.jshmem.spml.peers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.Transport;
import org.junit.jupiter.api.Test;

class ReplyWindowTest {
    private static final int PAYLOAD_BYTES = 4096;
    private static final int REPLIES = 10;
    private static final int WINDOW_BYTES = REPLIES * Transport.replyCost(PAYLOAD_BYTES);

    @Test
    void eachPeerHasAWholeWindowOfItsOwn() {
        ReplyWindow window = new ReplyWindow(WINDOW_BYTES, false, PAYLOAD_BYTES, 2);
        assertEquals(REPLIES, fill(window, 0));
        assertEquals(REPLIES, fill(window, 1));
        assertFalse(window.tryReserve(0, 0));
        window.release(0, PAYLOAD_BYTES);
        assertEquals(1, fill(window, 0));
    }

    @Test
    void aStoppedPeerLeavesSomeOfASharedWindowToTheOthers() {
        ReplyWindow window = new ReplyWindow(WINDOW_BYTES, true, PAYLOAD_BYTES, 3);
        int stopped = fill(window, 0);
        for (int round = 0; round < 3; round++) {
            assertEquals(1, fill(window, 1));
            assertTrue(window.tryReserve(2, 0));
            window.release(1, PAYLOAD_BYTES);
            window.release(2, 0);
        }
        assertTrue(stopped + fill(window, 1) + fill(window, 2) <= REPLIES);
    }

    private static int fill(ReplyWindow window, int pe) {
        int reserved = 0;
        while (window.tryReserve(pe, PAYLOAD_BYTES)) {
            reserved++;
        }
        return reserved;
    }
}
