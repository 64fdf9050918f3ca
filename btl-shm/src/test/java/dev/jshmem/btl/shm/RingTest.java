package dev.jshmem.btl.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RingTest {
    private static final int WORD = Long.BYTES;

    private final MemorySegment memory = Arena.global().allocate(Ring.CONTROL_BYTES + Ring.CAPACITY, 64);
    private final Ring ring = new Ring(memory.address(), memory.address() + Ring.CONTROL_BYTES, 0);

    @Test
    void aClaimHoldsUpLaterMessagesAndShowsAsABlock() {
        assertEquals(-1, ring.blockedAt());
        long first = ring.claim(1, WORD);
        assertTrue(trySend(2, 20, WORD));
        assertFalse(ring.hasMessage());
        assertEquals(List.of(), drain());
        assertEquals(0, ring.blockedAt());

        Memory.setLong(first, 10);
        Ring.commit(first);
        assertEquals(-1, ring.blockedAt());
        assertEquals(List.of(10L, 20L), drain());
    }

    @Test
    void aFullRingRefusesUntilItIsDrainedAndNeverShowsAnOldMessage() {
        for (int bytes : new int[] {WORD, 1000, 4096, 48, 16 << 10, WORD}) {
            List<Long> sent = new ArrayList<>();
            for (long value = 0; trySend(0, value, bytes); value++) {
                sent.add(value);
            }
            assertTrue(sent.size() * (bytes + 80L) > Ring.CAPACITY - 2L * bytes, sent.size() + " of " + bytes);
            assertEquals(sent, drain());
            assertFalse(ring.hasMessage());
        }
    }

    /**
     * It goes on until a producer has often found another's claim between two of its own. On a single core that takes a
     * preemption, so after a while a few times must do.
     */
    @Test
    @SuppressWarnings("ThreadPriorityCheck") // there may be more threads than cores
    void messagesOfSeveralProducersArriveWholeAndInOrder() throws InterruptedException {
        int producers = 3;
        List<Thread> threads = new ArrayList<>();
        for (int source = 0; source < producers; source++) {
            int me = source;
            threads.add(Thread.ofPlatform().daemon().start(() -> {
                for (long value = 0; !Thread.currentThread().isInterrupted(); ) {
                    if (trySend(me, value, bytesOf(value))) {
                        value++;
                    } else {
                        Thread.yield();
                    }
                }
            }));
        }
        long[] expected = new long[producers];
        int[] lastAndChanges = new int[2];
        Received check = (source, address, bytes) -> {
            long value = expected[source]++;
            assertEquals(bytesOf(value), bytes);
            for (int at = 0; at < bytes; at += WORD) {
                assertEquals(value, Memory.getLong(address + at));
            }
            lastAndChanges[1] += source != lastAndChanges[0] ? 1 : 0;
            lastAndChanges[0] = source;
        };
        try {
            long start = System.nanoTime();
            while (lastAndChanges[1] < (System.nanoTime() - start < 5_000_000_000L ? 1000 : producers)) {
                if (ring.drain(check) == 0) {
                    Thread.yield();
                }
            }
        } finally {
            threads.forEach(Thread::interrupt);
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static int bytesOf(long value) {
        return (int) (1 + value % 37) * WORD;
    }

    private boolean trySend(int source, long value, int bytes) {
        long message = ring.claim(source, bytes);
        if (message != 0) {
            for (int at = 0; at < bytes; at += WORD) {
                Memory.setLong(message + at, value);
            }
            Ring.commit(message);
        }
        return message != 0;
    }

    private List<Long> drain() {
        List<Long> values = new ArrayList<>();
        Received collect = (_, address, _) -> values.add(Memory.getLong(address));
        while (ring.drain(collect) > 0) {}
        return values;
    }
}
