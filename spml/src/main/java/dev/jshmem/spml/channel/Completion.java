package dev.jshmem.spml.channel;

/** When a transfer is done with its local buffer. */
public enum Completion {
    /** On return. */
    BLOCKING,

    /** At the next quiet. */
    NONBLOCKING
}
