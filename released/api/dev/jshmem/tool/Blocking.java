package dev.jshmem.tool;

public sealed interface Blocking {
    String operation();

    enum Order {
        NONE,
        ALL,
        ROOT,
        PREFIX;
    }

    record Collective(
            String operation,
            long team,
            long sequence,
            int[] worldPes,
            int member,
            Order order,
            int root,
            long[] arguments)
            implements Blocking {}

    record Wait(String operation, Span elements, boolean timed) implements Blocking {}

    record Mailbox(String operation, long mailbox, int[] worldPes) implements Blocking {}

    record Lock(String operation, Block lock) implements Blocking {}

    record Quiet(String operation) implements Blocking {}
}
