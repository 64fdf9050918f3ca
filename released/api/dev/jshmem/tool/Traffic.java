package dev.jshmem.tool;

public enum Traffic {
    PUT,
    GET,
    ATOMIC,
    COLLECTIVE;
}
