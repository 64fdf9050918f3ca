package dev.jshmem.runtime.observe;

import dev.jshmem.btl.Buffers;
import dev.jshmem.runtime.collective.NonblockingCall;
import dev.jshmem.runtime.collective.NonblockingCall.ArrayArgument;
import dev.jshmem.runtime.collective.NonblockingCall.SymmetricArguments;
import dev.jshmem.runtime.collective.PendingObserver;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Nonblocking;
import dev.jshmem.tool.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Describes one nonblocking collective to the listener. */
final class PendingProbe implements PendingObserver {
    private final Listener listener;
    private final Nonblocking collective;
    private final @Nullable WatchedArray watched;

    private PendingProbe(Listener listener, Nonblocking collective, @Nullable WatchedArray watched) {
        this.listener = listener;
        this.collective = collective;
        this.watched = watched;
    }

    /** {@code detailed} says whether the listener needs every access. */
    static PendingObserver start(
            Listener listener, Blocking.Collective described, NonblockingCall call, boolean detailed) {
        Span read = null;
        Span written = null;
        MemorySegment buffer = null;
        boolean writesBuffer = false;
        WatchedArray watched = null;
        if (call.arguments() instanceof SymmetricArguments arrays) {
            written = arrays.destination().span(0, arrays.written());
            read = arrays.source().span(0, arrays.read());
            read = read.equals(written) ? null : read;
        } else if (call.arguments() instanceof ArrayArgument argument) {
            buffer = Buffers.asSegment(argument.array());
            writesBuffer = argument.written();
            watched = detailed ? new WatchedArray(argument.array()) : null;
        }
        var collective = new Nonblocking(described, call.call().impliesQuiet(), read, written, buffer, writesBuffer);
        listener.collectiveStarting(collective);
        return new PendingProbe(listener, collective, watched);
    }

    @Override
    public @Nullable Object standIn() {
        return watched == null ? null : watched.standIn;
    }

    @Override
    public void ran() {
        if (watched != null && collective.writesBuffer()) {
            watched.deliver();
        }
    }

    @Override
    public void awaiting() {
        listener.awaiting(collective);
    }

    @Override
    public void awaited(boolean normally) {
        listener.awaited(collective, normally);
    }

    @Override
    public void completed() {
        listener.collectiveCompleted(collective, watched != null && watched.wasChanged());
    }
}
