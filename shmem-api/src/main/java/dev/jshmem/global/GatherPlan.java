package dev.jshmem.global;

import dev.jshmem.PeFailedException;
import dev.jshmem.ShmemException;

/**
 * A gather that is repeated, such as a halo exchange. In each round every member calls a {@code start} method, and later
 * {@link #finishInto}. Rounds need no barrier, and several plans may be in flight, in any order.
 *
 * <p>A member's <i>neighbours</i> are those that it takes elements from, and those that take elements from it. It waits
 * for no other member. Any thread may call a plan, one at a time. A call that is refused leaves the round as it was.
 *
 * <p>Every member must close the plan or free its array. A member that just finalizes tells nobody, and a neighbour that
 * needs another round of it waits for ever.
 *
 * @param <T> the Java array's type, such as {@code double[]}
 */
public sealed interface GatherPlan<T> extends AutoCloseable permits PlannedGather {
    /**
     * Begins a round with the values that this member's part has now. The part may be changed on return. It completes no
     * puts: those to the part must be ordered before it, as before any local read.
     *
     * <p>Two rounds are buffered. So it waits only for a neighbour that takes elements from this member, gives it none,
     * and has not finished the round before the last.
     *
     * @throws IllegalStateException if the last round is not finished, the plan is closed or has failed, its array is
     *     freed, or another thread is in one of its calls
     * @throws ShmemException if a neighbour that it waits for has closed the plan
     * @throws PeFailedException if the job has failed
     */
    void start();

    /**
     * The same, with the values from a Java array that holds this member's whole part from {@code offset} on. The global
     * array is neither read nor changed.
     *
     * @throws IndexOutOfBoundsException if the Java array is too short for the part
     * @throws IllegalStateException if the last round is not finished, the plan is closed or has failed, its array is
     *     freed, or another thread is in one of its calls
     * @throws ShmemException if a neighbour that it waits for has closed the plan
     * @throws PeFailedException if the job has failed
     */
    void start(T part, int offset);

    /**
     * Ends the round. Sets {@code destination[offset + i]} to the value that the plan's index {@code i} had when its owner
     * started this round. It waits until those owners have.
     *
     * @throws IndexOutOfBoundsException if the destination is too short for the plan's indices
     * @throws IllegalStateException if no round is started, the plan is closed or has failed, its array is freed, or
     *     another thread is in one of its calls
     * @throws ShmemException if a neighbour has closed the plan without starting this round
     * @throws PeFailedException if the job has failed
     */
    void finishInto(T destination, int offset);

    /**
     * Ends this member's use of the plan, also within a round. It waits for nobody, and closing again does nothing. Once
     * all members have closed it, its memory returns at the array's next {@code planGather}, or with its {@code free()}.
     *
     * @throws IllegalStateException if another thread is in one of its calls
     */
    @Override
    void close();
}
