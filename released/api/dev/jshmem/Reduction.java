package dev.jshmem;

public enum Reduction {
    SUM,
    PROD,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    UNSIGNED_MIN,
    UNSIGNED_MAX,
    COMPLEX_SUM,
    COMPLEX_PROD;
}
