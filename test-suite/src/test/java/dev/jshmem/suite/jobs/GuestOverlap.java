package dev.jshmem.suite.jobs;

import static dev.jshmem.suite.jobs.GuestBuffer.pattern;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Cmp;
import dev.jshmem.Context;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/**
 * The steps of {@link GuestJob} about overlap. PE 0 stops PE 1, and makes each nonblocking bulk call with each kind of
 * buffer. Then it lets PE 1 go on, and sleeps until all the data has arrived.
 */
final class GuestOverlap {
    /** A stopped PE's adapter still serves RDMA, so something more must keep the transfers from completing. */
    enum Obstacle {
        /** They follow a fenced SEND, which only the peer's CPU can confirm. They wait in the SPML. */
        UNCONFIRMED_SEND,
        /** SENDs have used up the peer's receive buffers, so the connection stands still. They wait in the transport. */
        NO_RECEIVE_BUFFER
    }

    /** Several staging buffers. Together, the transfers need more of them than there are. */
    private static final int BYTES = 200_000;

    private static final int KINDS = 3;

    // The indexes in words.
    private static final int PROCESS_ID = 0;
    private static final int FILLER = 1;
    private static final int FLAG = 2;
    private static final int CHECKED = 3;
    private static final int SIGNALS = 4;

    private final Shmem shmem;
    private final byte[] data = pattern(BYTES, 0);
    private final SymmetricBytes source;

    /** For the putNbi of each kind, and then for the putSignalNbi of each. */
    private final SymmetricBytes targets;

    private final SymmetricLongs words;
    private final List<GuestBuffer> outgoing;
    private final List<GuestBuffer> incoming;

    private GuestOverlap(Shmem shmem, Arena arena) {
        this.shmem = shmem;
        source = shmem.allocateBytes(BYTES);
        targets = shmem.allocateBytes(2 * KINDS * BYTES);
        words = shmem.allocateLongs(SIGNALS + KINDS);
        outgoing = GuestBuffer.ofEachKind(shmem, arena, BYTES);
        incoming = GuestBuffer.ofEachKind(shmem, arena, BYTES);
        source.segment().copyFrom(MemorySegment.ofArray(data));
        for (GuestBuffer buffer : outgoing) {
            buffer.bytes().copyFrom(MemorySegment.ofArray(data));
        }
        words.setLocal(PROCESS_ID, ProcessHandle.current().pid());
    }

    static void run(Shmem shmem, Obstacle obstacle) throws IOException, InterruptedException {
        try (Arena arena = Arena.ofShared()) {
            GuestOverlap step = new GuestOverlap(shmem, arena);
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                step.asOrigin(obstacle);
            } else {
                step.asTarget();
            }
            shmem.barrierAll();
        }
    }

    private void asOrigin(Obstacle obstacle) throws IOException, InterruptedException {
        boolean connectionMoves = obstacle == Obstacle.UNCONFIRMED_SEND;
        RdmaCounts all = new RdmaCounts(2 * KINDS, KINDS, 3, 6); // only the symmetric array needs no copy
        MemorySegment checked = words.slice(CHECKED, 1).segment();
        RdmaCounts before = RdmaCounts.of(shmem);
        try (StoppedProcess peer = new StoppedProcess(words.get(PROCESS_ID, 1))) {
            switch (obstacle) {
                case UNCONFIRMED_SEND -> fenceASend();
                case NO_RECEIVE_BUFFER -> useUpReceiveBuffers();
            }
            startAll();
            assertTrue(peer.isStopped(), "a nonblocking call has waited for the stopped PE");
            assertEquals(
                    connectionMoves ? new RdmaCounts(0, 0, 0, 0) : all,
                    RdmaCounts.of(shmem).minus(before),
                    "the transfers that have reached the transport");
            getOnAnotherContext(connectionMoves ? 1 : 0);
            assertTrue(peer.isStopped(), "another context has waited for the stopped PE");
            for (GuestBuffer buffer : incoming) {
                assertArrayEquals(new byte[BYTES], buffer.bytes().toArray(JAVA_BYTE), "nothing could arrive yet");
            }
        }
        Instant deadline = Instant.now().plus(StoppedProcess.PATIENCE);
        while (checked.get(JAVA_LONG, 0) == 0 || !incoming.stream().allMatch(this::hasArrived)) {
            assertTrue(Instant.now().isBefore(deadline), "the transfers do not go on while the caller sleeps");
            Thread.sleep(100);
        }
        shmem.quiet();
        RdmaCounts ofTheOtherContext = connectionMoves ? new RdmaCounts(0, 1, 0, 1) : new RdmaCounts(0, 0, 0, 0);
        assertEquals(all, RdmaCounts.of(shmem).minus(before).minus(ofTheOtherContext));
    }

    /** A put must overwrite this byte. It would not if its WRITE passed the SEND, which waits for the peer's CPU. */
    private void fenceASend() {
        targets.put(0, (byte) ~data[0], 1);
        shmem.fence();
    }

    /** On a context of their own, so that no transfer has to wait for their flush. A signal leaves at once. */
    private void useUpReceiveBuffers() {
        SymmetricLongs filler = words.with(shmem.createContext());
        long enough = shmem.counters().get("verbs.sends") + shmem.counters().get("verbs.receive.buffers") + 1;
        while (shmem.counters().get("verbs.sends") < enough) {
            filler.signal(FILLER, 1, SignalOp.ADD, 1);
        }
    }

    private void startAll() {
        for (int kind = 0; kind < KINDS; kind++) {
            outgoing.get(kind).putNbi(target(kind), 1);
            outgoing.get(kind).putSignalNbi(target(KINDS + kind), words, SIGNALS + kind, 1);
            incoming.get(kind).getIntoNbi(source, 1);
        }
        shmem.fence();
        words.put(FLAG, 1L, 1);
    }

    private void getOnAnotherContext(int pe) {
        try (Context unrelated = shmem.createContext()) {
            byte[] seen = new byte[BYTES];
            source.with(unrelated).getIntoNbi(0, seen, pe);
            unrelated.quiet();
            assertArrayEquals(data, seen, "a get on another context");
        }
    }

    private boolean hasArrived(GuestBuffer buffer) {
        return Arrays.equals(data, buffer.bytes().toArray(JAVA_BYTE));
    }

    private void asTarget() {
        for (int kind = 0; kind < KINDS; kind++) {
            words.waitUntil(SIGNALS + kind, Cmp.EQ, 1);
            assertHoldsTheData(KINDS + kind, "putSignalNbi from " + outgoing.get(kind));
        }
        words.waitUntil(FLAG, Cmp.EQ, 1);
        for (int kind = 0; kind < KINDS; kind++) {
            assertHoldsTheData(kind, "putNbi from " + outgoing.get(kind));
        }
        words.put(CHECKED, 1L, 0);
    }

    private void assertHoldsTheData(int number, String call) {
        assertArrayEquals(data, target(number).segment().toArray(JAVA_BYTE), call);
    }

    private SymmetricBytes target(int number) {
        return targets.slice((long) number * BYTES, BYTES);
    }
}
