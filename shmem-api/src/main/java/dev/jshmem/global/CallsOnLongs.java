package dev.jshmem.global;

import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** {@link TypedCalls} for one element type. */
final class CallsOnLongs implements TypedCalls<SymmetricLongs, @Specialized long[]> {
    static final CallsOnLongs INSTANCE = new CallsOnLongs();

    private CallsOnLongs() {}

    @Override
    public ValueLayout layout() {
        return ValueLayout.JAVA_LONG;
    }

    @Override
    public SymmetricLongs allocate(Team team, long length) {
        return team.allocateLongs(length);
    }

    @Override
    public @Specialized long[] newArray(int length) {
        return new @Specialized long[length];
    }

    @Override
    public int length(@Specialized long[] array) {
        return array.length;
    }

    @Override
    public MemorySegment segmentOf(@Specialized long[] array) {
        return MemorySegment.ofArray(array);
    }

    @Override
    public void put(SymmetricLongs array, long index, @Specialized long[] source, int offset, int count, int pe) {
        array.put(index, source, offset, count, pe);
    }

    @Override
    public void getInto(
            SymmetricLongs array, long index, @Specialized long[] destination, int offset, int count, int pe) {
        array.getInto(index, destination, offset, count, pe);
    }

    @Override
    public void putSignal(
            SymmetricLongs array,
            long index,
            @Specialized long[] source,
            int offset,
            int count,
            SymmetricLongs signal,
            long signalIndex,
            long value,
            int pe) {
        array.putSignal(index, source, offset, count, signal, signalIndex, value, SignalOp.SET, pe);
    }

    @Override
    public void copyFrom(SymmetricLongs array, long index, @Specialized long[] source, int offset, int count) {
        array.copyFrom(index, source, offset, count);
    }

    @Override
    public void copyTo(SymmetricLongs array, long index, @Specialized long[] destination, int offset, int count) {
        array.copyTo(index, destination, offset, count);
    }

    @Override
    public void pickLocal(
            SymmetricLongs source, long base, long[] indices, @Specialized long[] destination, int offset) {
        for (int i = 0; i < indices.length; i++) {
            destination[offset + i] = source.getLocal(base + indices[i]);
        }
    }

    @Override
    public void pick(@Specialized long[] source, int base, long[] indices, @Specialized long[] destination) {
        for (int i = 0; i < indices.length; i++) {
            destination[i] = source[base + (int) indices[i]];
        }
    }

    @Override
    public void copyStrided(
            @Specialized long[] source,
            int from,
            int sourceStride,
            @Specialized long[] destination,
            int to,
            int destinationStride,
            int count) {
        for (int i = 0; i < count; i++) {
            destination[to + i * destinationStride] = source[from + i * sourceStride];
        }
    }
}
