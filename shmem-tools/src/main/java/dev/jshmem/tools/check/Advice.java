package dev.jshmem.tools.check;

/** Names the call that would mend a race. */
final class Advice {
    private Advice() {}

    /** The clock is that of the later access's origin. */
    static String of(RecordedAccess earlier, RecordedAccess later, Clock clock) {
        String who = "PE " + earlier.origin;
        if (earlier.isOfPendingCollective()) {
            return earlier.origin == later.origin
                    ? "call await() on the first one's Pending between them."
                    : who + " must call await() on the first one's Pending, and then synchronize with PE "
                            + later.origin + ".";
        }
        if (earlier.isBeforeBarrier()) {
            return who + " started a barrierNb() after the first. PE " + later.origin
                    + " must await() that barrier before the second.";
        }
        boolean ownContext = earlier.stream != null && earlier.stream.context != 0;
        String quiet = ownContext ? "quiet() on the first one's context" : "quiet()";
        if (earlier.origin == later.origin) {
            return "call " + (earlier.sharesStreamWith(later) ? "fence() or " : "") + quiet + " between them.";
        }
        boolean synchronizedSince = clock.get(Clock.tickOf(earlier.origin)) >= earlier.tick;
        if (synchronizedSince && earlier.is(RecordedAccess.STORE)) {
            return who + " must call fence() between its store and the flag that announces it.";
        }
        if (synchronizedSince && earlier.is(RecordedAccess.PENDING)) {
            return who + " synchronized while the first was not complete. It must call "
                    + (earlier.is(RecordedAccess.FENCED)
                            ? "fence() before a flag to the same PE on the same context, or "
                            : "")
                    + quiet + " before any other synchronization."
                    + (ownContext
                            ? " A barrier or an unlock quiets the default context only."
                            : " barrierAll() includes that; syncAll() and the other collectives do not.");
        }
        return "nothing orders them. Put a barrierAll() between them, or a fence() and a flag to wait for, or take a lock"
                + (earlier.is(RecordedAccess.ATOMIC) || later.is(RecordedAccess.ATOMIC)
                        ? "; or make both atomic."
                        : ".");
    }
}
