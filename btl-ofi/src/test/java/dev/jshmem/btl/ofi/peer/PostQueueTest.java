package dev.jshmem.btl.ofi.peer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.ofi.peer.FabricRequest.Kind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostQueueTest {
    private final FabricRequest.Pool pool = new FabricRequest.Pool(8);
    private PostQueue queue = new PostQueue(pool, false);

    @Test
    void aSendWaitsForEarlierWritesAndForNoLaterOne() {
        FabricRequest first = transfer(Kind.WRITE);
        FabricRequest second = transfer(Kind.WRITE);
        FabricRequest send = send(false);
        FabricRequest later = transfer(Kind.WRITE);
        assertEquals(List.of(first, second, later), postAll());
        queue.onTransferSucceeded(second);
        assertEquals(List.of(), postAll());
        assertFalse(queue.hasCompleted(1));
        queue.onTransferSucceeded(first);
        assertEquals(List.of(send), postAll());
        assertTrue(queue.hasCompleted(2) && !queue.hasCompleted(3));
    }

    @Test
    void onAConnectionItOnlyFollowsThem() {
        queue = new PostQueue(pool, true);
        List<FabricRequest> inOrder = List.of(transfer(Kind.WRITE), send(false), send(false), transfer(Kind.WRITE));
        assertEquals(inOrder, postAll());
    }

    @Test
    void onlyAnAnswerWaitsForARead() {
        queue = new PostQueue(pool, true);
        FabricRequest read = transfer(Kind.READ);
        FabricRequest send = send(false);
        FabricRequest answer = send(true);
        assertEquals(List.of(send, read), postAll());
        queue.onTransferSucceeded(read);
        assertEquals(List.of(answer), postAll());
    }

    private FabricRequest transfer(Kind kind) {
        FabricRequest request = pool.take(null, kind, 0, 8, 0);
        queue.addTransfer(request);
        return request;
    }

    private FabricRequest send(boolean afterAllTransfers) {
        FabricRequest request = pool.take(null, Kind.MESSAGES, 0, 8, 0);
        queue.addSend(request, afterAllTransfers);
        return request;
    }

    private List<FabricRequest> postAll() {
        List<FabricRequest> posted = new ArrayList<>();
        for (FabricRequest request; (request = queue.next()) != null; queue.onPosted(request)) {
            posted.add(request);
        }
        return posted;
    }
}
