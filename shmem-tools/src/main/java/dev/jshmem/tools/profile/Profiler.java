package dev.jshmem.tools.profile;

import dev.jshmem.Phase;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tool.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one PE's books. The thread that initialized the PE has a set of its own, and needs no lock. Other threads share
 * a few more under locks, so counts are exact and memory is bounded however many threads come and go.
 */
final class Profiler implements Listener {
    private static final int SHARED_BOOKS = 8;

    private record Books(TrafficCounts traffic, WaitTimes waits) {}

    private final ToolHost host;
    private final @Nullable Output output;
    private final Thread main = Thread.currentThread();
    private final TrafficCounts mainTraffic;
    private final WaitTimes mainWaits = new WaitTimes();
    private final Stopwatch mainStopwatch = new Stopwatch();
    private final AtomicReferenceArray<@Nullable Books> shared = new AtomicReferenceArray<>(SHARED_BOOKS);
    private final ThreadLocal<Stopwatch> stopwatches = ThreadLocal.withInitial(Stopwatch::new);
    private final Arrivals arrivals = new Arrivals();
    private final PhaseTimes phases = new PhaseTimes(this::recordedNanos);
    private final ArrayWaits arrays = new ArrayWaits();

    /** The main thread, or null during a pause, so that the direct path makes one test for both. */
    private @Nullable Thread unlocked = main;

    private volatile boolean paused;
    private long resumedAtNanos;
    private long recordedNanos;

    Profiler(ToolHost host) {
        this.host = host;
        output = host.myPe() == 0 ? Output.at(host.parameter("profile_output")) : null;
        mainTraffic = new TrafficCounts(host.nPes());
        resumedAtNanos = System.nanoTime();
    }

    @Override
    public boolean needsEveryAccess() {
        return false;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a call of equals would be virtual
    public void count(Traffic kind, int pe, long bytes, String protocol) {
        if (Thread.currentThread() == unlocked) {
            mainTraffic.add(kind, pe, bytes, protocol);
        } else if (!paused) {
            countShared(kind, pe, bytes, protocol);
        }
    }

    @Override
    public void starting(Transfer transfer) {
        if (transfer.waits()) {
            begin(false);
        }
    }

    @Override
    public void started(Transfer transfer) {
        if (transfer.waits()) {
            end(transfer.operation(), null, transfer.remote().block(), transfer.pe());
        }
    }

    @Override
    public void blocking(Blocking call) {
        begin(call instanceof Blocking.Collective);
    }

    @Override
    public void unblocked(Blocking call, boolean normally) {
        Block block = call instanceof Blocking.Wait wait ? wait.elements().block() : null;
        end(call.operation(), call instanceof Blocking.Collective collective ? collective : null, block, EVERY_PE);
    }

    @Override
    public void named(Block block, String name) {
        arrays.named(block, name);
    }

    @Override
    public void freed(Block block) {
        arrays.freed(block);
    }

    @Override
    public Phase phase(String name) {
        return phases.begin(stopwatch().phases, name);
    }

    @Override
    public synchronized void pcontrol(int level) {
        boolean pause = level == 0;
        if (pause != paused) {
            long now = System.nanoTime();
            recordedNanos += pause ? now - resumedAtNanos : 0;
            resumedAtNanos = now;
            unlocked = pause ? null : main;
            paused = pause;
        }
    }

    @Override
    public int exiting(int status) {
        System.err.println("profile: PE " + host.myPe()
                + " called globalExit, so there is no profile. Let every PE finalize to get one.");
        return status;
    }

    @Override
    public void finish() {
        phases.endAll();
        List<byte[]> gathered =
                host.gather(close(phases.times(), phases.waits()).encode());
        if (output != null) {
            List<PeProfile> pes = new ArrayList<>();
            for (byte[] bytes : gathered) {
                pes.add(PeProfile.decode(bytes));
            }
            output.write(new JobProfile(host, pes));
        }
    }

    private synchronized long recordedNanos() {
        return recordedNanos + (paused ? 0 : System.nanoTime() - resumedAtNanos);
    }

    /** The phases are passed in, because their monitor comes before this one. */
    private synchronized PeProfile close(Map<String, Tally> phaseTimes, Map<String, Tally> phaseWaits) {
        pcontrol(0);
        for (int i = 0; i < SHARED_BOOKS; i++) {
            Books books = shared.get(i);
            if (books != null) {
                synchronized (books) {
                    mainTraffic.addAll(books.traffic);
                    mainWaits.addAll(books.waits);
                }
            }
        }
        return new PeProfile(
                recordedNanos,
                arrivals.count(),
                arrivals.nanos(),
                mainTraffic.row(),
                mainTraffic.sizes(),
                arrivals.samples(),
                mainTraffic.protocols(host::transport),
                mainWaits.operations(),
                mainWaits.sites(),
                phaseTimes,
                phaseWaits,
                arrays.tallies());
    }

    private void countShared(Traffic kind, int pe, long bytes, String protocol) {
        Books books = sharedBooks();
        synchronized (books) {
            books.traffic.add(kind, pe, bytes, protocol);
        }
    }

    private void begin(boolean collective) {
        if (!paused) {
            stopwatch().start(collective);
        }
    }

    private void end(String operation, Blocking.@Nullable Collective collective, @Nullable Block block, int peer) {
        long nanos = stopwatch().stop(operation, collective, peer);
        if (nanos == Stopwatch.NOT_STARTED) {
            return;
        }
        if (block != null) {
            arrays.add(block, nanos);
        }
        if (collective != null && collective.order() == Blocking.Order.ALL) {
            arrivals.add(collective, nanos);
        }
        if (Thread.currentThread().equals(main)) {
            mainWaits.add(operation, nanos);
        } else {
            Books books = sharedBooks();
            synchronized (books) {
                books.waits.add(operation, nanos);
            }
        }
    }

    private Stopwatch stopwatch() {
        return Thread.currentThread().equals(main) ? mainStopwatch : stopwatches.get();
    }

    private Books sharedBooks() {
        int index = (int) (Thread.currentThread().threadId() % SHARED_BOOKS);
        Books books;
        while ((books = shared.get(index)) == null) {
            shared.compareAndSet(index, null, new Books(new TrafficCounts(host.nPes()), new WaitTimes()));
        }
        return books;
    }
}
