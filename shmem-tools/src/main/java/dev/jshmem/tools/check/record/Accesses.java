package dev.jshmem.tools.check.record;

import static dev.jshmem.tools.check.log.Traits.ATOMIC;
import static dev.jshmem.tools.check.log.Traits.BUFFER;
import static dev.jshmem.tools.check.log.Traits.FENCED;
import static dev.jshmem.tools.check.log.Traits.FLAG;
import static dev.jshmem.tools.check.log.Traits.FLOATING;
import static dev.jshmem.tools.check.log.Traits.INFERRED;
import static dev.jshmem.tools.check.log.Traits.KNOWN_VALUE;
import static dev.jshmem.tools.check.log.Traits.OF_BURST;
import static dev.jshmem.tools.check.log.Traits.PAYLOAD;
import static dev.jshmem.tools.check.log.Traits.PENDING;
import static dev.jshmem.tools.check.log.Traits.SOURCE;
import static dev.jshmem.tools.check.log.Traits.STORE;
import static dev.jshmem.tools.check.log.Traits.UNTYPED;
import static dev.jshmem.tools.check.log.Traits.UPDATE;
import static dev.jshmem.tools.check.log.Traits.WRITE;

import dev.jshmem.tool.Span;
import dev.jshmem.tool.Transfer;
import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.watch.ProgramBuffers;
import dev.jshmem.tools.check.watch.ProgramThread;
import dev.jshmem.tools.check.watch.UpdateBurst;
import dev.jshmem.tools.check.watch.WatchedMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Logs a call as the accesses that it makes, each with the traits that the standard gives it. All but an announcement are within a step. */
final class Accesses implements UpdateBurst.Announcer {
    private final ThreadLog log;
    private final int me;
    private long bursts;

    Accesses(ThreadLog log, int me) {
        this.log = log;
        this.me = me;
    }

    /** What a collective has written is complete when it returns, unlike a plain store. */
    void local(int site, Span span, boolean write, boolean byCollective) {
        add(site, span, me, 0, me, !write ? 0 : byCollective ? WRITE : WRITE | STORE, 0);
    }

    /** A nonblocking collective's use of an argument, which lasts until its {@code context} is quieted. */
    void pending(int site, Span span, boolean write, int context) {
        add(site, span, me, context, me, write ? WRITE | PENDING : PENDING, 0);
    }

    /** The same for its Java array. */
    void pending(int site, MemorySegment buffer, ProgramBuffers.Use use, boolean write, int context) {
        past(buffer, use);
        add(site, use, buffer.byteSize(), context, me, write ? WRITE | PENDING : PENDING);
    }

    /** Something has written a pending call's buffer, or has closed it. */
    void inferred(int site, MemorySegment buffer, ProgramBuffers.Use use) {
        add(site, use, buffer.byteSize(), 0, me, WRITE | INFERRED);
    }

    /** What threads did to a buffer before it was one. */
    void past(MemorySegment buffer, ProgramBuffers.Use use) {
        if ((use.memory().traits & BUFFER) != 0) {
            ProgramBuffers.reportPast(buffer, log.employer, run -> log.addPast(run, use));
        }
    }

    /** Returns whether another PE could synchronize on it. {@code use} is what its buffer is, if that matters. */
    boolean transfer(int site, Transfer transfer, boolean floating, ProgramBuffers.@Nullable Use use) {
        Span array = transfer.localArray();
        MemorySegment buffer = transfer.localBuffer();
        if (array != null) {
            // Its target is the transfer's, since a quiet of that target completes the local side too.
            add(site, array, me, transfer.context(), transfer.pe(), localTraits(transfer, true), 0);
        } else if (buffer != null && use != null) {
            past(buffer, use);
            int traits = localTraits(transfer, (use.memory().traits & BUFFER) == 0);
            add(site, use, buffer.byteSize(), transfer.context(), transfer.pe(), traits);
        }
        int traits = remoteTraits(transfer);
        int type = floating && (traits & ATOMIC) != 0 ? FLOATING : 0;
        int known = transfer.value().isPresent() ? KNOWN_VALUE : 0;
        long value = transfer.value().orElse(0);
        add(site, transfer.remote(), transfer.pe(), transfer.context(), transfer.pe(), traits | type | known, value);
        Transfer signal = transfer.signal();
        return signal != null ? transfer(site, signal, false, null) : (traits & FLAG) != 0;
    }

