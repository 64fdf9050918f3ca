package dev.jshmem.bootstrap;

import org.jspecify.annotations.Nullable;

/** Joins this process to the job that it was started in. */
public final class Bootstraps {
    private static @Nullable ProcessBootstrap connection;

    private Bootstraps() {}

    /**
     * Whether a launcher started this process.
     *
     * @throws dev.jshmem.ShmemException if one did, but offers no protocol that JShmem speaks
     */
    public static boolean hasLauncher() {
        return LauncherProtocol.of(System.getenv()) != LauncherProtocol.NONE;
    }

    /** Completes the words "this process was started". */
    public static String describeLauncher() {
        return switch (LauncherProtocol.of(System.getenv())) {
            case OSHRUN -> "by oshrun itself";
            case PMIX -> "through PMIx";
            case PMI_FD -> "through PMI-1 on a descriptor";
            case PMI_PORT -> "through PMI-1 on a port";
            case NONE -> "with no launcher";
        };
    }

    /** Joins the job that a launcher started, or makes a job of one PE if there is no launcher. */
    public static synchronized Bootstrap join() {
        if (connection == null) {
            connection = LauncherProtocol.connect(System.getenv());
        }
        if (connection == null) {
            return new SingletonBootstrap();
        }
        connection.join();
        return connection;
    }
}
