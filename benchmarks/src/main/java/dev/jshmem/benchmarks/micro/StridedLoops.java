package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.check;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.benchmarks.micro.Meter.Unit;
import dev.jshmem.benchmarks.micro.Meter.Who;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Strided and block transfers between PE 0 and PE 1, or the same copies as Java loops over the peer's segment. The data
 * fits in the second-level cache, so that memory does not hide the code. A figure is for one block.
 */
final class StridedLoops {
    private static final int BLOCKS = 256;

    private final Shmem shmem;
    private final boolean byHand;
    private final double[] packed = new double[16 * BLOCKS];
    private final SymmetricDoubles symmetric;
    private final SymmetricDoubles spread;
    private final MemorySegment own;
    private final MemorySegment peers;

    // Not constants, since a program's seldom are.
    private final int stride;
    private final int blocks;

    StridedLoops(Shmem shmem, boolean byHand) {
        this.shmem = shmem;
        this.byHand = byHand;
        stride = 17;
        blocks = BLOCKS;
        symmetric = shmem.allocateDoubles(packed.length + 40);
        spread = shmem.allocateDoubles((long) stride * blocks);
        own = symmetric.segment();
        peers = spread.segment(1).orElseThrow();
    }

    void measure(Meter meter) {
        put(meter, "put_strided", 1, () -> spread.putStrided(0, stride, packed, 1, blocks, 1), this::putOnes);
        put(meter, "put_blocks2", 2, () -> spread.putBlocks(0, stride, packed, 2, 2, blocks, 1), this::putPairs);
        put(meter, "put_blocks4", 4, () -> spread.putBlocks(0, stride, packed, 4, 4, blocks, 1), () -> putBlocks(4));
        put(meter, "put_blocks8", 8, () -> spread.putBlocks(0, stride, packed, 8, 8, blocks, 1), () -> putBlocks(8));
        put(
                meter,
                "put_blocks16",
                16,
                () -> spread.putBlocks(0, stride, packed, 16, 16, blocks, 1),
                () -> putBlocks(16));
        put(
                meter,
                "put_strided_symmetric",
                1,
                () -> spread.putStrided(0, stride, symmetric, 1, blocks, 1),
                this::copyOnes);
        put(
                meter,
                "put_blocks2_symmetric",
                2,
                () -> spread.putBlocks(0, stride, symmetric, 2, 2, blocks, 1),
                this::copyPairs);
        get(meter, "get_strided", 1, () -> spread.getStridedInto(0, stride, packed, 1, blocks, 1), this::getOnes);
        get(meter, "get_blocks2", 2, () -> spread.getBlocksInto(0, stride, packed, 2, 2, blocks, 1), this::getPairs);
        put(meter, "segment_in_loop", 1, this::copyOnesAskingEachTime, this::copyOnes);
    }

    private void put(Meter meter, String name, int length, Runnable call, Runnable loop) {
        Arrays.setAll(packed, i -> i + 1);
        symmetric.copyFrom(0, packed, 0, packed.length);
        spread.fill(0);
        measure(meter, name, length, byHand ? loop : call);
    }

    private void get(Meter meter, String name, int length, Runnable call, Runnable loop) {
        Arrays.fill(packed, 0);
        for (long i = 0; i < spread.length(); i++) {
            spread.setLocal(i, (double) (i + 1));
        }
        measure(meter, name, length, byHand ? loop : call);
    }

    private void measure(Meter meter, String name, int length, Runnable copy) {
        shmem.barrierAll();
        Loop loop = n -> {
            for (int i = 0; i < n; i++) {
                copy.run();
            }
        };
        meter.measure(name, 0, Who.PE0_ONLY, blocks, Unit.NS, loop.verifiedBy(() -> {
            for (int i = 0; shmem.myPe() == 0 && i < blocks * length; i++) {
                check(name, (long) packed[i], (long) spread.get((long) (i / length) * stride + i % length, 1));
            }
        }));
    }

    private void putOnes() {
        for (int i = 0; i < blocks; i++) {
            peers.setAtIndex(JAVA_DOUBLE, (long) i * stride, packed[i]);
        }
    }

    private void putPairs() {
        for (int i = 0; i < blocks; i++) {
            peers.setAtIndex(JAVA_DOUBLE, (long) i * stride, packed[2 * i]);
            peers.setAtIndex(JAVA_DOUBLE, (long) i * stride + 1, packed[2 * i + 1]);
        }
    }

    private void putBlocks(int length) {
        for (int i = 0; i < blocks; i++) {
            for (int j = 0; j < length; j++) {
                peers.setAtIndex(JAVA_DOUBLE, (long) i * stride + j, packed[length * i + j]);
            }
        }
    }

    private void copyOnes() {
        for (int i = 0; i < blocks; i++) {
            peers.setAtIndex(JAVA_DOUBLE, (long) i * stride, own.getAtIndex(JAVA_DOUBLE, i));
        }
    }

    private void copyOnesAskingEachTime() {
        for (int i = 0; i < blocks; i++) {
            peers.setAtIndex(JAVA_DOUBLE, (long) i * stride, symmetric.segment().getAtIndex(JAVA_DOUBLE, i));
        }
    }

    private void copyPairs() {
        for (int i = 0; i < blocks; i++) {
            peers.setAtIndex(JAVA_DOUBLE, (long) i * stride, own.getAtIndex(JAVA_DOUBLE, 2L * i));
            peers.setAtIndex(JAVA_DOUBLE, (long) i * stride + 1, own.getAtIndex(JAVA_DOUBLE, 2L * i + 1));
        }
    }

    private void getOnes() {
        for (int i = 0; i < blocks; i++) {
            packed[i] = peers.getAtIndex(JAVA_DOUBLE, (long) i * stride);
        }
    }

    private void getPairs() {
        for (int i = 0; i < blocks; i++) {
            packed[2 * i] = peers.getAtIndex(JAVA_DOUBLE, (long) i * stride);
            packed[2 * i + 1] = peers.getAtIndex(JAVA_DOUBLE, (long) i * stride + 1);
        }
    }
}
