package dev.jshmem.linux;

/** A system call failed. Callers add the PE and the way out before a user sees it. */
public final class ErrnoException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int errno;

    public ErrnoException(String call, int errno) {
        this(call, errno, Errno.describe(errno));
    }

    /** For a library that has error numbers of its own. */
    public ErrnoException(String call, int errno, String description) {
        super(call + ": " + description);
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
