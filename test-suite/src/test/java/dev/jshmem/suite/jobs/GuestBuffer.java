package dev.jshmem.suite.jobs;

import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLongs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * The local buffer of a transfer.
 *
 * @param given what the calls are given, which picks their overload
 * @param bytes the same memory, to be read and written with no call of the library
 */
record GuestBuffer(Object given, MemorySegment bytes) {
    /** A symmetric array, a segment of the arena and a Java array. It is collective. */
    static List<GuestBuffer> ofEachKind(Shmem shmem, Arena arena, int length) {
        SymmetricBytes symmetric = shmem.allocateBytes(length);
        MemorySegment segment = arena.allocate(length);
        byte[] array = new byte[length];
        return List.of(
                new GuestBuffer(symmetric, symmetric.segment()),
                new GuestBuffer(segment, segment),
                new GuestBuffer(array, MemorySegment.ofArray(array)));
    }

    /** Bytes that differ from those of a neighbouring seed everywhere, and repeat at no power of two. None is 0. */
    static byte[] pattern(int length, int seed) {
        int period = 251;
        byte[] array = new byte[period];
        for (int i = 0; i < period; i++) {
            array[i] = (byte) (1 + (i + seed) % period);
        }
        array = Arrays.copyOf(array, length);
        for (int done = period; done < length; done *= 2) {
            System.arraycopy(array, 0, array, done, Math.min(done, length - done));
        }
        return array;
    }

    void put(SymmetricBytes target, int pe) {
        switch (given) {
            case SymmetricBytes symmetric -> target.put(0, symmetric, pe);
            case byte[] array -> target.put(0, array, pe);
            default -> target.put(0, bytes, pe);
        }
    }

    void putNbi(SymmetricBytes target, int pe) {
        switch (given) {
            case SymmetricBytes symmetric -> target.putNbi(0, symmetric, pe);
            case byte[] array -> target.putNbi(0, array, pe);
            default -> target.putNbi(0, bytes, pe);
        }
    }

    void putSignalNbi(SymmetricBytes target, SymmetricLongs signal, long index, int pe) {
        switch (given) {
            case SymmetricBytes symmetric -> target.putSignalNbi(0, symmetric, signal, index, 1, SignalOp.SET, pe);
            case byte[] array -> target.putSignalNbi(0, array, signal, index, 1, SignalOp.SET, pe);
            default -> target.putSignalNbi(0, bytes, signal, index, 1, SignalOp.SET, pe);
        }
    }

    void getIntoNbi(SymmetricBytes source, int pe) {
        switch (given) {
            case SymmetricBytes symmetric -> source.getIntoNbi(0, symmetric, pe);
            case byte[] array -> source.getIntoNbi(0, array, pe);
            default -> source.getIntoNbi(0, bytes, pe);
        }
    }

    /** The blocks land with no gaps between them. */
    void getBlocksInto(SymmetricBytes source, int stride, int length, int blocks, int pe) {
        switch (given) {
            case SymmetricBytes symmetric -> source.getBlocksInto(0, stride, symmetric, length, length, blocks, pe);
            case byte[] array -> source.getBlocksInto(0, stride, array, length, length, blocks, pe);
            default -> source.getBlocksInto(0, stride, bytes, length, length, blocks, pe);
        }
    }

    @Override
    public String toString() {
        return switch (given) {
            case SymmetricBytes _ -> "a symmetric array";
            case byte[] _ -> "a Java array";
            default -> "a segment";
        };
    }
}
