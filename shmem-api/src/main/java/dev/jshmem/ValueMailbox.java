package dev.jshmem;

/**
 * Carries values between the members of a team. It is a {@link Mailbox} in all else: when messages leave, where handlers
 * run, what a member may wait for, the order of one thread's messages to one member, and that what the sender had
 * completed before {@code send} comes before the handler.
 *
 * {@snippet :
 * record Edge(long from, long to) {}
 *
 * try (ValueMailbox<Edge> mailbox = team.createMailbox(Codec.of(Edge.class), (edge, sender) -> graph.add(edge))) {
 *     for (Edge edge : input) {
 *         mailbox.send(edge, ownerOf(edge.from()));
 *     }
 *     mailbox.finish();
 * }
 * }
 *
 * <p>A message may take 2,000,000,000 bytes. It arrives whole, whichever threads and handlers send beside it. Short ones
 * share packets. A long one is held once at its sender and once at its receiver, on the Java heap, until it is decoded.
 *
 * @param <V> the type of the messages
 */
public interface ValueMailbox<V> extends AutoCloseable {
    /**
     * What a member does with each message.
     *
     * @param <V> the type of the messages
     */
    @FunctionalInterface
    interface Handler<V> {
        /**
         * Takes one message, which is a copy that it may keep. The rules of {@link Mailbox.Handler#receive} hold for it,
         * and for the codec while that decodes. If decoding throws, that message alone is lost.
         *
         * @param sender its number in the team
         */
        void receive(V value, int sender);
    }

    /**
     * Sends a value to member {@code pe}, who may be the caller. It is handled before the next {@link #finish} returns. The
     * value is encoded first, so it may be changed afterwards. If encoding throws, nothing is sent. If a handler that this
     * call runs throws, the value is still sent.
     *
     * <p>A handler's send never waits, as in {@link Mailbox#send}. However long its message is, that counts as about a
     * quarter of {@code mailbox_backlog_limit} at most.
     *
     * @throws NullPointerException if the value is null
     * @throws IllegalArgumentException if there is no such member, or the value is past a limit of {@link Codec}
     * @throws IllegalStateException if the mailbox is closed, or handlers multiply messages until they pass the
     *     parameter {@code mailbox_backlog_limit}
     * @throws PeFailedException if a member has failed, or has left while it is needed
     */
    void send(V value, int pe);

    /**
     * Sends what is packed and runs the handlers of what has come, as {@link Mailbox#poll()} does. A long message takes
     * many calls, at both ends.
     *
     * @return whether a handler ran
     * @throws IllegalStateException if the mailbox is closed, or a handler calls it
     * @throws PeFailedException if a member has failed, or members have left, as {@link Mailbox#poll()} says
     */
    boolean poll();

    /**
     * Collective. Returns when every message has been handled, as {@link Mailbox#finish()} does.
     *
     * @throws IllegalStateException if the mailbox is closed, a handler or the function of a collective on values calls
     *     it, another thread is in it, or as {@link Context#quiet()} does
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void finish();

    /**
     * Closes the mailbox, as {@link Mailbox#close()} does.
     *
     * @throws IllegalStateException if this member has sent what no finish has covered, another thread is in one, or a
     *     handler calls it
     * @throws PeFailedException if the job has failed
     */
    @Override
    void close();
}
