package dev.jshmem;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A numbered set of PEs, and its collectives.
 *
 * <p>Every member calls a team's collectives in the same order, one thread at a time. On return this PE's destination is
 * complete and its source may be reused. A PE's arguments are touched only while that PE is inside the call, so no
 * barrier is needed before or between calls. Collectives other than {@link #barrier()} complete no puts.
 *
 * <p><b>Slices.</b> One rule holds for every collective. The destination starts at the same index of the same symmetric
 * array on every member, and may be longer than needed. The source is each member's own choice of slice. Its length is
 * the count, which must be the same on all members, except in {@link #collect} and in the calls that take their counts
 * as arguments. Reductions, scans and broadcasts may be in place; any other overlap is an
 * {@link IllegalArgumentException}.
 *
 * <p><b>Memory.</b> A team {@linkplain SymmetricAllocator allocates} arrays and locks of its own. A collective takes the
 * arrays of any team that includes all its members. Any other is an {@link IllegalArgumentException}.
 *
 * <p>A large reduction or scan costs one more copy if its sources are not all at one place. The checker also reports
 * sources in different allocations, which C's OpenSHMEM forbids, except in {@link #collect} and {@link #alltoallv}.
 */
public interface Team extends SymmetricAllocator, AutoCloseable {
    /**
     * This PE's two teams in a grid.
     *
     * @param x its row, in which its number is its column
     * @param y its column, in which its number is its row
     */
    record Grid(Team x, Team y) implements AutoCloseable {
        /** Closes both teams. */
        @Override
        public void close() {
            x.close();
            y.close();
        }
    }

    /**
     * A team's configuration ({@code shmem_team_config_t}).
     *
     * @param contexts how many contexts the team expects; any number can be made regardless
     */
    record Config(int contexts) {
        /** No contexts expected. */
        public static final Config DEFAULT = new Config(0);

        /** Refuses a negative number. */
        public Config {
            if (contexts < 0) {
                throw new IllegalArgumentException("Team.Config: contexts is " + contexts + "; pass 0 or more");
            }
        }
    }

    /**
     * {@return this PE's number in the team} ({@code shmem_team_my_pe})
     *
     * @throws IllegalStateException if this team is closed
     */
    int myPe();

    /**
     * {@return the number of members} ({@code shmem_team_n_pes})
     *
     * @throws IllegalStateException if this team is closed
     */
    int nPes();

    /**
     * {@return the configuration} ({@code shmem_team_get_config})
     *
     * @throws IllegalStateException if this team is closed
     */
    Config config();

    /**
     * {@return the number in {@code to} of member {@code pe}, if it is in both} ({@code shmem_team_translate_pe})
     *
     * @throws IllegalArgumentException if {@code to} is another PE's
     * @throws IllegalStateException if either team is closed
     */
    OptionalInt translate(int pe, Team to);

    /**
     * {@return the number in the world of member {@code pe}}
     *
     * @throws IllegalArgumentException if there is no such member
     * @throws IllegalStateException if this team is closed
     */
    int worldPe(int pe);

    /**
     * Makes the team of members {@code start + i * stride} for {@code i} below {@code size}, collectively over this
     * whole team. A negative stride reverses the order ({@code shmem_team_split_strided}).
     *
     * @return the new team, or empty on a PE outside it
     * @throws IllegalArgumentException on every member, if those are not distinct members of this team
     * @throws HeapExhaustedException on every member, if one has no address space for it
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default Optional<Team> splitStrided(int start, int stride, int size) {
        return splitStrided(start, stride, size, Config.DEFAULT);
    }

    /**
     * The same, with a configuration.
     *
     * @throws IllegalArgumentException on every member, if those are not distinct members of this team
     * @throws HeapExhaustedException on every member, if one has no address space for it
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    Optional<Team> splitStrided(int start, int stride, int size, Config config);

    /**
     * Lays the members out in rows of {@code xRange}, collectively. The last may be short
     * ({@code shmem_team_split_2d}).
     *
     * @throws IllegalArgumentException on every member, if {@code xRange} is less than 1
     * @throws HeapExhaustedException on every member, if one has no address space for it
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    default Grid split2d(int xRange) {
        return split2d(xRange, Config.DEFAULT, Config.DEFAULT);
    }

    /**
     * The same, with a configuration for the row and one for the column.
     *
     * @throws IllegalArgumentException on every member, if {@code xRange} is less than 1
     * @throws HeapExhaustedException on every member, if one has no address space for it
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    Grid split2d(int xRange, Config xConfig, Config yConfig);

    /**
     * Makes a team of the members that pass one color, collectively over this whole team. They are ordered by key, and
     * then by their number here.
     *
     * @return the new team, or empty for a negative color
     * @throws HeapExhaustedException on every member, if one has no address space for it
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    Optional<Team> split(int color, int key);

    /**
     * Makes a context that uses this team's PE numbers. Not collective ({@code shmem_team_create_ctx}).
     *
     * @throws IllegalStateException if this team is closed
     */
    Context createContext(Context.Option... options);

    /**
     * Closes this team and its contexts. It waits for nobody: resources return once every member has closed. Its pending
     * collectives go on, and its arrays and locks live until they are freed. Closing again does
     * nothing ({@code shmem_team_destroy}).
     *
     * @throws IllegalStateException for the world and shared teams, which last as long as the job, or if another thread
     *     is in one of its collectives
     * @throws PeFailedException if the job has failed
     */
    @Override
    void close();

    /**
     * Collective. Makes a mailbox among the members, which stays open if this team is closed. Each member takes up to 64
     * KiB for each member that sends to it, and 4 MiB in all up to 4,096 members.
     *
     * @throws HeapExhaustedException on every member, if one has no address space for it
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    Mailbox createMailbox(Mailbox.Handler handler);

    /**
     * Collective. Makes a mailbox for values, as {@link #createMailbox(Mailbox.Handler)} does for words.
     *
     * @throws HeapExhaustedException on every member, if one has no address space for it
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> ValueMailbox<V> createMailbox(Codec<V> codec, ValueMailbox.Handler<V> handler);

    /**
     * Waits for all members. It makes local stores visible, but completes no puts ({@code shmem_team_sync}).
     *
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void sync();

    /**
     * Quiets the default context, then syncs.
     *
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives, or as
     *     {@link Context#quiet()} does
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void barrier();

    /**
     * Copies the root's source to every member's destination, the root's too ({@code shmem_broadcast}).
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the root is no member, or the arrays overlap, differ in type or are another
     *     PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> void broadcast(A destination, A source, int root);

    /**
     * Joins the members' sources, all of one length, in team order on every member ({@code shmem_fcollect}).
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the arrays overlap, differ in type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> void fcollect(A destination, A source);

    /**
     * Joins sources of any lengths in team order on every member, and returns the total ({@code shmem_collect}).
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the arrays overlap, differ in type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> long collect(A destination, A source);

    /**
     * Makes block {@code j} of member {@code i}'s source block {@code i} of member {@code j}'s destination. The source
     * holds one block per member ({@code shmem_alltoall}).
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the source's length is no multiple of the number of members, or the arrays
     *     overlap, differ in type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> void alltoall(A destination, A source);

    /**
     * As {@link #alltoall(SymmetricArray, SymmetricArray)} with {@code count} elements per member, which lie a stride apart in each array
     * ({@code shmem_alltoalls}).
     *
     * @throws IndexOutOfBoundsException if a destination is too short, the source is, or a count or stride is too small
     * @throws IllegalArgumentException if the arrays overlap, differ in type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> void alltoallStrided(
            A destination, A source, long destinationStride, long sourceStride, long count);

    /**
     * Sends the next {@code counts[j]} elements of the source to each member {@code j} in turn. What arrives is packed
     * in team order. An extension.
     *
     * @return the counts received from each member
     * @throws IndexOutOfBoundsException if a destination is too short, the source is, or a count is negative
     * @throws IllegalArgumentException if there is not one count for each member, or the arrays overlap, differ in type
     *     or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> long[] alltoallv(A destination, A source, long[] counts);

    /**
     * Combines the members' sources element by element, on every member ({@code shmem_sum_reduce} and its kin). All get
     * the same bits, and the same again in another run with equal placement and parameters.
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the operator does not suit the elements, or the arrays overlap, differ in
     *     type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> void reduce(Reduction op, A destination, A source);

    /**
     * Gives member {@code i} the combination of the sources of members 0 to {@code i} ({@code shmem_sum_inscan}).
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the operator does not suit the elements, or the arrays overlap, differ in
     *     type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> void inclusiveScan(Reduction op, A destination, A source);

    /**
     * The same without the member's own source; member 0 gets the operator's identity ({@code shmem_sum_exscan}).
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the operator does not suit the elements, or the arrays overlap, differ in
     *     type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, or another thread is in one
     *     of the team's collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <A extends SymmetricArray<A>> void exclusiveScan(Reduction op, A destination, A source);

    /**
     * {@return the combination of every member's value}
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    int reduceInt(Reduction op, int value);

    /**
     * {@return the combination of every member's value}
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    long reduceLong(Reduction op, long value);

    /**
     * {@return the combination of every member's value}
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    float reduceFloat(Reduction op, float value);

    /**
     * {@return the combination of every member's value}
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    double reduceDouble(Reduction op, double value);

    /**
     * {@return the combination of the values of the members before this one, or the identity on member 0}
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    long exclusiveScanLong(Reduction op, long value);

    /**
     * {@return the root's value}
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    long broadcastLong(long value, int root);

    /**
     * {@return every member's value, in team order}
     *
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    long[] allGatherLong(long value);

    /**
     * Reduces a Java array in place, as {@link #reduce(Reduction, SymmetricArray, SymmetricArray)}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void reduce(Reduction op, byte[] data);

    /**
     * Reduces a Java array in place, as {@link #reduce(Reduction, SymmetricArray, SymmetricArray)}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void reduce(Reduction op, short[] data);

    /**
     * Reduces a Java array in place, as {@link #reduce(Reduction, SymmetricArray, SymmetricArray)}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void reduce(Reduction op, int[] data);

    /**
     * Reduces a Java array in place, as {@link #reduce(Reduction, SymmetricArray, SymmetricArray)}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void reduce(Reduction op, long[] data);

    /**
     * Reduces a Java array in place, as {@link #reduce(Reduction, SymmetricArray, SymmetricArray)}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void reduce(Reduction op, float[] data);

    /**
     * Reduces a Java array in place, as {@link #reduce(Reduction, SymmetricArray, SymmetricArray)}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void reduce(Reduction op, double[] data);

    /**
     * Overwrites a Java array, of one length on all members, with the root's.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void broadcast(byte[] data, int root);

    /**
     * Overwrites a Java array, of one length on all members, with the root's.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void broadcast(short[] data, int root);

    /**
     * Overwrites a Java array, of one length on all members, with the root's.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void broadcast(int[] data, int root);

    /**
     * Overwrites a Java array, of one length on all members, with the root's.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void broadcast(long[] data, int root);

    /**
     * Overwrites a Java array, of one length on all members, with the root's.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void broadcast(float[] data, int root);

    /**
     * Overwrites a Java array, of one length on all members, with the root's.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, or another thread is in one of its collectives
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void broadcast(double[] data, int root);

    /**
     * {@return a copy of the root's value} The other members may pass null.
     *
     * @throws NullPointerException if the root's value is null
     * @throws IllegalArgumentException if the root is no member, or a value is past a limit of its {@link Codec}
     * @throws ShmemException if a codec, a function or a check of the arguments threw on another member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or a codec or
     *     function of such a call is the caller
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> V broadcast(Codec<V> codec, @Nullable V value, int root);

    /**
     * {@return every member's value, in team order}
     *
     * @throws NullPointerException if the value is null
     * @throws IllegalArgumentException if a value is past a limit of its {@link Codec}
     * @throws ShmemException if a codec, a function or a check of the arguments threw on another member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or a codec or
     *     function of such a call is the caller
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> List<V> allGather(Codec<V> codec, V value);

    /**
     * {@return every member's value in team order at the root, and an empty list elsewhere}
     *
     * @throws NullPointerException if the value is null
     * @throws IllegalArgumentException if the root is no member, or a value is past a limit of its {@link Codec}
     * @throws ShmemException if a codec, a function or a check of the arguments threw on another member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or a codec or
     *     function of such a call is the caller
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> List<V> gather(Codec<V> codec, V value, int root);

    /**
     * {@return the root's value for this member} The root passes one for each member, and the others may pass null.
     *
     * @throws NullPointerException if the root's list or one of its values is null
     * @throws IllegalArgumentException if the root is no member, it has not one value for each member, or
     *     a value is past a limit of its {@link Codec}
     * @throws ShmemException if a codec, a function or a check of the arguments threw on another member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or a codec or
     *     function of such a call is the caller
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> V scatter(Codec<V> codec, @Nullable List<V> values, int root);

    /**
     * Sends value {@code j} to member {@code j}, and returns the list whose value {@code i} came from member {@code i}.
     *
     * @throws NullPointerException if a value is null
     * @throws IllegalArgumentException if there is not one value for each member, or
     *     a value is past a limit of its {@link Codec}
     * @throws ShmemException if a codec, a function or a check of the arguments threw on another member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or a codec or
     *     function of such a call is the caller
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> List<V> alltoall(Codec<V> codec, List<V> values);

    /**
     * Sends each value to the member that {@code pe} names, and returns those that came here: ordered by sender, and
     * then as they were sent.
     *
     * @throws NullPointerException if a value is null
     * @throws IllegalArgumentException if the function names no member, or a value is past a limit of its {@link Codec}
     * @throws ShmemException if a codec, a function or a check of the arguments threw on another member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or a codec or
     *     function of such a call is the caller
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> List<V> route(Codec<V> codec, Iterable<V> values, ToIntFunction<? super V> pe);

    /**
     * {@return the members' values folded in team order, the same on every member} The operator must be associative,
     * and need not commute.
     *
     * @throws NullPointerException if the value or a result of the operator is null
     * @throws IllegalArgumentException if a value is past a limit of its {@link Codec}
     * @throws ShmemException if a codec, a function or a check of the arguments threw on another member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or a codec or
     *     function of such a call is the caller
     * @throws CollectiveMismatchException if the members' calls differ, or their codecs do in shape
     * @throws PeFailedException if a member has failed, or left without this call
     */
    <V> V reduce(Codec<V> codec, BinaryOperator<V> op, V value);

    /**
     * Starts a {@link #barrier()}. It completes the puts that the default context has made before this call.
     *
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending barrierNb();

    /**
     * Starts a {@link #reduce(Reduction, SymmetricArray, SymmetricArray)}.
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the operator does not suit the elements, or the arrays overlap, differ in
     *     type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, another thread is in one of
     *     the team's collectives, or too many are pending
     * @throws PeFailedException if the job has failed
     */
    <A extends SymmetricArray<A>> Pending reduceNb(Reduction op, A destination, A source);

    /**
     * Starts a {@link #broadcast(SymmetricArray, SymmetricArray, int)}.
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the root is no member, or the arrays overlap, differ in type or are another
     *     PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, another thread is in one of
     *     the team's collectives, or too many are pending
     * @throws PeFailedException if the job has failed
     */
    <A extends SymmetricArray<A>> Pending broadcastNb(A destination, A source, int root);

    /**
     * Starts an {@link #fcollect}.
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the arrays overlap, differ in type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, another thread is in one of
     *     the team's collectives, or too many are pending
     * @throws PeFailedException if the job has failed
     */
    <A extends SymmetricArray<A>> Pending fcollectNb(A destination, A source);

    /**
     * Starts an {@link #alltoall(SymmetricArray, SymmetricArray)}.
     *
     * @throws IndexOutOfBoundsException if a destination is too short
     * @throws IllegalArgumentException if the source's length is no multiple of the number of members, or the arrays
     *     overlap, differ in type or are another PE's
     * @throws ProtectionException if a member's protection forbids writing the destination
     * @throws IllegalStateException if this team is closed, an array is no longer usable, another thread is in one of
     *     the team's collectives, or too many are pending
     * @throws PeFailedException if the job has failed
     */
    <A extends SymmetricArray<A>> Pending alltoallNb(A destination, A source);

    /**
     * Starts a {@link #reduce(Reduction, byte[])}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending reduceNb(Reduction op, byte[] data);

    /**
     * Starts a {@link #reduce(Reduction, short[])}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending reduceNb(Reduction op, short[] data);

    /**
     * Starts a {@link #reduce(Reduction, int[])}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending reduceNb(Reduction op, int[] data);

    /**
     * Starts a {@link #reduce(Reduction, long[])}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending reduceNb(Reduction op, long[] data);

    /**
     * Starts a {@link #reduce(Reduction, float[])}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending reduceNb(Reduction op, float[] data);

    /**
     * Starts a {@link #reduce(Reduction, double[])}.
     *
     * @throws IllegalArgumentException if the operator does not suit the elements
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending reduceNb(Reduction op, double[] data);

    /**
     * Starts a {@link #broadcast(byte[], int)}.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending broadcastNb(byte[] data, int root);

    /**
     * Starts a {@link #broadcast(short[], int)}.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending broadcastNb(short[] data, int root);

    /**
     * Starts a {@link #broadcast(int[], int)}.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending broadcastNb(int[] data, int root);

    /**
     * Starts a {@link #broadcast(long[], int)}.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending broadcastNb(long[] data, int root);

    /**
     * Starts a {@link #broadcast(float[], int)}.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending broadcastNb(float[] data, int root);

    /**
     * Starts a {@link #broadcast(double[], int)}.
     *
     * @throws IllegalArgumentException if the root is no member
     * @throws IllegalStateException if this team is closed, another thread is in one of its collectives, or too many
     *     are pending
     * @throws PeFailedException if the job has failed
     */
    Pending broadcastNb(double[] data, int root);
}
