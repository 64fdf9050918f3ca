package dev.jshmem;

public enum SignalOp {
    SET,
    ADD;
}
