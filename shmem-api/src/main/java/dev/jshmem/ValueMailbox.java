package dev.jshmem;

/** Carries values between the members of a team. */
public interface ValueMailbox<V> extends AutoCloseable {
    /** What a member does with each message. */
    @FunctionalInterface
    interface Handler<V> {
        /** Takes one message. */
        void receive(V value, int sender);
    }

    @Override
    void close();
}
