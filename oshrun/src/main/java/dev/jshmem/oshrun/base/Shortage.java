package dev.jshmem.oshrun.base;

import dev.jshmem.linux.Machine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A resource that a ulimit bounds, and that a job has run out of. The JDK, its compiler and the shell tell of that
 * only in words, in exceptions of any class, so it is recognized by those words.
 */
public enum Shortage {
    /** If the JDK cannot open the library through which it finds the C library, it only says that a symbol is missing. */
    FILES("open files", "-n", "Max open files", "Too many open files", "Symbol not found: syscall"),
    THREADS(
            "threads and processes",
            "-u",
            "Max processes",
            "unable to create native thread",
            "pthread_create failed (EAGAIN)",
            "posix_spawn failed, error: 11 ",
            "Cannot fork",
            "fork: Resource temporarily unavailable");

    /** Read ahead, since there may be no descriptor left when it is needed. */
    private static final String LIMITS = Machine.read("/proc/self/limits");

    private final String resource;
    private final String flag;
    private final String limitName;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> signs;

    Shortage(String resource, String flag, String limitName, String... signs) {
        this.resource = resource;
        this.flag = flag;
        this.limitName = limitName;
        this.signs = List.of(signs);
    }

    /** Loads this class while files can still be opened. */
    public static void prepare() {}

    /** The shortage that a message or a program's output tells of. */
    public static @Nullable Shortage in(String text) {
        for (Shortage shortage : values()) {
            for (String sign : shortage.signs) {
                if (text.contains(sign)) {
                    return shortage;
                }
            }
        }
        return null;
    }

    /** The shortage that an exception or one of its causes tells of. */
    public static @Nullable Shortage in(Throwable failure) {
        Shortage shortage = in(String.valueOf(failure.getMessage()));
        return shortage != null || failure.getCause() == null ? shortage : in(failure.getCause());
    }

    /** The cause and the remedy, to follow "oshrun: ". */
    public String explain() {
        return explain(LIMITS);
    }

    /** Takes the text of {@code /proc/self/limits}. */
    String explain(String limits) {
        int row = limits.indexOf(limitName);
        String limit = row < 0
                ? "unknown"
                : limits.substring(row + limitName.length()).strip().split(" ", 2)[0];
        return "the job ran out of " + resource + ". Raise ulimit " + flag + ", which is " + limit + ", or lower -np."
                + (this == THREADS
                        ? " That limit counts all of this user's threads, and a cgroup's pids.max may be lower."
                        : "");
    }
}
