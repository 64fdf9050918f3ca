package dev.jshmem.tools.check;

import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Nonblocking;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tool.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Logs what one PE does. Its threads count as one sequence, in the order in which they get here. */
final class Recorder implements Listener {
    private record SetKey(int block, int width, boolean write) {}

    private final ToolHost host;
    private final EventLog log;
    private final Sites sites;
    private final Accesses accesses;
    private final PendingBuffers buffers;
    private final PendingCollectives collectives = new PendingCollectives();
    private final Watchdog watchdog;
    private final @Nullable Analyst analyst;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<SetKey, ElementSet> sets = new HashMap<>();
    private final List<ElementSet> touchedSets = new ArrayList<>();

    /** Logged after the collective's end, since only that orders every access before them. Teams may free at once. */
    private final Map<Thread, Block> freedBlocks = new HashMap<>();

    Recorder(ToolHost host) {
        this.host = host;
        log = new EventLog(host);
        sites = new Sites(log);
        accesses = new Accesses(log, host.myPe());
        buffers = new PendingBuffers(host.myPe(), report -> {
            log.addText(Event.SCRATCH_TEXT, report);
            log.add(Event.Type.FINDING, 0, 0, 0, 0);
        });
        analyst = host.myPe() == 0 ? new Analyst(host, log) : null;
        watchdog = new Watchdog(
                host,
                (call, serial, description) -> locked(() -> {
                    long subject = switch (call) {
                        case Blocking.Collective collective -> key(collective);
                        case Blocking.Lock wait -> wait.lock().id();
                        case Blocking.Mailbox wait -> wait.mailbox();
                        default -> 0;
                    };
                    log.addText(Event.SCRATCH_TEXT, Deadlocks.text(call, description));
                    log.add(Event.Type.STUCK, 0, serial, Deadlocks.kindOf(call), subject);
                    log.flush();
                }));
    }

    @Override
    public void allocated(Block block) {
        locked(() -> {
            int site = sites.of(block.id(), "allocated");
            log.addText(Event.SCRATCH_TEXT, block.description());
            log.add(Event.Type.ALLOCATED, site, block.id(), 0, 0);
        });
    }

    @Override
    public void named(Block block, String name) {
        watchdog.named(block, name);
        locked(() -> {
            log.addText(Event.SCRATCH_TEXT, name);
            log.add(Event.Type.NAMED, 0, block.id(), 0, 0);
        });
    }

    @Override
    public void freed(Block block) {
        watchdog.freed(block);
        locked(() -> freedBlocks.put(Thread.currentThread(), block));
    }

    @Override
    public LongConsumer watchElements(Block block, int width, boolean write) {
        lock.lock();
        try {
            return sets.computeIfAbsent(
                    new SetKey(block.id(), width, write), _ -> new ElementSet(this, block, width, write));
        } finally {
            lock.unlock();
        }
    }

