package dev.jshmem;

/**
 * A nonblocking collective that has been started.
 *
 * {@snippet :
 * double[] sum = {partialSum};
 * Pending total = team.reduceNb(Reduction.SUM, sum);
 * doOtherWork();
 * total.await();
 * System.out.println(sum[0]);
 * }
 *
 * <p>The call that starts it checks its arguments, takes its place among the team's collectives, and waits for no other
 * member. The collective then goes on while the program computes or sleeps, and gives the same bits as the blocking
 * form. Up to 65,536 of a team's may be unfinished on one PE. They may be awaited in any order and by any thread, and
 * blocking collectives may come between them.
 *
 * <p>The arguments belong to the collective until {@link #await} returns or {@link #test} returns true. Until then, do
 * not write the source, and neither read nor write the destination.
 */
public interface Pending {
    /**
     * {@return whether the collective is complete on this PE} It waits for nobody, and may be repeated.
     *
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     * @throws IllegalStateException if the arena of an exposed argument was closed, or for a barrier as {@link
     *     Context#quiet()} does
     */
    boolean test();

    /**
     * Returns when the collective is complete on this PE. It may be repeated, and an interrupt does not end it.
     *
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     * @throws IllegalStateException if the arena of an exposed argument was closed, or for a barrier as {@link
     *     Context#quiet()} does
     */
    void await();
}
