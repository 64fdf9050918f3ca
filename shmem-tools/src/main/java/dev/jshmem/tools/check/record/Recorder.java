package dev.jshmem.tools.check.record;

import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Nonblocking;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tool.Transfer;
import dev.jshmem.tools.check.analysis.Analyst;
import dev.jshmem.tools.check.analysis.Deadlocks;
import dev.jshmem.tools.check.analysis.Reports;
import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.log.EventLog;
import dev.jshmem.tools.check.watch.ProgramBuffers;
import dev.jshmem.tools.check.watch.ThreadRegistry;
import dev.jshmem.tools.check.watch.UpdateBurst;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Hears of one PE's calls, and logs each as a step of its thread. */
public final class Recorder implements Listener {
    private final ThreadLog log;
    private final Accesses accesses;
    private final PendingBuffers buffers;
    private final PendingCollectives collectives = new PendingCollectives();
    private final WatchedBlocks blocks;
    private final MailboxSteps mailboxes;
    private final Watchdog watchdog;
    private final @Nullable Analyst analyst;

    /** Logged after the collective's end, since only that orders every access before them. Teams may free at once. */
    private final Map<Thread, Block> freedBlocks = new ConcurrentHashMap<>();

    /** Collective. */
    public Recorder(ToolHost host) {
        EventLog events = new EventLog(host);
        log = new ThreadLog(host, events);
        accesses = new Accesses(log, host.myPe());
        buffers = new PendingBuffers(log, accesses, host.myPe());
        blocks = new WatchedBlocks(log, host.myPe());
        mailboxes = new MailboxSteps(log);
        analyst = host.myPe() == 0 ? new Analyst(host, events) : null;
        watchdog = new Watchdog(host, this::stuck);
    }

    @Override
    public void allocated(Block block) {
        try (var _ = log.step()) {
            log.addWithText(
                    block.description(), Event.Type.ALLOCATED, log.site(block.id(), "allocated"), block.id(), 0, 0);
        }
    }

    @Override
    public void named(Block block, String name) {
        watchdog.named(block, name);
        try (var _ = log.hold()) {
            log.addWithText(name, Event.Type.NAMED, 0, block.id(), 0, 0);
        }
    }

    @Override
    public void freed(Block block) {
        watchdog.freed(block);
        freedBlocks.put(Thread.currentThread(), block);
    }

    @Override
    public LongConsumer watchElements(Block block, int width, boolean write) {
        return blocks.elements(block, width, write);
    }

    @Override
    public void segment(Block block, int pe, MemorySegment whole, int width) {
        blocks.segment(block, pe, whole, width);
    }

    @Override
    public void local(String operation, Span span, boolean write, boolean byCollective) {
        try (var _ = log.step()) {
            accesses.local(log.site(span.block().id(), operation), span, write, byCollective);
        }
    }

    @Override
    public void starting(Transfer transfer, boolean floating) {
        UpdateBurst burst = ThreadRegistry.current().burst;
        boolean isUpdate =
                transfer.kind() == Transfer.Kind.ATOMIC_UPDATE || transfer.kind() == Transfer.Kind.ATOMIC_SET;
        if (isUpdate && burst.tryAdd(accesses, transfer, floating)) {
            return;
        }
        int row = burst.length();
        try (var _ = log.step()) {
            if (isUpdate) {
                burst.extend(row);
            }
            int site = log.site(transfer.remote().block().id(), transfer.operation());
            if (accesses.transfer(site, transfer, floating, useOf(transfer, transfer.kind() != Transfer.Kind.PUT))) {
                log.flush();
            }
        }
    }

    @Override
    public void started(Transfer transfer, boolean complete) {
        MemorySegment buffer = transfer.localBuffer();
        if (buffer == null) {
            return;
        }
        try (var _ = log.step()) {
            ProgramBuffers.Use use = useOf(transfer, false);
            if (use != null) {
                accesses.past(buffer, use); // again, for a thread that was at it just when the call began
                if (transfer.nonblocking()) {
                    buffers.add(transfer, buffer, use, complete || transfer.kind() == Transfer.Kind.PUT);
                }
            }
        }
    }

    @Override
    public void observed(Span element, int pe, long bits, boolean modified) {
        try (var _ = log.step()) {
            log.add(Event.Type.OBSERVED, Event.pair(element.block().id(), pe), element.offset(), bits, 0);
            log.flush(); // the later its place, the more writes it would seem to have seen
        }
    }

    @Override
    public void fence(int context, boolean coversStores) {
        try (var _ = log.step()) {
            log.addLast(Event.Type.FENCE, context, coversStores ? 1 : 0, 0);
        }
    }

    @Override
    public void quiet(int context, int pe, boolean coversStores) {
        try (var _ = log.step()) {
            buffers.quiet(context, pe);
            log.addLast(Event.Type.QUIET, context, coversStores ? 1 : 0, pe);
        }
    }

    @Override
    public void blocking(Blocking call) {
        if (call instanceof Blocking.Collective collective) {
            try (var _ = log.step()) {
                logEntry(Event.Type.ENTERED, collective, log.site(-1, call.operation()));
            }
        }
        watchdog.enter(call);
    }

    @Override
    public void unblocked(Blocking call, boolean normally) {
        watchdog.leave();
        if (call instanceof Blocking.Collective collective && normally) {
            Block freed = freedBlocks.remove(Thread.currentThread());
            if (freed != null) {
                log.logAllAccesses(); // a thread that nobody has waited for may race with the free
            }
            try (var _ = log.step()) {
                logEnd(collective);
                if (freed != null) {
                    logFree(freed);
                }
            }
            if (freed != null) {
                blocks.end(freed.id());
            }
        }
    }

