package dev.jshmem.spml.send;

import static dev.jshmem.spml.SimulatedJob.MEMORY_BYTES;
import static dev.jshmem.spml.SimulatedJob.peek;
import static dev.jshmem.spml.SimulatedNetwork.MAX_PAYLOAD_BYTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.jshmem.Protection;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.Health;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PE 1 must check every message itself, whatever PE 0 sends. */
class ServerTest {
    // The ids that the regions of the job get.
    private static final int WRITABLE = 2;
    private static final int READ_ONLY = 3;
    private static final int WRITE_ONLY = 4;

    @AutoClose
    private final SimulatedJob job = new SimulatedJob(Kind.STREAM, 2);

    private final Region readOnly = job.expose(Protection.READ).get(1);
    private final Region writeOnly = job.expose(Protection.WRITE).get(1);
    private final Health health = job.spml(1).health();

    static List<Arguments> badMessages() {
        return List.of(
                bad("too short", Frames.NOTHING),
                bad("no such kind", head(99, WRITABLE), 0),
                bad("no such region", head(Frames.PUT, 77), 0, 1),
                bad("a negative region", head(Frames.PUT, -1), 0, 1),
                bad("a put before the start", head(Frames.PUT, WRITABLE), -8, 1, 1),
                bad("a put past the end", head(Frames.PUT, WRITABLE), MEMORY_BYTES - 8, 1, 1),
                bad("a put whose end overflows", head(Frames.PUT, WRITABLE), Long.MAX_VALUE, 1),
                bad("a put to read-only memory", head(Frames.PUT, READ_ONLY), 0, 1),
                bad("a get from write-only memory", head(Frames.GET, WRITE_ONLY), 0, 0, 0, 8),
                bad("a get of less than nothing", head(Frames.GET, WRITABLE), 0, 0, 0, -8),
                bad("a get that no reply holds", head(Frames.GET, WRITABLE), 0, 0, 0, MAX_PAYLOAD_BYTES + 1),
                bad("a get that is cut short", head(Frames.GET, WRITABLE), 0, 0, 0),
                bad("no such atomic", Frames.head(Frames.UPDATE, 200, 8, WRITABLE), 0, 1),
                bad("an atomic of 3 bytes", Frames.head(Frames.UPDATE, AtomicOp.ADD, 3, WRITABLE), 0, 1),
                bad("an add of 1 byte", Frames.head(Frames.UPDATE, AtomicOp.ADD, 1, WRITABLE), 0, 1),
                bad("a misaligned atomic", add(Frames.UPDATE, WRITABLE), 4, 1),
                bad("an atomic on read-only memory", add(Frames.UPDATE, READ_ONLY), 0, 1),
                bad("a fetch from write-only memory", add(Frames.FETCH, WRITE_ONLY), 0, 0, 0, 1),
                bad("a scatter of half a pair", add(Frames.SCATTER, WRITABLE), 0, 0),
                bad("a gather that writes", add(Frames.GATHER, WRITABLE), 0, 0, 0),
                bad(
                        "a gather past the end",
                        Frames.head(Frames.GATHER, AtomicOp.LOAD, 8, WRITABLE),
                        0,
                        0,
                        MEMORY_BYTES),
                bad("a reply to nothing", Frames.head(Frames.REPLY, Frames.GET, 0, 0), 5, 0, 1),
                bad("a notice about no PE", head(Frames.NOTICE, 0), 2));
    }

    @ParameterizedTest
    @MethodSource("badMessages")
    void aBadMessageFailsTheJobAndChangesNothing(long[] words) {
        deliver(words);
        assertTrue(health.reason().startsWith("PE 0 sent PE 1 a message that cannot be served"), health.reason());
        for (Region region : List.of(job.exposed(1), readOnly, writeOnly)) {
            assertEquals(0, peek(region, 0) | peek(region, MEMORY_BYTES - 8));
        }
    }

