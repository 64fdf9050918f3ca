package dev.jshmem.runtime.mailbox;

/** How far one turn of a mailbox goes with the packets that have arrived. */
enum Look {
    /** It handles those of a bounded number of senders, as a send does for each packet that it fills. */
    SOME_SENDERS,
    ALL_SENDERS,

    /** It only counts them as work. A waiting thread must leave its wait before it runs a handler. */
    NO_HANDLER
}
