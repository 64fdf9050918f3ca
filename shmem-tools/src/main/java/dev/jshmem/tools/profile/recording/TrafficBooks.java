package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Block;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tool.TrafficCounter;
import dev.jshmem.tools.profile.data.PeTraffic;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.TrafficSums;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * All of one PE's traffic. The main thread has counts of its own, and needs no lock. Other threads share a few more under
 * locks, so counts are exact and memory is bounded however many threads come and go.
 */
final class TrafficBooks {
    private static final int SHARED_COUNTS = 8;

    private final int me;
    private final int pes;
    private final ThreadRecords threads;
    private final RecordedClock clock;
    private final ElementCounts elements;
    private final TrafficCounts ofMain;
    private final AtomicReferenceArray<@Nullable TrafficCounts> shared = new AtomicReferenceArray<>(SHARED_COUNTS);

    /** Of the blocks that are alive, by id. */
    private final Map<Integer, BlockCounter> counters = new ConcurrentHashMap<>();

    /** The main thread, or null during a pause, so that the direct path makes one test for both. */
    private @Nullable Thread unlocked;

    TrafficBooks(int me, int pes, ThreadRecords threads, RecordedClock clock) {
        this.me = me;
        this.pes = pes;
        this.threads = threads;
        this.clock = clock;
        elements = new ElementCounts(me, pes, threads.main);
        ofMain = new TrafficCounts(me, pes);
        unlocked = threads.main.thread;
    }

    void setPaused(boolean paused) {
        unlocked = paused ? null : threads.main.thread;
    }

    TrafficCounter counter(Block block) {
        BlockCounter counter = new BlockCounter();
        counters.put(block.id(), counter);
        return counter;
    }

    /** From now on the block's traffic counts for this one of the {@link NamedArrays}. */
    void named(Block block, int array) {
        BlockCounter counter = counters.get(block.id());
        if (counter != null) {
            counter.cells = elements.cellsOf(array);
            counter.array = array;
        }
    }

    void freed(Block block) {
        counters.remove(block.id());
    }

    @SuppressWarnings("ReferenceEquality") // a call of equals would be virtual
    void add(int array, Traffic kind, int pe, long bytes, String protocol) {
        if (Thread.currentThread() == unlocked) {
            ofMain.add(threads.main, array, kind, pe, bytes, protocol);
        } else if (!clock.isPaused()) {
            addShared(array, kind, pe, bytes, protocol);
        }
    }

    void addReduction(int array, long bytes) {
        if (!clock.isPaused()) {
            ThreadRecord thread = threads.current();
            TrafficCounts counts = thread.isMain ? ofMain : sharedCounts();
            synchronized (counts) {
                counts.addToArray(thread, array, TrafficSums.REDUCTION, bytes);
            }
        }
    }

    TrafficSums soFar(ThreadRecord thread) {
        TrafficSums sums = new TrafficSums();
        sums.add(thread.traffic);
        if (thread.isMain) {
            elements.addTo(sums);
        }
        return sums;
    }

    void addTrafficOf(int array, TrafficSums sums) {
        elements.addTo(sums, array);
        ofMain.addTo(sums, array);
        for (TrafficCounts counts : ofOthers()) {
            synchronized (counts) {
                counts.addTo(sums, array);
            }
        }
    }

    /** {@code arrays} is how many of the {@link NamedArrays} are in use. */
    PeTraffic totals(int arrays, IntFunction<String> transportTo) {
        TrafficCounts all = new TrafficCounts(me, pes);
        elements.addTo(all);
        all.addTargets(ofMain);
        for (TrafficCounts counts : ofOthers()) {
            synchronized (counts) {
                all.addTargets(counts);
            }
        }
        TrafficSums sums = new TrafficSums();
        for (int array = 0; array < arrays; array++) {
            addTrafficOf(array, sums);
        }
        return all.toTraffic(sums, transportTo);
    }

    /** Those of the main thread, or those of the others. */
    List<Map<String, Tally>> smallTransfers(boolean main) {
        List<Map<String, Tally>> byKind = List.of(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        if (main) {
            elements.addSitesTo(byKind);
        }
        for (TrafficCounts counts : main ? List.of(ofMain) : ofOthers()) {
            counts.addSitesTo(byKind);
        }
        return byKind;
    }

    private void addShared(int array, Traffic kind, int pe, long bytes, String protocol) {
        ThreadRecord thread = threads.current();
        TrafficCounts counts = sharedCounts();
        synchronized (counts) {
            counts.add(thread, array, kind, pe, bytes, protocol);
        }
    }

    private TrafficCounts sharedCounts() {
        int index = (int) (Thread.currentThread().threadId() % SHARED_COUNTS);
        TrafficCounts counts;
        while ((counts = shared.get(index)) == null) {
            shared.compareAndSet(index, null, new TrafficCounts(me, pes));
        }
        return counts;
    }

    private List<TrafficCounts> ofOthers() {
        List<TrafficCounts> all = new ArrayList<>();
        for (int i = 0; i < SHARED_COUNTS; i++) {
            TrafficCounts counts = shared.get(i);
            if (counts != null) {
                all.add(counts);
            }
        }
        return all;
    }

    private final class BlockCounter implements TrafficCounter {
        private int array = NamedArrays.UNNAMED;
        private long[] cells = elements.cellsOf(NamedArrays.UNNAMED);

        /** On the direct path all arguments but the PE are constants, so only the test of the thread remains. */
        @Override
        @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // an equal string only takes the long way
        public void count(Traffic kind, int pe, long bytes, String protocol) {
            if (protocol == Listener.DIRECT && ElementCounts.isElement(bytes) && Thread.currentThread() == unlocked) {
                elements.add(cells, kind, pe, bytes);
            } else {
                add(array, kind, pe, bytes, protocol);
            }
        }
    }
}