    @Override
    public void collectiveStarting(Nonblocking collective) {
        try (var _ = log.step()) {
            int site = log.site(-1, collective.call().operation());
            int context = collectives.add(collective, buffers.calls());
            if (collective.read() != null) {
                accesses.pending(site, collective.read(), false, context);
            }
            if (collective.written() != null) {
                accesses.pending(site, collective.written(), true, context);
            }
            MemorySegment buffer = collective.buffer();
            if (buffer != null) {
                accesses.pending(site, buffer, useOf(collective, buffer, context), collective.writesBuffer(), context);
            }
            logEntry(collective.quiets() ? Event.Type.BARRIER_STARTED : Event.Type.ENTERED, collective.call(), site);
        }
    }

    @Override
    public void awaiting(Nonblocking collective) {
        watchdog.enter(collective.call());
    }

    @Override
    public void awaited(Nonblocking collective, boolean normally) {
        watchdog.leave();
    }

    @Override
    public void collectiveCompleted(Nonblocking collective, boolean bufferChanged) {
        try (var _ = log.step()) {
            PendingCollectives.Entry entry = collectives.remove(collective);
            MemorySegment buffer = collective.buffer();
            if (collective.quiets()) {
                buffers.complete(0, EVERY_PE, entry.order(), "end of the barrier");
            }
            if (buffer != null && bufferChanged) {
                int site = log.site(-1, "something before the await or test");
                accesses.inferred(site, buffer, useOf(collective, buffer, entry.context()));
            }
            buffers.quiet(entry.context(), EVERY_PE);
            logEnd(collective.call());
            log.addLast(Event.Type.QUIET, entry.context(), 0, EVERY_PE);
        }
    }

    @Override
    public void locked(Block block) {
        try (var _ = log.step()) {
            log.add(Event.Type.LOCKED, block.id(), 0, 0, 0);
        }
    }

    @Override
    public void unlocking(Block block) {
        try (var _ = log.step()) {
            log.addLast(Event.Type.UNLOCKING, block.id(), 0, 0);
            log.flush();
        }
    }

    @Override
    public void sending(long mailbox, int pe, long message) {
        mailboxes.sending(mailbox, pe, message);
    }

    @Override
    public void handlersStarting() {
        mailboxes.followHandlers();
    }

    @Override
    public void handling(long mailbox, int sender, long message) {
        log.received(mailbox, sender, message);
    }

    @Override
    public void handlersEnded() {
        mailboxes.handlersEnded();
    }

    @Override
    public int exiting(int status) {
        log.logAllAccesses();
        try (var _ = log.step()) {
            return log.drain() > 0 && status == 0 ? 1 : status;
        }
    }

    @Override
    public void finish() {
        watchdog.stop();
        log.logAllAccesses();
        try (var _ = log.step()) {
            log.end();
        }
        if (analyst != null) {
            analyst.awaitVerdict().ifPresent(verdict -> {
                throw Reports.failure(verdict);
            });
        }
    }

    @Override
    public void detach() {
        watchdog.stop();
        log.employer.end();
        blocks.endAll();
        if (analyst != null) {
            analyst.stop();
        }
    }

    private ProgramBuffers.@Nullable Use useOf(Transfer transfer, boolean writes) {
        MemorySegment buffer = transfer.localBuffer();
        return buffer == null ? null : buffers.use(buffer, writes, transfer.nonblocking(), transfer.context());
    }

    private ProgramBuffers.Use useOf(Nonblocking collective, MemorySegment buffer, int context) {
        return Objects.requireNonNull(buffers.use(buffer, collective.writesBuffer(), true, context));
    }

    private void stuck(Blocking call, long serial, String description) {
        long subject = switch (call) {
            case Blocking.Collective collective -> key(collective);
            case Blocking.Lock wait -> wait.lock().id();
            case Blocking.Mailbox wait -> wait.mailbox();
            default -> 0;
        };
        try (var _ = log.hold()) {
            log.addWithText(
                    Deadlocks.text(call, description), Event.Type.STUCK, 0, serial, Deadlocks.kindOf(call), subject);
            log.flush();
        }
    }

    private void logEntry(Event.Type type, Blocking.Collective collective, int site) {
        long[] arguments = collective.arguments();
        log.add(
                type,
                site,
                log.tick(),
                key(collective),
                Event.pair(collective.member(), collective.worldPes().length),
                arguments[0],
                arguments[1],
                arguments[2],
                arguments[3]);
        log.strand().endTick();
        log.flush();
    }

    @SuppressWarnings("EnumOrdinal")
    private void logEnd(Blocking.Collective collective) {
        log.add(
                Event.Type.LEFT,
                key(collective),
                collective.member(),
                collective.order().ordinal(),
                collective.root());
    }

    /** A free is a write of everything, so that an operation that nobody has quieted races with it. */
    private void logFree(Block block) {
        accesses.local(
                log.site(block.id(), "free"), new Span(block, 0, block.bytes(), block.bytes(), 1, 1), true, true);
        log.addWithText("", Event.Type.FREED, 0, block.id(), 0, 0);
        log.forgetSites(block.id());
    }

    private static long key(Blocking.Collective collective) {
        return collective.team() + collective.sequence() * 0x9E3779B97F4A7C15L;
    }
}
