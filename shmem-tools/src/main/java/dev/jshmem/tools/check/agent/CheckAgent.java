package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.watch.ThreadRegistry;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import org.jspecify.annotations.Nullable;

/** The agent of the Maven artifact's jar, and of {@code shmem-tools.jar}, which {@code oshjava} adds to a checked job. */
public final class CheckAgent {
    private static boolean started;

    private CheckAgent() {}

    /** The JVM calls it before {@code main}. A second time it does nothing. */
    public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
        if (arguments != null && !arguments.isEmpty()) {
            System.err.println(
                    "JShmem: the checker's agent takes no arguments, but has '" + arguments + "'. Remove them.");
            System.exit(2);
        }
        if (started) {
            return;
        }
        started = true;
        ThreadRegistry.agentStarted();
        try {
            JdkTransformer.install(instrumentation);
        } catch (ReflectiveOperationException | UnmodifiableClassException | RuntimeException | LinkageError e) {
            ThreadRegistry.loseOrder("the checker's agent could not change this JDK's threads (" + e + ")");
        }
        instrumentation.addTransformer(new ProgramTransformer(instrumentation));
    }
}
