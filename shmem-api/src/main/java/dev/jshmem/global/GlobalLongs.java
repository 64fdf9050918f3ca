package dev.jshmem.global;

import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.ShmemException;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.io.IOException;
import java.nio.file.Path;

/**
 * An array of one primitive type, spread over the members of a team and indexed as a whole.
 *
 * <p>Gets, puts and atomics are one-sided. They use the default context, and complete as on a
 * {@link dev.jshmem.SymmetricArray}. A call that refuses an index has changed nothing. The array lives until it is freed,
 * but only {@link #local()}, one-sided calls, existing plans and {@link #free()} work once its team is closed.
 *
 * <p>Every member spends the memory of the longest part.
 */
public final class GlobalLongs {
    private final SpreadArray<SymmetricLongs, @Specialized long[]> array;
    private final RangeTransfers<SymmetricLongs, @Specialized long[]> ranges;
    private final IndexedTransfers<SymmetricLongs, @Specialized long[]> indexed;
    private final GatherPlans<SymmetricLongs, @Specialized long[]> plans;

    // Also here, to spare each element access a load and a cast.
    private final SymmetricLongs storage;
    private final Distribution distribution;

    private GlobalLongs(SpreadArray<SymmetricLongs, @Specialized long[]> array) {
        this.array = array;
        ranges = new RangeTransfers<>(array);
        indexed = new IndexedTransfers<>(array);
        plans = new GatherPlans<>(array);
        storage = array.storage;
        distribution = array.distribution;
    }

    /**
     * {@return a new array of zeros} Collective, with a barrier.
     *
     * @throws IllegalArgumentException if the distribution is for another number of PEs
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ, or their distributions do
     * @throws PeFailedException if a member has failed, or left without this call
     */
    public static GlobalLongs allocate(Team team, Distribution distribution) {
        return new GlobalLongs(
                SpreadArray.allocate("allocate", CallsOnLongs.INSTANCE, new Member("allocate", team), distribution));
    }

    /**
     * {@return the elements of a {@code .npy} file, in a block distribution} Collective, and it ends with a barrier. It
     * takes what {@code numpy.save} writes for this element type, in either byte order and with any shape in C order.
     *
     * @throws IOException on every member, if the file has another type or Fortran order, is short or malformed, is not
     *     the same on all members, or cannot be read by one, or if one passes null. The job can go on
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the team is closed, or another thread is in one of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    public static GlobalLongs load(Team team, Path file) throws IOException {
        return new GlobalLongs(NpyLoader.load(CallsOnLongs.INSTANCE, new Member("load", team), file));
    }

    /** {@return the number of elements in all parts} */
    public long length() {
        return distribution.length;
    }

    /** {@return which member holds each element} */
    public Distribution distribution() {
        return distribution;
    }

    /** {@return the team that allocated this array} */
    public Team team() {
        return array.member.team;
    }

    /**
     * {@return a view of this member's part, with exactly its length, for local access}
     *
     * <p>Use it for no remote access: it checks an index against this member's length, so it can reach the padding after a
     * shorter part. {@code local().named(name)} names the whole array in this PE's checks and profiles.
     *
     * @throws IllegalStateException if the array is freed
     */
    public SymmetricLongs local() {
        array.checkLive("local");
        return array.local;
    }

