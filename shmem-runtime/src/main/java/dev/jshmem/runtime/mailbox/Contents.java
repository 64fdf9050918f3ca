package dev.jshmem.runtime.mailbox;

/** What a mailbox's packets hold. */
enum Contents {
    WORDS,
    /** Values of one size. */
    FIXED_VALUES,
    /** Values that each follow their size. */
    SIZED_VALUES
}
