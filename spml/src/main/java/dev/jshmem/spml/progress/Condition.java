package dev.jshmem.spml.progress;

/**
 * Something that a thread can wait for. The object lives long, and two numbers say what one wait wants of it, such as
 * an index and a value. So a wait allocates nothing.
 */
public interface Condition {
    /**
     * Tests the condition, and may work towards it, which may include another wait. Peers are not served meanwhile, so
     * it must not run the program's code or block in any other way.
     */
    boolean isMet(long subject, long value);

    /** Completes the sentence "PE 3 waits for ...". Another thread calls it, and only for a report. */
    String describeWait(long subject, long value);

    /** Called now and then during a long wait. Throws if the condition can never be met. */
    default void checkPossible(long subject, long value) {}

    /**
     * The address of a {@link WakeWord} that changes when the condition is met. It is 0 if there is none, and the thread
     * must look again after each nap.
     */
    default long wakeWord(long subject, long value) {
        return 0;
    }

    /** Whether {@link #isMet} only reads and never throws, so that one thread can test it for many that sleep. */
    default boolean isPassive() {
        return false;
    }
}
