package dev.jshmem.tool;

/** A call that may wait for other PEs. */
public sealed interface Blocking {
    /** {@return the name of the API's method} */
    String operation();

    /** Which members' entries into a collective come before a member's return, by the standard. */
    enum Order {
        /** Nobody's. */
        NONE,
        /** Every member's. */
        ALL,
        /** The root's. */
        ROOT,
        /** Those of the members before it. */
        PREFIX
    }

    /**
     * A collective.
     *
     * @param team the same on every member, and unique in the job
     * @param sequence how many collectives the team has had before
     * @param worldPes of the members, which must not be changed
     * @param arguments what must be equal on all members, in a form that only serves to compare
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Collective(
            String operation,
            long team,
            long sequence,
            int[] worldPes,
            int member,
            Order order,
            int root,
            long[] arguments)
            implements Blocking {}

    /**
     * A wait on this PE's copy of an array.
     *
     * @param timed whether it ends by itself
     */
    record Wait(String operation, Span elements, boolean timed) implements Blocking {}

    /**
     * A stretch in which a mailbox's send or finish has nothing to do. It ends before a handler runs.
     *
     * @param mailbox the same on every member, and unique in the job
     * @param worldPes of the members, which must not be changed
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Mailbox(String operation, long mailbox, int[] worldPes) implements Blocking {}

    /** The wait for a lock. */
    record Lock(String operation, Block lock) implements Blocking {}

    /** The wait for this PE's own operations to complete: in a quiet that the program called, or in a gather. */
    record Quiet(String operation) implements Blocking {}
}
