package dev.jshmem.spi;

import dev.jshmem.Program;
import dev.jshmem.Shmem;
import java.util.Map;

public interface ShmemProvider {
    Shmem init();

    boolean isInitialized();

    void run(Program program);

    void runEmbedded(int pes, Map<String, String> parameters, Program program);
}
