package dev.jshmem;

public class ShmemException extends RuntimeException {
    public ShmemException(String message) {
        super((String) null);
    }

    public ShmemException(String message, Throwable cause) {
        super((String) null);
    }
}
