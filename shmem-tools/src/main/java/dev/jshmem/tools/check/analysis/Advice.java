package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Traits;

/** The kinds of remedy for a race. In a text, %1$s is the first access's PE, %2$s the second's, and %3$s a quiet. */
public enum Advice {
    SAME_TYPE("atomics exclude each other only if they have one type. Use the same type for both."),
    AWAIT("call await() on the first one's Pending between them."),
    AWAIT_AND_SYNCHRONIZE("%1$s must call await() on the first one's Pending, and then synchronize with %2$s."),
    AWAIT_BARRIER("%1$s started a barrierNb() after the first. %2$s must await() that barrier before the second."),
    FENCE_OR_QUIET("call fence() or %3$s between them."),
    QUIET("call %3$s between them."),
    ORDER_THREADS("nothing orders these two threads. Order them by Java's rules, as with join(), a latch or a lock."),
    QUIET_AND_ORDER_THREADS("nothing orders these two threads. Follow the one that is to come first with %3$s,"
            + " and then order them by Java's rules, as with join(), a latch or a lock."),
    ORDER_WITH_THREADS(
            "nothing orders them. Put a barrierAll() between them. That orders only the threads that call it,"
                    + " so order any other thread with those, as with start(), join() or a latch."),
    FENCE_STORE(
            "%1$s must call fence() between its store and the flag that announces it, on a context without NOSTORE."),
    FENCE_OR_QUIET_FIRST("%1$s synchronized while the first was not complete. It must call %3$s before it"
            + " synchronizes, or fence() if it does so by a flag to the same PE on the same context."),
    QUIET_FIRST("%1$s synchronized while the first was not complete. It must call %3$s before it synchronizes."),
    QUIET_ON_ITS_THREAD(
            "%1$s synchronized while the first was not complete. It must call %3$s before that, on the first"
                    + " one's thread or on one that has waited for it."),
    ORDER_BY_MESSAGE(
            "nothing orders them. Put the mailbox's finish() between them. Or complete the one that is outside the"
                    + " handler with quiet(), and send the handler's message after that."),
    ORDER("nothing orders them. Put a barrierAll() between them, or take a lock around each."),
    ORDER_OR_ATOMICS("nothing orders them. Put a barrierAll() between them, take a lock around each, or use atomics"
            + " for both."),
    QUIET_AND_ORDER("nothing orders them. Follow each with quiet() on its context, which a barrier or an unlock does"
            + " not do. Then put a barrierAll() between them, or take a lock around each.");

    private final String text;

    Advice(String text) {
        this.text = text;
    }

    /** Its text, with the places for the two PEs and the quiet. */
    public String text() {
        return text;
    }

    static String of(RecordedAccess earlier, RecordedAccess later) {
        String quiet = earlier.context() == 0 ? "quiet()" : "quiet() on the first one's context";
        return choose(earlier, later).text.formatted("PE " + earlier.origin.pe, "PE " + later.origin.pe, quiet);
    }

    private static Advice choose(RecordedAccess earlier, RecordedAccess later) {
        Origin first = earlier.origin;
        Clock clock = later.origin.clock();
        boolean onePe = first.pe == later.origin.pe;
        boolean followsCall = first.done.in(clock) >= earlier.tick;
        if (earlier.is(Traits.ATOMIC) && later.is(Traits.ATOMIC)) {
            return SAME_TYPE;
        } else if (earlier.isOfPendingCollective()) {
            return onePe ? AWAIT : AWAIT_AND_SYNCHRONIZE;
        } else if (earlier.is(Traits.PENDING) && earlier.isKnownTo(first.atLatestBarrierStart)) {
            return AWAIT_BARRIER;
        } else if (followsCall && first.equals(later.origin)) {
            return earlier.sharesTargetWith(later) ? FENCE_OR_QUIET : QUIET;
        } else if (followsCall && earlier.is(Traits.STORE)) {
            return FENCE_STORE;
        } else if (followsCall && first.hasSiblings()) {
            return QUIET_ON_ITS_THREAD;
        } else if (followsCall) {
            return earlier.is(Traits.FENCED) ? FENCE_OR_QUIET_FIRST : QUIET_FIRST;
        } else if (onePe) {
            return earlier.is(Traits.PENDING) || later.is(Traits.PENDING) ? QUIET_AND_ORDER_THREADS : ORDER_THREADS;
        } else if (earlier.afterMessage || later.afterMessage) {
            return ORDER_BY_MESSAGE;
        } else if (earlier.context() > 0 || later.context() > 0) {
            return QUIET_AND_ORDER;
        } else if (first.hasSiblings() || later.origin.hasSiblings()) {
            return ORDER_WITH_THREADS;
        }
        return earlier.width == later.width && earlier.isOnOneElement() && later.isOnOneElement()
                ? ORDER_OR_ATOMICS
                : ORDER;
    }
}
