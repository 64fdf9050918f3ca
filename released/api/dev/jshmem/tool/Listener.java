package dev.jshmem.tool;

import java.util.function.LongConsumer;

public interface Listener {
    int EVERY_PE = -1;
    String DIRECT = "direct";

    default boolean needsEveryAccess() {
        throw null;
    }

    default void count(Traffic kind, int pe, long bytes, String protocol) {
        throw null;
    }

    default void allocated(Block block) {
        throw null;
    }

    default void freed(Block block) {
        throw null;
    }

    default LongConsumer watchElements(Block block, int width, boolean write) {
        throw null;
    }

    default void local(String operation, Span span, boolean write, boolean byCollective) {
        throw null;
    }

    default void starting(Transfer transfer) {
        throw null;
    }

    default void started(Transfer transfer) {
        throw null;
    }

    default void observed(Span element, int pe, long bits, boolean modified) {
        throw null;
    }

    default void fence(int context, boolean coversStores) {
        throw null;
    }

    default void quiet(int context, int pe, boolean coversStores) {
        throw null;
    }

    default void blocking(Blocking call) {
        throw null;
    }

    default void unblocked(Blocking call, boolean normally) {
        throw null;
    }

    default void locked(Block lock) {
        throw null;
    }

    default void unlocking(Block lock) {
        throw null;
    }

    default void pcontrol(int level) {
        throw null;
    }

    default int exiting(int status) {
        throw null;
    }

    default void finish() {
        throw null;
    }

    default void detach() {
        throw null;
    }
}
