package dev.jshmem.btl;

import java.util.Map;
import java.util.Optional;

/**
 * Moves bytes between this PE and the peers that it reaches.
 *
 * <p>Any thread may call any method, several at once, except where noted. The calls on this interface never wait for a
 * peer and allocate nothing once a connection is up. A transport reports a lost peer to
 * {@link TransportContext#peerFailed}, and from then on discards what is sent to it.
 */
public interface Transport {
    /** The most that a message holds besides its payload. */
    int MAX_HEADER_BYTES = 64;

    /** Whether this transport connects this PE with {@code pe}. Both ends agree. */
    boolean reaches(int pe);

    /** The address at which {@code pe}'s symmetric memory is mapped here, or 0. */
    default long attach(int pe) {
        return 0;
    }

    /** Its way to move bulk data without messages, if it has one. Always the same. */
    default Optional<OneSided> oneSided() {
        return Optional.empty();
    }

    /** For {@code spml_verbose}: how it reaches {@code pe}, and why not in a better way. */
    String describe(int pe);

    /** Adds its own counts, such as cache hits and connections, under names that start with its own. */
    default void addCounters(Map<String, Long> counters) {}

    /** The largest payload of one message, a multiple of 64. */
    int maxPayloadBytes();

    /** The most bytes of replies that a PE may await from one peer, each counted as {@link #replyCost}. */
    int replyWindowBytes();

    /**
     * Whether all peers together must keep within that window, because their replies share a buffer. The layer above
     * then keeps a part of it from any one peer, so that a peer that is stopped blocks no other.
     */
    default boolean sharesReplyWindow() {
        return false;
    }

    /** What a reply with this payload takes of the window. It covers any transport's framing and padding. */
    static int replyCost(int payloadBytes) {
        return (payloadBytes + 2 * MAX_HEADER_BYTES - 1) & -MAX_HEADER_BYTES;
    }

    /**
     * Reserves room for one message and returns its address, aligned to 8, or 0 if there is no room now. The same thread
     * fills it and calls {@link #commit} without blocking in between.
     */
    long claim(int pe, Lane lane, int bytes);

    /** Sends the message that was claimed. It may be packed with others, but leaves within a millisecond. */
    void commit(int pe, Lane lane, long address);

    /** Whether it has {@link #tryAppend}. Always the same. */
    default boolean appends() {
        return false;
    }

    /**
     * Sends two words as the next pair of a request that holds {@code head}, a word of 0, and pairs. It lengthens the last
     * message to {@code pe} if that is such a request with this head and has not left, and else starts one. Returns false if
     * there is no room now.
     *
     * @param head not 0
     */
    default boolean tryAppend(int pe, long head, long first, long second) {
        throw new UnsupportedOperationException();
    }

    /** Starts whatever is packed on its way now. Cheap when nothing is. */
    default void push() {}

    /**
     * Delivers what has arrived to the {@link Receiver}, sends the replies, and returns the amount of work done. If
     * another thread is doing that, it returns 0 at once.
     */
    int progress();

    /** A hint for the progress thread: whether staying awake for the next request is worth the core that it takes. */
    default boolean isWorthLingering() {
        return true;
    }

    /** Says that a waiting thread will call {@link #progress()} in a loop, so the progress thread need not be woken. */
    default void beginPolling() {}

    /**
     * Ends one {@link #beginPolling()}, and leaves whatever is still unserved to the progress thread. It delivers nothing
     * itself, since the caller may hold a claim.
     */
    default void endPolling() {}

    /**
     * For the progress thread alone: sleeps until there may be work, {@link #wake()} is called or the time is up. It is
     * also the place for periodic checks on peers.
     */
    void sleep(long timeoutNanos);

    /** Ends the current or the next {@link #sleep}. */
    void wake();

    /** Says that every PE has entered its finalize, so a peer that goes away from now on has not failed. */
    void expectDepartures();

    /** Releases everything. The progress thread has ended, and no PE needs this one any more. */
    void close();
}
