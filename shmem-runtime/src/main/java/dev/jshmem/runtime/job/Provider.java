package dev.jshmem.runtime.job;

import dev.jshmem.Codec;
import dev.jshmem.Program;
import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.Bootstraps;
import dev.jshmem.linux.Platform;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.spi.ShmemProvider;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The runtime's entry point, which the API finds by {@code ServiceLoader}. */
public final class Provider implements ShmemProvider {
    private static final Lifecycle PROCESS = new Lifecycle(null, Map.of());

    /** With no launcher: whether an outermost {@link #run} has the process's PE. */
    private static volatile boolean processIsTaken;

    @Override
    public Shmem init() {
        checkPlatform();
        return lifecycle().init();
    }

    @Override
    public boolean isInitialized() {
        return lifecycle().isInitialized();
    }

    @Override
    public void run(Program program) {
        Objects.requireNonNull(program, "program");
        checkPlatform();
        if (Membership.ofThisThread().isPresent() || Bootstraps.hasLauncher()) {
            lifecycle().run(program);
        } else {
            runWithoutLauncher(program);
        }
    }

    @Override
    public void runEmbedded(int pes, Map<String, String> parameters, Program program) {
        checkPlatform();
        new EmbeddedJob(pes, parameters, Objects.requireNonNull(program, "program")).run();
    }

    @Override
    public <V> Codec<V> codec(Class<V> type) {
        return RuntimeCodec.of(type);
    }

    @Override
    public <V> Codec<V> codec(Function<V, byte[]> encode, Function<byte[], V> decode) {
        return RuntimeCodec.of(encode, decode);
    }

    private static void checkPlatform() {
        String refusal = Platform.refusal();
        if (refusal != null) {
            throw new ShmemException("init: " + refusal);
        }
    }

    /** Calls that overlap, as those of parallel tests do, are separate jobs. Calls inside an open init nest in it. */
    private static void runWithoutLauncher(Program program) {
        Lifecycle chosen = choose();
        if (chosen == null) {
            PROCESS.run(program);
            return;
        }
        Membership membership = new Membership(chosen);
        membership.addThisThread();
        try {
            chosen.run(program);
        } finally {
            membership.end();
            if (chosen.equals(PROCESS)) {
                processIsTaken = false;
            }
        }
    }

    /** Returns the PE for an outermost run, or null if the run nests. */
    private static synchronized @Nullable Lifecycle choose() {
        if (processIsTaken) {
            return new Lifecycle(null, Map.of());
        } else if (PROCESS.isInitialized()) {
            return null;
        }
        processIsTaken = true;
        return PROCESS;
    }

    private static Lifecycle lifecycle() {
        return Membership.ofThisThread().orElse(PROCESS);
    }
}
