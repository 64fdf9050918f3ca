package dev.jshmem.tools.check;

import static dev.jshmem.tools.check.RecordedAccess.ATOMIC;
import static dev.jshmem.tools.check.RecordedAccess.FENCED;
import static dev.jshmem.tools.check.RecordedAccess.FLAG;
import static dev.jshmem.tools.check.RecordedAccess.KNOWN_VALUE;
import static dev.jshmem.tools.check.RecordedAccess.PAYLOAD;
import static dev.jshmem.tools.check.RecordedAccess.PENDING;
import static dev.jshmem.tools.check.RecordedAccess.STORE;
import static dev.jshmem.tools.check.RecordedAccess.UPDATE;
import static dev.jshmem.tools.check.RecordedAccess.WRITE;

import dev.jshmem.tool.Block;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.Transfer;

/** Logs a call as the accesses that it makes, each with the traits that the standard gives it. */
final class Accesses {
    private final EventLog log;
    private final int me;

    Accesses(EventLog log, int me) {
        this.log = log;
        this.me = me;
    }

    void local(int site, Block block, long offset, long bytes, int width, boolean write) {
        add(site, new Span(block, offset, bytes, bytes, 1, width), me, 0, write ? WRITE | STORE : 0, 0);
    }

    /** What a collective has written is complete when it returns, unlike a plain store. */
    void local(int site, Span span, boolean write, boolean byCollective) {
        add(site, span, me, 0, !write ? 0 : byCollective ? WRITE : WRITE | STORE, 0);
    }

    /** A nonblocking collective's use of an argument, which lasts until its {@code context} is quieted. */
    void pending(int site, Span span, boolean write, int context) {
        add(site, span, me, context, write ? WRITE | PENDING : PENDING, me);
    }

    /** Returns whether another PE could synchronize on it. */
    boolean transfer(int site, Transfer transfer) {
        Span local = transfer.localArray();
        if (local != null) {
            int access = transfer.kind() == Transfer.Kind.GET ? WRITE : 0;
            // The stream is the transfer's, since a quiet of that target completes the local side too.
            int traits = transfer.nonblocking() ? access | PENDING : access == WRITE ? WRITE | STORE : 0;
            add(site, local, me, transfer.context(), traits, transfer.pe());
        }
        int pending = transfer.nonblocking() ? PENDING : 0;
        Span remote = transfer.remote();
        boolean single = remote.bytes() == remote.width();
        int traits = switch (transfer.kind()) {
            case GET -> pending;
            case PUT -> WRITE | PENDING | FENCED | (transfer.signal() != null ? PAYLOAD : single ? FLAG : 0);
            case ATOMIC_READ -> ATOMIC | FENCED | pending;
            case ATOMIC_SET -> ATOMIC | WRITE | PENDING | FENCED | FLAG;
            case ATOMIC_UPDATE -> ATOMIC | WRITE | PENDING | FENCED | FLAG | UPDATE;
            case ATOMIC_FETCH_UPDATE -> ATOMIC | WRITE | FENCED | FLAG | UPDATE | pending;
        };
        if (transfer.value().isPresent()) {
            add(
                    site,
                    remote,
                    transfer.pe(),
                    transfer.context(),
                    traits | KNOWN_VALUE,
                    transfer.value().getAsLong());
        } else {
            add(site, remote, transfer.pe(), transfer.context(), traits, transfer.pe());
        }
        Transfer signal = transfer.signal();
        return signal != null ? transfer(site, signal) : (traits & FLAG) != 0;
    }

    /** The last word is the value if that is known, and else the target of the access's stream. */
    private void add(int site, Span span, int owner, int context, int traits, long last) {
        if (span.bytes() > 0) {
            log.add(
                    Event.Type.ACCESS,
                    site,
                    Event.pair(span.block().id(), owner),
                    span.offset(),
                    span.runBytes(),
                    span.strideBytes(),
                    span.runs(),
                    Event.pair(context, traits << 8 | span.width()),
                    last);
        }
    }
}
