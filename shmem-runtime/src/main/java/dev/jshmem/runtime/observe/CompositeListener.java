package dev.jshmem.runtime.observe;

import dev.jshmem.Phase;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Nonblocking;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tool.TrafficCounter;
import dev.jshmem.tool.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Several tools at once, each told in turn. */
record CompositeListener(List<Listener> all) implements Listener {
    @Override
    public boolean needsEveryAccess() {
        return all.stream().anyMatch(Listener::needsEveryAccess);
    }

    @Override
    public void count(Traffic kind, int pe, long bytes, String protocol) {
        for (Listener listener : all) {
            listener.count(kind, pe, bytes, protocol);
        }
    }

    @Override
    public TrafficCounter counter(Block block) {
        TrafficCounter[] counters =
                all.stream().map(listener -> listener.counter(block)).toArray(TrafficCounter[]::new);
        return (kind, pe, bytes, protocol) -> {
            for (TrafficCounter counter : counters) {
                counter.count(kind, pe, bytes, protocol);
            }
        };
    }

    @Override
    public void reduced(@Nullable Block source, long bytes) {
        all.forEach(listener -> listener.reduced(source, bytes));
    }

    @Override
    public void operand(Block block) {
        all.forEach(listener -> listener.operand(block));
    }

    @Override
    public void failing(Throwable cause) {
        all.forEach(listener -> listener.failing(cause));
    }

    @Override
    public @Nullable LongConsumer watchElements(Block block, int width, boolean write) {
        LongConsumer combined = null;
        for (Listener listener : all) {
            LongConsumer watch = listener.watchElements(block, width, write);
            combined = combined == null ? watch : watch == null ? combined : combined.andThen(watch);
        }
        return combined;
    }

    @Override
    public int exiting(int status) {
        int result = status;
        for (Listener listener : all) {
            result = listener.exiting(result);
        }
        return result;
    }

    /** It is collective, so each must run even if one before it has bad news. */
    @Override
    public void finish() {
        RuntimeException first = null;
        for (Listener listener : all) {
            try {
                listener.finish();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void allocated(Block block) {
        all.forEach(listener -> listener.allocated(block));
    }

    @Override
    public void freed(Block block) {
        all.forEach(listener -> listener.freed(block));
    }

    @Override
    public void local(String operation, Span span, boolean write, boolean byCollective) {
        all.forEach(listener -> listener.local(operation, span, write, byCollective));
    }

    @Override
    public void starting(Transfer transfer, boolean floating) {
        all.forEach(listener -> listener.starting(transfer, floating));
    }

    @Override
    public void started(Transfer transfer, boolean complete) {
        all.forEach(listener -> listener.started(transfer, complete));
    }

    @Override
    public void segment(Block block, int pe, MemorySegment whole, int width) {
        all.forEach(listener -> listener.segment(block, pe, whole, width));
    }

    @Override
    public void sending(long mailbox, int pe, long message) {
        all.forEach(listener -> listener.sending(mailbox, pe, message));
    }

    @Override
    public void handlersStarting() {
        all.forEach(listener -> listener.handlersStarting());
    }

    @Override
    public void handling(long mailbox, int sender, long message) {
        all.forEach(listener -> listener.handling(mailbox, sender, message));
    }

    @Override
    public void handlersEnded() {
        all.forEach(listener -> listener.handlersEnded());
    }

    @Override
    public void observed(Span element, int pe, long bits, boolean modified) {
        all.forEach(listener -> listener.observed(element, pe, bits, modified));
    }

    @Override
    public void fence(int context, boolean coversStores) {
        all.forEach(listener -> listener.fence(context, coversStores));
    }

    @Override
    public void quiet(int context, int pe, boolean coversStores) {
        all.forEach(listener -> listener.quiet(context, pe, coversStores));
    }

    @Override
    public void blocking(Blocking call) {
        all.forEach(listener -> listener.blocking(call));
    }

    @Override
    public void unblocked(Blocking call, boolean normally) {
        all.forEach(listener -> listener.unblocked(call, normally));
    }

    @Override
    public void named(Block block, String name) {
        all.forEach(listener -> listener.named(block, name));
    }

    @Override
    public void collectiveStarting(Nonblocking collective) {
        all.forEach(listener -> listener.collectiveStarting(collective));
    }

    @Override
    public void awaiting(Nonblocking collective) {
        all.forEach(listener -> listener.awaiting(collective));
    }

    @Override
    public void awaited(Nonblocking collective, boolean normally) {
        all.forEach(listener -> listener.awaited(collective, normally));
    }

    @Override
    public void collectiveCompleted(Nonblocking collective, boolean bufferChanged) {
        all.forEach(listener -> listener.collectiveCompleted(collective, bufferChanged));
    }

    @Override
    public Phase phase(String name) {
        List<Phase> phases = all.stream().map(listener -> listener.phase(name)).toList();
        return () -> phases.forEach(Phase::close);
    }

    @Override
    public void locked(Block lock) {
        all.forEach(listener -> listener.locked(lock));
    }

    @Override
    public void unlocking(Block lock) {
        all.forEach(listener -> listener.unlocking(lock));
    }

    @Override
    public void pcontrol(int level) {
        all.forEach(listener -> listener.pcontrol(level));
    }

    @Override
    public void detach() {
        all.forEach(listener -> listener.detach());
    }
}
