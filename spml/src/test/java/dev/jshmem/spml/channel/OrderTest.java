package dev.jshmem.spml.channel;

import static dev.jshmem.spml.SimulatedJob.filled;
import static dev.jshmem.spml.SimulatedJob.peek;
import static dev.jshmem.spml.SimulatedNetwork.MIN_BULK_BYTES;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import dev.jshmem.spml.memory.AtomicOp;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The rows of the table in this package's description. PE 0 writes to PE 1 by a route that is held back, and then by
 * another. The second write must not appear while the first is held.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OrderTest {
    private static final int WORD = Long.BYTES;
    private static final long SIGNAL = 2 * MIN_BULK_BYTES;

    private SimulatedJob job;
    private Channel channel;

    @AfterEach
    void closeJob() {
        job.close();
    }

    @Test
    void aStoreFollowsAFencedMessage() {
        open(Kind.KERNEL_COPY);
        job.network.holdMessages(0, 1);
        put(WORD, 1, Completion.BLOCKING);
        assertHeldBack(() -> peek(job.heap(1), 0), 2, () -> {
            channel.fence();
            channel.update(AtomicOp.STORE, WORD, job.heap(0), 0, 2, 1);
        });
        assertEquals(1, job.counter(0, "send.put"), "the second write was a store");
    }

    @Test
    void aMappedSignalFollowsItsMessages() {
        open(Kind.KERNEL_COPY);
        for (int bytes : new int[] {WORD, MIN_BULK_BYTES - WORD}) { // in one message, and in several
            job.network.holdMessages(0, 1);
            assertHeldBack(() -> peek(job.heap(1), SIGNAL), bytes, () -> putSignal(bytes, bytes));
        }
        assertEquals(0, job.counter(0, "bulk.put"));
    }

    @ParameterizedTest
    @EnumSource
    void aKernelCopyFollowsEarlierMessages(Completion completion) {
        open(Kind.KERNEL_COPY);
        job.network.holdMessages(0, 1);
        put(WORD, 1, Completion.BLOCKING);
        assertHeldBack(this::firstWord, 2, () -> put(MIN_BULK_BYTES, 2, completion));
        assertEquals(1, job.counter(0, "bulk.put"));
        assertGetFollowsAMessage(completion);
    }

    @Test
    void aStreamFollowsAMessageWithNoFlush() {
        open(Kind.STREAM);
        job.network.holdMessages(0, 1);
        put(WORD, 1, Completion.BLOCKING);
        channel.fence();
        put(MIN_BULK_BYTES, 2, Completion.BLOCKING); // it would never return if it waited for the peer
        assertEquals(List.of(1L, 0L), List.of(job.counter(0, "bulk.put"), job.counter(0, "send.flush")));
        job.network.releaseAll();
        channel.quiet();
        assertEquals(2, firstWord());
    }

    @ParameterizedTest
    @EnumSource
    void anRdmaPutFollowsFencedWrites(Completion completion) {
        open(Kind.RDMA);
        job.network.holdMessages(0, 1);
        put(WORD, 1, Completion.BLOCKING);
        channel.fence();
        assertHeldBack(this::firstWord, 2, () -> put(MIN_BULK_BYTES, 2, completion));

        job.network.holdMessages(0, 1); // so that no flush can confirm the next put
        put(MIN_BULK_BYTES, 3, Completion.BLOCKING);
        channel.fence();
        job.network.settle();
        assertHeldBack(this::firstWord, 4, () -> put(MIN_BULK_BYTES, 4, completion));
        assertEquals(3, job.counter(0, "bulk.put"));
    }

    @Test
    void anRdmaPutFollowsAFencedPutThatIsQueuedBehindAGet() {
        open(Kind.RDMA);
        job.network.holdMessages(0, 1);
        channel.get(job.heap(0), 0, new long[1], 0, WORD, 1, Completion.NONBLOCKING);
        put(MIN_BULK_BYTES / 2, 1, Completion.NONBLOCKING);
        channel.fence();
        assertHeldBack(this::firstWord, 2, () -> put(MIN_BULK_BYTES, 2, Completion.BLOCKING));
        assertEquals(1, job.counter(0, "bulk.put"));
    }

    @Test
    void rdmaPutsWithNoFenceNeedNoFlush() {
        open(Kind.RDMA);
        job.network.holdMessages(0, 1);
        put(WORD, 1, Completion.BLOCKING);
        put(MIN_BULK_BYTES, 2, Completion.BLOCKING);
        put(MIN_BULK_BYTES, 3, Completion.BLOCKING);
        assertEquals(List.of(2L, 0L), List.of(job.counter(0, "bulk.put"), job.counter(0, "send.flush")));
    }

    @ParameterizedTest
    @EnumSource
    void anRdmaGetFollowsEarlierMessages(Completion completion) {
        open(Kind.RDMA);
        assertGetFollowsAMessage(completion);
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAM", "RDMA"})
    void aFencedOperationFollowsAStartedPut(Kind kind) {
        open(kind);
        List<Runnable> laterWrites = List.of(
                () -> put(WORD, -1, Completion.BLOCKING),
                () -> put(WORD, -1, Completion.NONBLOCKING),
                () -> channel.update(AtomicOp.SET, WORD, job.exposed(0), 0, -1, 1),
                () -> channel.fetch(AtomicOp.SWAP, WORD, job.exposed(0), 0, -1, 0, 1),
                () -> channel.fetchLater(AtomicOp.SWAP, WORD, job.exposed(0), 0, -1, 0, 1, new long[1], 0));
        for (Runnable later : laterWrites) {
            put(WORD, 0, Completion.BLOCKING);
            channel.quiet();
            job.network.holdTransfers(0, 1);
            put(MIN_BULK_BYTES, 1, Completion.NONBLOCKING);
            channel.fence();
            assertHeldBack(this::firstWord, -1, later);
        }
        assertEquals(laterWrites.size(), job.counter(0, "bulk.put"));
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAM", "RDMA"})
    void aSignalFollowsAStartedPut(Kind kind) {
        open(kind);
        job.network.holdTransfers(0, 1);
        assertHeldBack(() -> peek(job.heap(1), SIGNAL), 7, () -> putSignal(MIN_BULK_BYTES, 7));
        assertEquals(1, job.counter(0, "bulk.put"));
    }

    private void open(Kind kind) {
        job = new SimulatedJob(kind, 2);
        channel = job.spml(0).newChannel(false);
    }

    private void put(int bytes, long value, Completion completion) {
        channel.put(job.exposed(0), 0, filled(bytes, value), 0, bytes, 1, completion);
    }

    private void putSignal(int bytes, long value) {
        long[] data = filled(bytes, value);
        channel.putSignal(
                job.exposed(0), 0, data, 0, bytes, job.heap(0), SIGNAL, AtomicOp.SET, value, 1, Completion.NONBLOCKING);
    }

    private long firstWord() {
        return peek(job.exposed(1), 0);
    }

    private void assertGetFollowsAMessage(Completion completion) {
        long[] read = new long[MIN_BULK_BYTES / WORD];
        job.network.holdMessages(0, 1);
        put(WORD, 9, Completion.BLOCKING);
        assertHeldBack(() -> read[0], 9, () -> channel.get(job.exposed(0), 0, read, 0, MIN_BULK_BYTES, 1, completion));
        assertEquals(1, job.counter(0, "bulk.get"));
    }

    /** The call must leave a word as it is while the network holds something back, and then give it this value. */
    private void assertHeldBack(LongSupplier word, long value, Runnable call) {
        long before = word.getAsLong();
        CompletableFuture<Void> later = job.begin(0, call);
        job.network.settle();
        assertEquals(before, word.getAsLong(), "it has overtaken");
        job.network.releaseAll();
        SimulatedJob.join(later);
        channel.quiet();
        assertEquals(value, word.getAsLong());
    }
}
