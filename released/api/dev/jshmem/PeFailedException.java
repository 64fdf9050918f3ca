package dev.jshmem;

public final class PeFailedException extends ShmemException {
    public PeFailedException(int pe, String message) {
        super((String) null);
    }

    public int pe() {
        throw null;
    }
}
