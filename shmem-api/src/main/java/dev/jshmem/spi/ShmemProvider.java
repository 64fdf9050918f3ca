package dev.jshmem.spi;

import dev.jshmem.Codec;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import java.util.Map;
import java.util.function.Function;

/** What the runtime supplies for the static methods of {@link Shmem} and {@link Codec}. */
public interface ShmemProvider {
    /** Implements {@link Shmem#init()}. */
    Shmem init();

    /** Implements {@link Shmem#isInitialized()}. */
    boolean isInitialized();

    /** Implements {@link Shmem#run(Program)}. */
    void run(Program program);

    /** Implements {@link Shmem#run(int, Map, Program)}. */
    void runEmbedded(int pes, Map<String, String> parameters, Program program);

    /** Implements {@link Codec#of(Class)}. */
    <V> Codec<V> codec(Class<V> type);

    /** Implements {@link Codec#of(Function, Function)}. */
    <V> Codec<V> codec(Function<V, byte[]> encode, Function<byte[], V> decode);
}
