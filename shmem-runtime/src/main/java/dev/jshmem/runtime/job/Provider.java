package dev.jshmem.runtime.job;

import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.spi.ShmemProvider;
import java.util.Map;
import java.util.Objects;

/** The runtime's entry point, which the API finds by {@code ServiceLoader}. */
public final class Provider implements ShmemProvider {
    private static final Lifecycle PROCESS = new Lifecycle(null, Map.of());

    @Override
    public Shmem init() {
        return lifecycle().init();
    }

    @Override
    public boolean isInitialized() {
        return lifecycle().isInitialized();
    }

    @Override
    public void run(Program program) {
        lifecycle().run(Objects.requireNonNull(program, "program"));
    }

    @Override
    public void runEmbedded(int pes, Map<String, String> parameters, Program program) {
        new EmbeddedJob(pes, parameters, Objects.requireNonNull(program, "program")).run();
    }

    private static Lifecycle lifecycle() {
        return EmbeddedJob.lifecycleOfThisThread().orElse(PROCESS);
    }
}
