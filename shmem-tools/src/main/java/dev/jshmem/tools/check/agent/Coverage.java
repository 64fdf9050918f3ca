package dev.jshmem.tools.check.agent;

/** How much of a class gets hooks. */
enum Coverage {
    ALL,

    /** As {@link #ALL}, but a long method gets none for its loads and stores, since a method's size is limited. */
    SHORT_METHODS,

    SYNCHRONIZATION
}
