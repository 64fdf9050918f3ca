package dev.jshmem;

public final class HeapExhaustedException extends ShmemException {
    public HeapExhaustedException(String message) {
        super((String) null);
    }
}
