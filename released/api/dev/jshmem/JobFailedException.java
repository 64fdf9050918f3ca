package dev.jshmem;

public final class JobFailedException extends ShmemException {
    public JobFailedException(int pe, Throwable cause) {
        super((String) null);
    }

    public int pe() {
        throw null;
    }
}
