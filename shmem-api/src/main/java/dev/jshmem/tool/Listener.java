package dev.jshmem.tool;

import dev.jshmem.Phase;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Hears of one PE's calls, on the threads that make them, and so from several at once. It hears only of calls whose
 * arguments are good, and never of the library's own traffic. PE numbers are the world's.
 *
 * <p>A context is known by a small number, which a new context may take over once the old one is closed. The default
 * context is 0. The quiets that barriers, allocations, unlocks and closes imply are reported like any other.
 */
public interface Listener {
    /** As the target of a quiet: all of them. */
    int EVERY_PE = -1;

    /** The protocol of an operation that is done by loads and stores. */
    String DIRECT = "direct";

    /**
     * Says whether this listener must hear of every access; it is asked once. If no listener does, single elements keep
     * their direct path, {@link #local} and {@link #observed} are not called, and {@link #starting} and {@link #started}
     * only for a transfer that {@linkplain Transfer#waits waits}.
     */
    default boolean needsEveryAccess() {
        return true;
    }

    /**
     * Once for each operation that moves data. It is on the direct path, so it should inline and allocate nothing.
     *
     * @param protocol {@link #DIRECT}; "send" for messages; a one-sided copy such as "cma" or "tcp"; or "collective"
     */
    default void count(Traffic kind, int pe, long bytes, String protocol) {}

    /**
     * Returns what is told of the traffic of one block, in place of {@link #count}: of the one-sided operations on it, and
     * of the collectives whose source it is. It is asked once, before {@link #allocated}.
     */
    default TrafficCounter counter(Block block) {
        return this::count;
    }

    /**
     * Once for each reduction or scan of numbers, blocking or not, with the bytes that this PE contributes. They go to no
     * one member, so {@link #count} does not hear of them.
     *
     * @param source null if that is a Java array or a single number
     */
    default void reduced(@Nullable Block source, long bytes) {}

    /** Just before a blocking collective on symmetric arrays ends: for its source, and then for its destination. */
    default void operand(Block block) {}

    /** After a collective has made a block. */
    default void allocated(Block block) {}

    /** For {@link dev.jshmem.SymmetricArray#named}. A later name replaces an earlier one. */
    default void named(Block block, String name) {}

    /** Inside the collective that frees a block, once every PE has entered it. */
    default void freed(Block block) {}

    /**
     * Returns what is told of each {@code getLocal}, or with {@code write} of each {@code setLocal}, on elements of this
     * width. It is passed the offset in the block, in bytes. With null, those calls run at full speed.
     */
    default @Nullable LongConsumer watchElements(Block block, int width, boolean write) {
        return null;
    }

    /**
     * When the program gets a way to load and store the copy of a block on {@code pe}: when it asks for a segment, and when
     * it exposes one. That segment has the scope of {@code whole}, and its array has elements of this width.
     * Only if a listener {@linkplain #needsEveryAccess needs
     * every access}.
     */
    default void segment(Block block, int pe, MemorySegment whole, int width) {}

    /** Before a bulk access to this PE's own copy, or after a collective's access to an argument. */
    default void local(String operation, Span span, boolean write, boolean byCollective) {}

    /** Before a one-sided operation starts. */
    default void starting(Transfer transfer) {}

    /** The same, with whether its elements are floats or doubles. The library calls this form. */
    default void starting(Transfer transfer, boolean floating) {
        starting(transfer);
    }

    /** When the call that {@link #starting} announced returns. */
    default void started(Transfer transfer) {}

    /** The same, with whether a nonblocking one is known to be complete already. The library calls this form. */
    default void started(Transfer transfer, boolean complete) {
        started(transfer);
    }

    /** After a wait, a test or a fetching atomic has returned {@code bits} from an element on {@code pe}. */
    default void observed(Span element, int pe, long bits, boolean modified) {}

    /** At a fence. It {@code coversStores} unless the context was made with {@code NOSTORE}. */
    default void fence(int context, boolean coversStores) {}

    /** Before a quiet of one target, or of {@link #EVERY_PE}. */
    default void quiet(int context, int pe, boolean coversStores) {}

    /** Before a call that may wait for other PEs: not a wait that is met at once, or a quiet with nothing to complete. */
    default void blocking(Blocking call) {}

    /** When that call ends: {@code normally}, or by an exception. */
    default void unblocked(Blocking call, boolean normally) {}

    /** Before a nonblocking collective starts. */
    default void collectiveStarting(Nonblocking collective) {}

    /** Before an {@code await} that has to wait. By default it is reported as a quiet, since the PE has done its part. */
    default void awaiting(Nonblocking collective) {
        blocking(new Blocking.Quiet("await"));
    }

    /** When that wait ends: {@code normally}, or by an exception. */
    default void awaited(Nonblocking collective, boolean normally) {
        unblocked(new Blocking.Quiet("await"), normally);
    }

    /**
     * Once, when {@code await} or {@code test} first tells the program that a collective has succeeded.
     *
     * @param bufferChanged whether the program has changed its Java array meanwhile; false unless a listener {@linkplain
     *     #needsEveryAccess needs every access}
     */
    default void collectiveCompleted(Nonblocking collective, boolean bufferChanged) {}

    /** When the calling thread begins a {@linkplain dev.jshmem.Shmem#phase phase}. Returns what is closed with it. */
    default Phase phase(String name) {
        return () -> {};
    }

    /** After a lock has been taken. */
    default void locked(Block lock) {}

    /** Before a lock is released. */
    default void unlocking(Block lock) {}

    /**
     * Before a mailbox's message can leave. This and the next three are called one at a time on each PE, and only if a
     * listener {@linkplain #needsEveryAccess needs every access}.
     *
     * @param mailbox as in {@link Blocking.Mailbox}
     * @param message how many this PE has sent to {@code pe} by this mailbox before
     */
    default void sending(long mailbox, int pe, long message) {}

    /** Before the calling thread runs some handlers, and before a {@code finish} relies on those that have run. */
    default void handlersStarting() {}

    /** Before the handler of the message that {@link #sending} announced with this number. */
    default void handling(long mailbox, int sender, long message) {}

    /** After the last handler that follows a {@link #handlersStarting}. */
    default void handlersEnded() {}

    /** For {@link dev.jshmem.Shmem#pcontrol}. */
    default void pcontrol(int level) {}

    /** Before {@link dev.jshmem.Shmem#globalExit}. Returns the status to exit with. */
    default int exiting(int status) {
        return status;
    }

    /** Collective, once every PE has entered its finalize. An exception comes out of the program's {@code close()}. */
    default void finish() {}

    /**
     * When this PE learns that its job ends without a finalize. It may come more than once, from any thread, and with the
     * Java heap full. It does not come if a signal or another process ends the job, which only a shutdown hook sees. In
     * an embedded job, {@code Shmem.run} returns or throws only after it has come on every PE that was attached.
     */
    default void failing(Throwable cause) {}

    /** Last of all, also when the job has failed: the tool must stop its threads and leave its arrays alone. */
    default void detach() {}
}
