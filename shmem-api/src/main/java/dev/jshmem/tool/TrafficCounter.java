package dev.jshmem.tool;

/** Is told of the operations that move the data of one block: see {@link Listener#counter}. */
@FunctionalInterface
public interface TrafficCounter {
    /** Counts nothing. */
    TrafficCounter NONE = new TrafficCounter() {
        @Override
        public void count(Traffic kind, int pe, long bytes, String protocol) {}
    };

    /** As {@link Listener#count}. */
    void count(Traffic kind, int pe, long bytes, String protocol);
}
