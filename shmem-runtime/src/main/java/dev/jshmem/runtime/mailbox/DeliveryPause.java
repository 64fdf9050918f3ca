package dev.jshmem.runtime.mailbox;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Stops a mailbox's handler between two messages while a backlog that it has sent to is high. Without that, the requests
 * that have arrived already could each add a long reply, until the backlog meets its limit. One thread at a time.
 *
 * <p>A pause ends when the backlog's receivers take packets. They may have paused too, even for this PE. So each paused
 * mailbox publishes its <i>chain</i>: one more than the longest chain among the receivers that it waits for, where a
 * receiver that has not paused has 0. Along a line of pauses that number settles, and round a cycle it keeps growing.
 * Past {@link #LONGEST_CHAIN}, the pause is given up and the backlog may grow to its limit.
 */
final class DeliveryPause {
    static final long LONGEST_CHAIN = 8;
    /** The chain of a mailbox that may never take its packets, so that nobody should pause for it. */
    static final long ENDLESS = LONGEST_CHAIN + 1;
    /** How long a backlog must stand still before the receivers' chains are read, and read again. */
    static final long LOOK_NANOS = 5_000_000;

    private final LongConsumer publishChain;
    private @Nullable Backlog cause;
    private long chain;
    private long lastLookNanos;
    private long shippedAtLastLook;

    DeliveryPause(LongConsumer publishChain) {
        this.publishChain = publishChain;
    }

    boolean isPaused() {
        return cause != null;
    }

    /** Pauses until {@code high} has shrunk. The handler that is running goes on to its end. */
    void begin(Backlog high, long nowNanos) {
        if (cause == null) {
            cause = high;
            lastLookNanos = nowNanos;
            shippedAtLastLook = high.shipped();
        }
    }

    /** Ends the pause if its backlog has shrunk, or if waiting for that may never end. */
    void review(long nowNanos) {
        Backlog high = cause;
        if (high == null) {
            return;
        }
        if (high.allowsResuming()) {
            end();
        } else if (nowNanos - lastLookNanos >= LOOK_NANOS) {
            chain = 1 + (high.shipped() == shippedAtLastLook ? high.longestPauseChain() : 0);
            lastLookNanos = nowNanos;
            shippedAtLastLook = high.shipped();
            if (chain > LONGEST_CHAIN) {
                high.giveUpPausing();
                end();
            } else {
                publish();
            }
        }
    }

    void publish() {
        publishChain.accept(chain);
    }

    private void end() {
        cause = null;
        chain = 0;
        publish();
    }
}
