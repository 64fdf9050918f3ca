package dev.jshmem.tools.check.record;

import dev.jshmem.tool.Block;
import dev.jshmem.tools.check.log.Traits;
import dev.jshmem.tools.check.watch.ElementWatch;
import dev.jshmem.tools.check.watch.ProgramBuffers;
import dev.jshmem.tools.check.watch.SegmentMarks;
import dev.jshmem.tools.check.watch.ThreadRegistry;
import dev.jshmem.tools.check.watch.Watch;
import dev.jshmem.tools.check.watch.WatchedMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Has the program's own loads and stores of one PE's blocks watched, through {@code getLocal} and through segments. */
final class WatchedBlocks {
    private final ThreadLog log;
    private final int me;
    private final Map<Integer, Entry> entries = new ConcurrentHashMap<>();

    private final class Entry {
        final WatchedMemory own;
        final Map<Watch, ElementWatch> elements = new HashMap<>();

        /** The PE and the scope of each segment that is watched. */
        final Set<List<Object>> segments = new HashSet<>();

        final List<Runnable> ends = new ArrayList<>();

        Entry(int block) {
            own = new WatchedMemory(log.employer, block, me, 0, "getLocal", "setLocal");
        }
    }

    WatchedBlocks(ThreadLog log, int me) {
        this.log = log;
        this.me = me;
    }

    synchronized ElementWatch elements(Block block, int width, boolean write) {
        Entry entry = entries.computeIfAbsent(block.id(), Entry::new);
        return entry.elements.computeIfAbsent(
                entry.own.watch(Integer.numberOfTrailingZeros(width), write),
                watch -> new ElementWatch(watch, block.bytes(), log.initializer));
    }

    synchronized void segment(Block block, int pe, MemorySegment whole, int width) {
        Entry entry = entries.computeIfAbsent(block.id(), Entry::new);
        if (entry.segments.add(List.of(pe, whole.scope()))) {
            WatchedMemory memory = new WatchedMemory(
                    log.employer, block.id(), pe, Traits.UNTYPED, "a segment's load", "a segment's store");
            entry.ends.add(ProgramBuffers.addSymmetric(whole, memory));
            // What bytes hold is not known, and without the agent nothing would use the marks.
            if (pe == me && width > 1 && ThreadRegistry.seesOrder()) {
                entry.ends.add(SegmentMarks.add(log.initializer, whole, memory, width));
            }
        }
    }

    /** Outside a step. */
    synchronized void end(int block) {
        Entry entry = entries.remove(block);
        if (entry != null) {
            entry.elements.values().forEach(ElementWatch::end);
            entry.ends.forEach(Runnable::run);
        }
    }

    void endAll() {
        entries.keySet().forEach(this::end);
    }
}
