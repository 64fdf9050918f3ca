package dev.jshmem.knem;

import dev.jshmem.linux.Errno;

/** A copy mechanism does not work on this host. The message gives the cause, and then the remedy. */
public final class CopyUnavailableException extends Exception {
    private static final long serialVersionUID = 1;

    public CopyUnavailableException(String cause, String remedy) {
        super(cause + ". " + remedy, null, false, false);
    }

    public CopyUnavailableException(String step, int errno, String remedy) {
        this(step + " gave " + Errno.describe(errno), remedy);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