    /** Their values are not logged, so a set counts as an update too. The tick stays open for as long as they last. */
    @Override
    public UpdateBurst.Announced announce(ProgramThread thread, Transfer first, boolean floating) {
        try (var _ = log.stepOf(thread)) {
            int block = first.remote().block().id();
            String operation = first.operation();
            int location = log.location(block, operation);
            int traits = ATOMIC | WRITE | PENDING | FENCED | FLAG | UPDATE | OF_BURST | (floating ? FLOATING : 0);
            int width = first.remote().width();
            long tick = log.tick();
            log.add(
                    Event.Type.BURST,
                    log.site(operation, location),
                    tick,
                    Event.pair(block, first.pe()),
                    first.remote().offset(),
                    width,
                    ++bursts,
                    Event.runsAndTarget(1, first.pe()),
                    Event.kind(first.context(), traits, width));
            log.flush();
            return new UpdateBurst.Announced(
                    location,
                    new WatchedMemory(
                            log.employer,
                            block,
                            first.pe(),
                            traits,
                            operation,
                            operation,
                            first.context(),
                            tick,
                            bursts));
        }
    }

    private static int localTraits(Transfer transfer, boolean symmetric) {
        if (transfer.kind() == Transfer.Kind.PUT) {
            return transfer.nonblocking() ? PENDING | SOURCE : 0;
        }
        return WRITE | (transfer.nonblocking() ? PENDING : symmetric ? STORE : 0);
    }

    private static int remoteTraits(Transfer transfer) {
        int pending = transfer.nonblocking() ? PENDING : 0;
        boolean single = transfer.remote().bytes() == transfer.remote().width();
        return switch (transfer.kind()) {
            case GET -> pending;
            case PUT -> WRITE | PENDING | FENCED | (transfer.signal() != null ? PAYLOAD : single ? FLAG : 0);
            case ATOMIC_READ -> ATOMIC | FENCED | pending;
            case ATOMIC_SET -> ATOMIC | WRITE | PENDING | FENCED | FLAG;
            case ATOMIC_UPDATE -> ATOMIC | WRITE | PENDING | FENCED | FLAG | UPDATE;
            case ATOMIC_FETCH_UPDATE -> ATOMIC | WRITE | FENCED | FLAG | UPDATE | pending;
        };
    }

    private void add(int site, Span span, int owner, int context, int target, int traits, long value) {
        if (span.bytes() == 0) {
            return;
        }
        log.add(
                Event.Type.ACCESS,
                site,
                log.tick(),
                Event.pair(span.block().id(), owner),
                span.offset(),
                span.runBytes(),
                span.runs() == 1 ? value : span.strideBytes(),
                Event.runsAndTarget(span.runs(), target),
                Event.kind(context, traits, span.width()));
        if ((traits & FLAG) != 0) {
            log.strand().endTick();
        }
    }

    private void add(int site, ProgramBuffers.Use use, long bytes, int context, int target, int traits) {
        if (bytes > 0) {
            log.add(
                    Event.Type.ACCESS,
                    site,
                    log.tick(),
                    Event.pair(use.memory().id, use.memory().owner),
                    use.offset(),
                    bytes,
                    0,
                    Event.runsAndTarget(1, target),
                    Event.kind(context, traits | (use.memory().traits & (BUFFER | UNTYPED)), use.width()));
        }
    }
}
