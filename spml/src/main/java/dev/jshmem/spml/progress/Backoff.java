package dev.jshmem.spml.progress;

/**
 * What a waiting thread does next, given how long it has waited. It has no state and reads no clock.
 *
 * <p>A thread spins, then yields, then naps. When PEs outnumber cores, it does not spin. While messages keep coming, it
 * serves them in place of napping, since each would otherwise wake both it and the progress thread.
 *
 * @param crowded whether this machine's PEs outnumber its cores
 */
record Backoff(boolean crowded) {
    enum Step {
        SPIN,
        YIELD,
        /** Spin and serve, with a yield now and then. */
        SERVE,
        NAP
    }

    /** From here on, a wait is checked between its naps, and appears in reports. */
    static final long LONG_WAIT_NANOS = 50_000_000;

    static final long SPIN_NANOS = 200_000;

    /** Messages with shorter pauses between them count as a flow. */
    static final long TRAFFIC_PAUSE_NANOS = 200_000;

    /** About what a nap and the waking from it cost. */
    static final long BACKGROUND_SPIN_NANOS = 10_000;

    static final int MAX_YIELDS = 2048;
    private static final int CROWDED_YIELDS = 256;
    private static final int FEW_YIELDS = 24;
    private static final int BRIEF_YIELDS = 8;
    private static final int IDLE_SPINS_PER_YIELD = 16;

    /** A direct store wakes nobody, so a thread notices it late by one nap: this fraction of its wait. */
    private static final int NAP_FRACTION = 32;

    private static final long MIN_NAP_NANOS = 50_000;
    private static final long MAX_NAP_NANOS = 3_200_000;

    /** After this, naps are long. Waking up more often would cost an idle PE a percent of a virtual machine's core. */
    private static final long IDLE_AFTER_NANOS = 1_500_000_000;

    private static final long IDLE_NAP_NANOS = 50_000_000;

    // A sleeper on a futex is woken, so these only bound how late it hears of a failure.
    private static final long FUTEX_NAP_NANOS = 20_000_000;
    private static final long IDLE_FUTEX_NAP_NANOS = 150_000_000;

    /**
     * @param yields how often the thread has yielded in this wait
     * @param virtual whether the thread is virtual. Its yield does not give up the core, and it must not keep a carrier
     * @param canBeWoken whether the condition has a word to sleep on
     */
    Step next(long waitedNanos, long sinceTrafficNanos, int yields, boolean virtual, boolean canBeWoken) {
        if (!crowded && waitedNanos < SPIN_NANOS) {
            return Step.SPIN;
        }
        int yieldLimit = virtual || (crowded && canBeWoken) ? FEW_YIELDS : crowded ? CROWDED_YIELDS : MAX_YIELDS;
        if (yields < yieldLimit && waitedNanos < LONG_WAIT_NANOS) {
            return Step.YIELD;
        }
        return !crowded && !virtual && sinceTrafficNanos < TRAFFIC_PAUSE_NANOS ? Step.SERVE : Step.NAP;
    }

    /** The same for a {@link BackgroundThread}. It never yields, which would give the program a whole time slice. */
    Step nextInBackground(long waitedNanos) {
        return !crowded && waitedNanos < BACKGROUND_SPIN_NANOS ? Step.SPIN : Step.NAP;
    }

    /** Whether a brief wait comes before the first step. On a crowded host, most waits for a store need no more. */
    boolean triesBriefWait(boolean expectsMessages) {
        return crowded && !expectsMessages;
    }

    static int briefYields(boolean thenSleeps) {
        return thenSleeps ? FEW_YIELDS : BRIEF_YIELDS;
    }

    /**
     * Whether to yield after a {@link Step#SPIN} or {@link Step#SERVE} in which nothing arrived. A spinning thread may have
     * taken the core from a progress thread that holds the transport. Its steps are then very short, so a count ends that
     * sooner than a time would.
     *
     * @param idleSteps how many such steps this wait has had
     * @param polling whether the thread drives the transports
     */
    static boolean yieldsAfterIdleSpin(Step step, int idleSteps, boolean polling, boolean virtual) {
        return step == Step.SERVE || (polling && !virtual && idleSteps % IDLE_SPINS_PER_YIELD == 0);
    }

    static long napNanos(long waitedNanos) {
        return waitedNanos >= IDLE_AFTER_NANOS
                ? IDLE_NAP_NANOS
                : Math.clamp(waitedNanos / NAP_FRACTION, MIN_NAP_NANOS, MAX_NAP_NANOS);
    }

    static long futexNapNanos(long waitedNanos) {
        return waitedNanos >= IDLE_AFTER_NANOS ? IDLE_FUTEX_NAP_NANOS : FUTEX_NAP_NANOS;
    }
}