    /**
     * Reads one element. Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public @Specialized long get(long index) {
        int pe = owner("get", index);
        return storage.get(distribution.localOn(index, pe), pe);
    }

    /**
     * Writes one element, indivisibly. Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void put(long index, @Specialized long value) {
        int pe = owner("put", index);
        storage.put(distribution.localOn(index, pe), value, pe);
    }

    // Only for: Ints Longs Floats Doubles

    /**
     * Adds the value. Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void atomicAdd(long index, @Specialized long value) {
        int pe = owner("atomicAdd", index);
        storage.atomicAdd(distribution.localOn(index, pe), value, pe);
    }

    /**
     * Adds the value and returns the old value. Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public @Specialized long atomicFetchAdd(long index, @Specialized long value) {
        int pe = owner("atomicFetchAdd", index);
        return storage.atomicFetchAdd(distribution.localOn(index, pe), value, pe);
    }

    /**
     * Keeps the lesser of element and value. Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void atomicMin(long index, @Specialized long value) {
        int pe = owner("atomicMin", index);
        storage.atomicMin(distribution.localOn(index, pe), value, pe);
    }

    /**
     * Keeps the greater of element and value. Complete after a quiet.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void atomicMax(long index, @Specialized long value) {
        int pe = owner("atomicMax", index);
        storage.atomicMax(distribution.localOn(index, pe), value, pe);
    }

    /**
     * Adds {@code values[i]} to element {@code indices[i]}, as {@link #atomicAdd} does. Indices may repeat. Complete after
     * a quiet, but the Java arrays may be reused on return.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or there are fewer values than indices
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void scatterAdd(long[] indices, @Specialized long[] values) {
        indexed.write("scatterAdd", SymmetricLongs::scatterAdd, indices, values);
    }

    // End of only.
    // Only for: Ints Longs

    /**
     * Stores the value if the element is {@code expected}, and returns the old value. Complete on return.
     *
     * @throws IndexOutOfBoundsException if the index is outside the array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public @Specialized long atomicCompareSwap(long index, @Specialized long expected, @Specialized long value) {
        int pe = owner("atomicCompareSwap", index);
        return storage.atomicCompareSwap(distribution.localOn(index, pe), expected, value, pe);
    }

    // End of only.

    /**
     * Reads a range, which may span members. Complete on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void getInto(long index, @Specialized long[] destination, int offset, int count) {
        ranges.getInto(index, destination, offset, count);
    }

    /**
     * Writes a range, which may span members. Complete after a quiet, but the source may be reused on return.
     *
     * @throws IndexOutOfBoundsException if a range is outside its array
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void put(long index, @Specialized long[] source, int offset, int count) {
        ranges.put(index, source, offset, count);
    }

    /**
     * Sets {@code destination[i]} to element {@code indices[i]}. Indices may repeat. Complete on return.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or the destination is shorter than the indices
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void gather(long[] indices, @Specialized long[] destination) {
        indexed.read("gather", SymmetricLongs::gather, indices, destination);
    }

    /**
     * Puts {@code values[i]} to element {@code indices[i]}. Two puts to one element race, so indices must not repeat.
     * Complete after a quiet, but the Java arrays may be reused on return.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array, or there are fewer values than indices
     * @throws IllegalStateException if the array is freed
     * @throws PeFailedException if the job has failed
     */
    public void scatter(long[] indices, @Specialized long[] values) {
        indexed.write("scatter", SymmetricLongs::scatter, indices, values);
    }

    /**
     * {@return a plan for gathering these elements again and again} Collective. Each member passes its own indices,
     * which may repeat, be its own, or be none. The plan does not keep the Java array. This call also frees the memory
     * of this array's plans that all members have closed.
     *
     * @throws IndexOutOfBoundsException if an index is outside this array
     * @throws ShmemException if another member's indices were refused, or its Java heap is full. The job can go on
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the array is freed or its team closed, or another thread is in one of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    public GatherPlan<@Specialized long[]> planGather(long[] indices) {
        return plans.plan(indices);
    }

    /**
     * {@return a new array with the same elements} Collective, with a barrier before and after. This array stays as it is.
     *
     * @throws IllegalArgumentException if the distribution has another length, or is for another number of PEs
     * @throws HeapExhaustedException on every member, if one has no room
     * @throws IllegalStateException if the array is freed or its team closed, or another thread is in one of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ, or their distributions do
     * @throws PeFailedException if a member has failed, or left without this call
     */
    public GlobalLongs redistribute(Distribution distribution) {
        return new GlobalLongs(Redistribution.copy(array, distribution));
    }

    /**
     * Writes the elements to a NumPy {@code .npy} file, in the order of their indices. Collective, and it begins with a
     * barrier. All members pass the same path, on a file system that they share. On return the file is on the disk.
     *
     * <p>If it fails, or the job is killed, the former file is intact. So the disk needs room for both. The new file has
     * the former's permissions, and a symbolic link is followed.
     *
     * @throws IOException on every member, if one passes null or cannot write its share. The job can go on
     * @throws IllegalStateException if the array is freed or its team closed, or another thread is in one of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    public void save(Path file) throws IOException {
        NpySaver.save(array, file);
    }

    /**
     * Closes the array's plans, and then frees it and them, collectively, after a barrier. Other threads' calls on them must
     * have returned.
     *
     * @throws IllegalStateException if the array is freed, or another thread is in a call of a plan or in one of the team's
     *     collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    public void free() {
        array.checkLive("free");
        plans.freeWithArray();
    }

    @Override
    public String toString() {
        return array.toString();
    }

    private int owner(String operation, long index) {
        if (!distribution.contains(index)) {
            throw array.outside(operation, index);
        }
        return distribution.ownerOf(index);
    }
}