    void touch(ElementSet set, long offset) {
        lock.lock();
        try {
            if (set.isClean()) {
                touchedSets.add(set);
            }
            set.add(offset, sites, accesses);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void local(String operation, Span span, boolean write, boolean byCollective) {
        locked(() -> accesses.local(sites.of(span.block().id(), operation), span, write, byCollective));
    }

    @Override
    public void starting(Transfer transfer) {
        inNewInterval(() -> {
            MemorySegment buffer = transfer.localBuffer();
            if (buffer != null) {
                buffers.use(transfer, buffer);
            }
            if (accesses.transfer(sites.of(transfer.remote().block().id(), transfer.operation()), transfer)) {
                log.flush();
            }
        });
    }

    @Override
    public void started(Transfer transfer) {
        MemorySegment buffer = transfer.localBuffer();
        if (buffer != null && transfer.nonblocking()) {
            locked(() -> {
                if (buffers.hasRoom()) {
                    host.completeAll(); // from here on, any change to the buffer is the program's
                    buffers.add(transfer, buffer);
                }
            });
        }
    }

    @Override
    public void observed(Span element, int pe, long bits, boolean modified) {
        inNewInterval(() -> {
            log.add(Event.Type.OBSERVED, 0, element.block().id(), pe, element.offset(), bits, modified ? 1 : 0, 0, 0);
            log.flush(); // the later its place, the more writes it would seem to have seen
        });
    }

    @Override
    public void fence(int context, boolean coversStores) {
        inNewInterval(() -> log.add(Event.Type.FENCE, 0, context, coversStores ? 1 : 0, 0));
    }

    @Override
    public void quiet(int context, int pe, boolean coversStores) {
        inNewInterval(() -> {
            buffers.quiet(context, pe);
            log.add(Event.Type.QUIET, 0, context, coversStores ? 1 : 0, pe);
        });
    }

    @Override
    public void blocking(Blocking call) {
        if (call instanceof Blocking.Collective collective) {
            inNewInterval(() -> logEntry(collective, sites.of(-1, call.operation()), false));
        }
        watchdog.enter(call);
    }

    @Override
    public void unblocked(Blocking call, boolean normally) {
        watchdog.leave();
        if (call instanceof Blocking.Collective collective && normally) {
            inNewInterval(() -> {
                logEnd(collective);
                Block freed = freedBlocks.remove(Thread.currentThread());
                if (freed != null) {
                    logFree(freed);
                }
            });
        }
    }

    @Override
    public void collectiveStarting(Nonblocking collective) {
        inNewInterval(() -> {
            int site = sites.of(-1, collective.call().operation());
            int context = collectives.add(collective, buffers.add(collective));
            if (collective.read() != null) {
                accesses.pending(site, collective.read(), false, context);
            }
            if (collective.written() != null) {
                accesses.pending(site, collective.written(), true, context);
            }
            logEntry(collective.call(), site, collective.quiets());
        });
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
        inNewInterval(() -> {
            PendingCollectives.Entry entry = collectives.remove(collective);
            buffers.completed(collective, entry.order(), bufferChanged);
            log.add(Event.Type.QUIET, 0, entry.context(), 0, EVERY_PE);
            logEnd(collective.call());
        });
    }

    @Override
    public void locked(Block block) {
        inNewInterval(() -> log.add(Event.Type.LOCKED, 0, block.id(), 0, 0));
    }

    @Override
    public void unlocking(Block block) {
        inNewInterval(() -> {
            log.add(Event.Type.UNLOCKING, 0, block.id(), 0, 0);
            log.flush();
        });
    }

    @Override
    public int exiting(int status) {
        lock.lock();
        try {
            endInterval();
            return log.drain() > 0 && status == 0 ? 1 : status;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void finish() {
        watchdog.stop();
        inNewInterval(() -> {
            log.add(Event.Type.END, 0, 0, 0, 0);
            log.drain();
        });
        if (analyst != null) {
            analyst.awaitVerdict().ifPresent(verdict -> {
                throw Reports.failure(verdict);
            });
        }
    }

    @Override
    public void detach() {
        watchdog.stop();
        if (analyst != null) {
            analyst.stop();
        }
    }

    private void logEntry(Blocking.Collective collective, int site, boolean nonblockingBarrier) {
        long[] arguments = collective.arguments();
        log.add(
                Event.Type.ENTERED,
                site,
                key(collective),
                Event.pair(collective.member(), collective.worldPes().length),
                arguments[0],
                arguments[1],
                arguments[2],
                arguments[3],
                nonblockingBarrier ? 1 : 0);
        log.flush();
    }

    @SuppressWarnings("EnumOrdinal")
    private void logEnd(Blocking.Collective collective) {
        int order = collective.order().ordinal();
        log.add(Event.Type.LEFT, 0, key(collective), collective.member(), order, collective.root(), 0, 0, 0);
    }

    /** A free is a write of everything, so that an operation that nobody has quieted races with it. */
    private void logFree(Block block) {
        accesses.local(
                sites.of(block.id(), "free"), new Span(block, 0, block.bytes(), block.bytes(), 1, 1), true, true);
        log.add(Event.Type.FREED, 0, block.id(), 0, 0);
        sets.keySet().removeIf(key -> key.block == block.id());
        sites.forget(block.id());
    }

    /** Logs the local accesses so far first, since what follows may order them. */
    private void inNewInterval(Runnable action) {
        locked(() -> {
            endInterval();
            action.run();
        });
    }

    private void endInterval() {
        for (ElementSet set : touchedSets) {
            set.flush(accesses);
        }
        touchedSets.clear();
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    private static long key(Blocking.Collective collective) {
        return collective.team() + collective.sequence() * 0x9E3779B97F4A7C15L;
    }
}
