package dev.jshmem.bootstrap.watch;

/** What a PE is doing, for reports of who waits for what. Any thread may ask. */
public interface Activity {
    /**
     * How long the same threads have been waiting for other PEs while none of the PE's other threads was seen to work, or
     * 0. It samples those threads, so one thread should call it a few times a second.
     */
    long waitedMillis();

    /** One line for each thing, such as "waiting for a lock, at App.main(App.java:9)". It walks stacks. */
    String describe();
}
