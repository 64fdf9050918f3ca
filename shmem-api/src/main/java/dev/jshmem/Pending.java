package dev.jshmem;

/** A nonblocking collective. */
public interface Pending {
    /** {@return whether it is complete} */
    boolean test();

    /** Waits. */
    void await();
}
