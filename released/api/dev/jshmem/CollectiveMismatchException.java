package dev.jshmem;

public final class CollectiveMismatchException extends ShmemException {
    public CollectiveMismatchException(String message) {
        super((String) null);
    }
}
