package dev.jshmem;

public final class ProtectionException extends ShmemException {
    public ProtectionException(String message) {
        super((String) null);
    }
}
