package dev.jshmem.spml.send;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.LocalBuffer;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RequestsTest {
    private static final int PEER = 3;
    private static final int WORD = Long.BYTES;
    private static final long PAYLOAD =
            Arena.global().allocateFrom(JAVA_LONG, 42).address();

    private final Requests requests = new Requests();
    private final long[] destination = new long[3];
    private final LocalBuffer buffer = new LocalBuffer();
    private final Request request = requests.create(buffer);

    @BeforeEach
    void open() {
        buffer.set(destination, 0);
        request.open(PEER, 2 * WORD);
    }

    @Test
    void aRequestIsAnsweredOnlyByAllItsRepliesInAnyOrder() {
        request.ask(WORD);
        long id = request.ask(WORD);
        assertTrue(reply(id, WORD));
        assertFalse(request.isAnswered());
        assertTrue(reply(id, 0));
        assertTrue(request.isAnswered());
        assertArrayEquals(new long[] {42, 42, 0}, destination);
    }

    @Test
    void aReplyThatDoesNotFitIsRefused() {
        long earlier = request.ask(0);
        request.open(PEER, 2 * WORD);
        long id = request.ask(WORD);
        assertFalse(reply(earlier, 0), "an earlier use");
        assertFalse(reply(id + 1, 0), "an empty slot");
        assertFalse(reply(-1, 0), "no slot");
        assertFalse(reply(id, 2 * WORD), "past the end");
        assertFalse(reply(id, -WORD), "before the start");
        assertFalse(requests.receive(PEER + 1, id, 0, PAYLOAD, WORD), "another peer");
        assertFalse(request.isAnswered());
        assertArrayEquals(new long[3], destination);
    }

    @Test
    void anAbandonedRequestWritesNothing() {
        long id = request.ask(WORD);
        request.abandon();
        assertTrue(reply(id, 0));
        assertArrayEquals(new long[3], destination);
    }

    @Test
    void everyRequestIsFoundAfterTheTableHasGrown() {
        Request[] many = new Request[100];
        for (int i = 0; i < many.length; i++) {
            many[i] = requests.create(new LocalBuffer());
        }
        for (Request each : many) {
            each.openForValue(PEER);
            assertTrue(reply(each.ask(WORD), 0));
            assertEquals(42, each.value());
        }
    }

    private boolean reply(long id, long position) {
        return requests.receive(PEER, id, position, PAYLOAD, WORD);
    }
}
