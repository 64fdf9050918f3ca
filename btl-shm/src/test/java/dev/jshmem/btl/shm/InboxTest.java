package dev.jshmem.btl.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.Lane;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InboxTest {
    /** Far longer than the test may take, so that a lost wake-up fails it. */
    private static final long SLEEP_NANOS = TimeUnit.HOURS.toNanos(1);

    private static final int ROUNDS = 20_000;

    private final long address = allocate();
    private final Inbox inbox = new Inbox(address, 1);

    @Test
    void twoSleepersNeverMissEachOthersMessage() throws InterruptedException {
        Inbox other = new Inbox(allocate(), 2);
        Thread echo = Thread.ofPlatform().daemon().start(() -> {
            for (int round = 0; round < ROUNDS; round++) {
                receive(other, Lane.REQUEST);
                send(inbox, Lane.REPLY);
            }
        });
        for (int round = 0; round < ROUNDS; round++) {
            send(other, Lane.REQUEST);
            receive(inbox, Lane.REPLY);
        }
        echo.join();
        assertFalse(inbox.hasMessage() || other.hasMessage());
    }

    @Test
    void theDoorbellIsSilentWhileAThreadPolls() {
        inbox.prepareToSleep();
        inbox.addPollers(1);
        send(inbox, Lane.REQUEST);
        assertEquals(1, Memory.getInt(address), "still asleep");
        inbox.addPollers(-1);
        inbox.ringDoorbell();
        assertEquals(0, Memory.getInt(address));
    }

    @Test
    void repliesFindRoomWhenRequestsFindNone() {
        while (inbox.ring(Lane.REQUEST).claim(0, 1000) != 0) {}
        send(inbox, Lane.REPLY);
        assertTrue(inbox.hasMessage());
    }

    private static long allocate() {
        return Arena.global().allocate(Inbox.BYTES, 4096).address();
    }

    private static void send(Inbox to, Lane lane) {
        Ring.commit(to.ring(lane).claim(0, Long.BYTES));
        to.ringDoorbell();
    }

    private static void receive(Inbox own, Lane lane) {
        int[] received = {0};
        Received count = (_, _, _) -> received[0]++;
        for (own.ring(lane).drain(count); received[0] == 0; own.ring(lane).drain(count)) {
            own.prepareToSleep();
            if (own.hasMessage()) {
                own.wake();
            } else {
                own.sleep(SLEEP_NANOS);
            }
        }
    }
}