    @Test
    void goodMessagesAreServedUntilTheJobFails() {
        assertEquals(
                List.of(WRITABLE, READ_ONLY, WRITE_ONLY), List.of(job.exposed(1).id(), readOnly.id(), writeOnly.id()));
        deliver(head(Frames.PUT, WRITE_ONLY), MEMORY_BYTES - 8, 7);
        deliver(add(Frames.SCATTER, WRITABLE), 0, 8, 2, 8, 3);
        deliver(Frames.NOTHING, 0);
        assertFalse(health.hasFailed());
        health.fail(0, "PE 0 is gone");
        deliver(add(Frames.UPDATE, WRITABLE), 8, 1);
        assertEquals(List.of(7L, 5L), List.of(peek(writeOnly, MEMORY_BYTES - 8), peek(job.exposed(1), 8)));
    }

    @Test
    void aLongScatterIsAppliedWholeAndInOrder() {
        int pairs = 300;
        long[] words = new long[2 + 2 * pairs];
        words[0] = Frames.head(
                Frames.SCATTER, AtomicOp.SET, Long.BYTES, job.heap(1).id());
        for (int pair = 0; pair < pairs; pair++) {
            words[2 + 2 * pair] = pair % 200L * Long.BYTES;
            words[3 + 2 * pair] = pair;
        }
        deliver(words);
        assertFalse(health.hasFailed());
        for (int element = 0; element < 200; element++) {
            assertEquals(element < 100 ? element + 200 : element, peek(job.heap(1), (long) element * Long.BYTES));
        }
    }

    /** A load from one of these offsets would crash the JVM. */
    @ParameterizedTest
    @ValueSource(longs = {-1L << 46, 1L << 46, Long.MIN_VALUE, Long.MAX_VALUE - 7})
    void aScatterReadsAheadOfNothingOutsideTheHeap(long offset) {
        deliver(add(Frames.SCATTER, job.heap(1).id()), 0, 0, 1, offset, 1);
        assertTrue(health.reason().startsWith("PE 0 sent PE 1 a message that cannot be served"), health.reason());
    }

    @Test
    void aStreamGetsOnlyTheMemoryThatItMayHave() {
        Server server = job.messages(1).server();
        LocalBuffer memory = new LocalBuffer();
        assertTrue(server.resolve(0, READ_ONLY, 8, MEMORY_BYTES - 8, Protection.READ, memory));
        assertEquals(readOnly.localAddress(8), memory.address(0));
        assertFalse(server.resolve(0, READ_ONLY, 8, MEMORY_BYTES, Protection.READ, memory));
        assertFalse(server.resolve(0, READ_ONLY, 0, 8, Protection.WRITE, memory));
        assertFalse(server.resolve(0, WRITE_ONLY + 1, 0, 8, Protection.READ, memory));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @SuppressWarnings("MustBeClosedChecker") // it is closed too early, which is the point
    void closedMemoryIsBlamedOnItsOwner(boolean streamed) {
        Arena arena = Arena.ofShared();
        int region = job.expose(Protection.READ_WRITE, arena).get(1).id();
        arena.close();
        if (streamed) {
            assertFalse(job.messages(1).server().resolve(0, region, 0, 8, Protection.WRITE, new LocalBuffer()));
        } else {
            deliver(head(Frames.PUT, region), 0, 7);
        }
        assertEquals(1, health.failedPe());
        assertEquals(
                "PE 1 could not serve PE 0's access to the memory that it exposed as region " + region
                        + ": its arena has been closed. Keep exposed memory open until free().",
                health.reason());
    }

    private void deliver(long... words) {
        job.network.inject(0, 1, words);
        job.network.settle();
    }

    private static Arguments bad(String name, long... words) {
        return argumentSet(name, (Object) words);
    }

    private static long head(int kind, int region) {
        return Frames.head(kind, 0, 0, region);
    }

    private static long add(int kind, int region) {
        return Frames.head(kind, AtomicOp.ADD, Long.BYTES, region);
    }
}
