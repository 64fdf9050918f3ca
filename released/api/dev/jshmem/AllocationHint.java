package dev.jshmem;

public enum AllocationHint {
    ATOMICS_REMOTE,
    SIGNAL_REMOTE;
}
