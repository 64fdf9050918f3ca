package dev.jshmem;

public interface Mailbox extends AutoCloseable {
    interface Handler {
        void receive(long value, int sender);
    }

    void send(long value, int pe);

    void finish();

    void close();
}
