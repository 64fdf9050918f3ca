package dev.jshmem;

public enum Cmp {
    EQ,
    NE,
    GT,
    GE,
    LT,
    LE,
    UNSIGNED_GT,
    UNSIGNED_GE,
    UNSIGNED_LT,
    UNSIGNED_LE;
}
