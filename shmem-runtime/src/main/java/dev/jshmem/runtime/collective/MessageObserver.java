package dev.jshmem.runtime.collective;

/** Hears of each message of one mailbox, on behalf of the tools. Its caller holds the lock of the PE's mailboxes. */
public interface MessageObserver {
    /** A message has been accepted, and has not left yet. */
    void sending(int member);

    /** Before some handlers, or before a step that must follow all handlers so far. */
    void handlersStarting();

    /** Before the handler of a member's next message. */
    void handling(int sender);

    /** That handler has returned. */
    void handled();

    /** A member's next message could not be handled, unless it was its handler that threw. */
    void failed(int sender);

    void handlersEnded();
}
