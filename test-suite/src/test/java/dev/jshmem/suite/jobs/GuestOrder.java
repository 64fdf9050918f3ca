package dev.jshmem.suite.jobs;

import static dev.jshmem.suite.jobs.GuestBuffer.pattern;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Cmp;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The steps of {@link GuestJob} about completion and order on RDMA, with each kind of local buffer. For two PEs. */
final class GuestOrder {
    /** More than one staging buffer. */
    private static final int BLOCK_BYTES = 80_000;

    private static final int BLOCKS = 4;

    /** More than the staging buffers that one peer may hold, so that a staged put cannot be posted at once. */
    private static final int PUT_BYTES = 600_000;

    private GuestOrder() {}

    static void aGetOfBlocksReturnsWithAllItsData(Shmem shmem) {
        int stride = BLOCK_BYTES + 1000;
        byte[] table = pattern(BLOCKS * stride, 0);
        byte[] expected = new byte[BLOCKS * BLOCK_BYTES];
        for (int block = 0; block < BLOCKS; block++) {
            System.arraycopy(table, block * stride, expected, block * BLOCK_BYTES, BLOCK_BYTES);
        }
        SymmetricBytes source = shmem.allocateBytes(table.length);
        source.segment().copyFrom(MemorySegment.ofArray(table));
        try (Arena arena = Arena.ofShared()) {
            var buffers = GuestBuffer.ofEachKind(shmem, arena, expected.length);
            shmem.barrierAll();
            RdmaCounts before = RdmaCounts.of(shmem);
            for (GuestBuffer buffer : buffers) {
                buffer.getBlocksInto(source, stride, BLOCK_BYTES, BLOCKS, 1 - shmem.myPe());
                assertArrayEquals(expected, buffer.bytes().toArray(JAVA_BYTE), "a get into " + buffer);
            }
            assertEquals(
                    new RdmaCounts(0, 3 * BLOCKS, 2 * BLOCKS, BLOCKS),
                    RdmaCounts.of(shmem).minus(before));
        }
        shmem.barrierAll();
    }

    /** The data goes by RDMA and the flag by a SEND. Each buffer is put once blocking, and once nonblocking. */
    static void aFenceKeepsAPutAheadOfItsFlag(Shmem shmem) {
        SymmetricBytes target = shmem.allocateBytes(PUT_BYTES);
        SymmetricLongs flag = shmem.allocateLongs(1);
        try (Arena arena = Arena.ofShared()) {
            var buffers = GuestBuffer.ofEachKind(shmem, arena, PUT_BYTES);
            RdmaCounts before = RdmaCounts.of(shmem);
            for (int round = 1; round <= 2 * buffers.size(); round++) {
                GuestBuffer buffer = buffers.get(round % buffers.size());
                byte[] data = pattern(PUT_BYTES, round);
                if (shmem.myPe() == 0) {
                    buffer.bytes().copyFrom(MemorySegment.ofArray(data));
                    if (round <= buffers.size()) {
                        buffer.put(target, 1);
                    } else {
                        buffer.putNbi(target, 1);
                    }
                    shmem.fence();
                    flag.put(0, round, 1);
                } else {
                    flag.waitUntil(0, Cmp.EQ, round);
                    assertArrayEquals(data, target.segment().toArray(JAVA_BYTE), "round " + round + ", " + buffer);
                }
                shmem.barrierAll();
            }
            if (shmem.myPe() == 0) {
                assertEquals(new RdmaCounts(6, 0, 3, 3), RdmaCounts.of(shmem).minus(before));
            }
        }
    }
}
