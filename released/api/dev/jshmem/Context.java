package dev.jshmem;

public interface Context extends AutoCloseable {
    enum Option {
        SERIALIZED,
        PRIVATE,
        NOSTORE;
    }

    enum SessionOption {
        BATCH;
    }

    void fence();

    void quiet();

    void quiet(int... pes);

    Team team();

    void startSession(SessionOption... options);

    void startSession(long totalOperations, SessionOption... options);

    void stopSession();

    void close();
}
