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
