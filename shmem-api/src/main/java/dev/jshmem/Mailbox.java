package dev.jshmem;

/**
 * Carries single words between the members of a team, in packets. It suits programs whose updates are too small and too
 * scattered to send one by one. {@link ValueMailbox} carries values of any size.
 *
 * {@snippet :
 * try (Mailbox mailbox = team.createMailbox((bin, sender) -> counts[(int) bin]++)) {
 *     for (long key : keys) {
 *         mailbox.send(key / team.nPes(), (int) (key % team.nPes()));
 *     }
 *     mailbox.finish();
 * }
 * }
 *
 * <p>Handlers run inside {@link #send}, {@link #poll} and {@link #finish}, one at a time on each PE. A sender waits while
 * its receiver is in none of them, so between its first send and its finish a member must not wait for another in any other
 * way, such as a barrier. To wait for a reply, poll in a loop.
 *
 * <p>Each of the three runs the handlers of all the PE's mailboxes, of either kind, with one exception. While a thread is
 * alive and alone uses the mailboxes that it created, their handlers run on that thread only.
 *
 * <p>A message stays in its packet until that is full, or until a thread that may run this mailbox's handler polls, or
 * waits in a send or a finish, on any mailbox.
 *
 * <p>The messages of one thread to one member arrive in order. What the sender had completed before {@code send} comes
 * before that message's handler: its loads and stores, its blocking gets and fetching atomics, and whatever a quiet has
 * completed. A send completes no put, but {@code finish} does. Any thread may send, and the one that created the mailbox
 * does so fastest.
 */
public interface Mailbox extends AutoCloseable {
    /** What a member does with each message. */
    @FunctionalInterface
    interface Handler {
        /**
         * Takes one message. It may send, to any mailbox, but must not wait for another PE to handle a message or to
         * enter a collective. An exception comes out of the {@code send}, {@code poll} or {@code finish} that ran it, and the other
         * messages stay.
         *
         * @param sender its number in the team
         */
        void receive(long value, int sender);
    }

    /**
     * Sends a word to member {@code pe}, who may be the caller. It is handled before the next {@link #finish} returns.
     *
     * <p>A handler's send never waits. What cannot leave is kept, and while a member keeps much, the sends from outside
     * handlers wait on all members. Past an eighth of {@code mailbox_backlog_limit}, a handler that adds to what is kept
     * gets no further message until that has shrunk, unless its receivers wait for it in turn.
     *
     * @throws IllegalArgumentException if there is no such member
     * @throws IllegalStateException if the mailbox is closed, or handlers multiply messages until they pass the
     *     parameter {@code mailbox_backlog_limit}
     * @throws PeFailedException if a member has failed, or has left while it is needed
     */
    void send(long value, int pe);

    /**
     * Sends what is packed and runs the handlers of what has come, for this mailbox and every other that the calling thread
     * created or that several threads use. It is not collective, and waits for no member: what a receiver has no room for
     * leaves in a later call. A loop of polls serves the transports, and lets other PEs run when they outnumber the cores.
     *
     * {@snippet :
     * requests.send(key, owner);
     * while (answers.isEmpty()) { // the handler of another mailbox adds to it
     *     requests.poll();
     * }
     * }
     *
     * <p>A mailbox that has been sent to still needs a {@link #finish} before it is closed.
     *
     * @return whether a handler ran
     * @throws IllegalStateException if the mailbox is closed, or a handler calls it
     * @throws PeFailedException if a member has failed, or has left a mailbox that it or this one must still finish. Also
     *     if the only thread that uses this mailbox goes on polling, for over 3 seconds and 1,000 calls, after all other
     *     members have left all of this PE's mailboxes
     */
    boolean poll();

    /**
     * Collective. Returns when every message has been handled, those that handlers sent included, and then acts as
     * {@link Team#barrier()}. This PE's other threads must have ended their sends. The mailbox can be used again.
     *
     * <p>What another mailbox's handler sends to this one meanwhile may be left for the next finish, so finish that
     * mailbox first.
     *
     * @throws IllegalStateException if the mailbox is closed, a handler or the function of a collective on values calls
     *     it, another thread is in it, or as {@link Context#quiet()} does
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void finish();

    /**
     * Closes the mailbox. It waits for nobody: the memory returns once every member has closed. Closing again does
     * nothing.
     *
     * @throws IllegalStateException if this member has sent what no finish has covered, another thread is in one, or a
     *     handler calls it
     * @throws PeFailedException if the job has failed
     */
    @Override
    void close();
}
