package dev.jshmem.oshrun.base;

/** The job cannot start. The message is for the user, and says what to do. */
public final class LaunchException extends Exception {
    public static final int FAILURE = 1;
    public static final int USAGE = 2;
    public static final int NOT_EXECUTABLE = 126;
    public static final int NOT_FOUND = 127;

    private static final String HINT = " See oshrun --help.";
    private static final long serialVersionUID = 1;

    private final int status;

    public LaunchException(int status, String message) {
        super(message);
        this.status = status;
    }

    public static LaunchException usage(String message) {
        return new LaunchException(USAGE, message + HINT);
    }

    /** The message, for use inside another. */
    public String withoutHint() {
        return String.valueOf(getMessage()).replace(HINT, "");
    }

    public int status() {
        return status;
    }
}
