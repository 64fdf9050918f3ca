package dev.jshmem;

public enum Protection {
    READ,
    WRITE,
    READ_WRITE;

    public boolean allows(Protection needed) {
        throw null;
    }
}
