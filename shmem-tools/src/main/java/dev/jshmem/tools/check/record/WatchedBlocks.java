package dev.jshmem.tools.check.record;

import dev.jshmem.tool.Block;
import dev.jshmem.tools.check.log.Traits;
import dev.jshmem.tools.check.watch.ElementWatch;
import dev.jshmem.tools.check.watch.ProgramBuffers;
import dev.jshmem.tools.check.watch.Watch;
import dev.jshmem.tools.check.watch.WatchedMemory;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Has the program's own loads and stores of one PE's blocks watched, through {@code getLocal} and through segments. */
final class WatchedBlocks {
    private final ThreadLog log;
    private final int me;
    private final Map<Integer, Entry> entries = new ConcurrentHashMap<>();

    private final class Entry {
        final WatchedMemory own;
        final Map<Watch, ElementWatch> elements = new HashMap<>();

        /** What ends the watch on each segment, by the PE and the segment's scope. */
        final Map<List<Object>, Runnable> segments = new HashMap<>();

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

    synchronized void segment(Block block, int pe, MemorySegment whole) {
        entries.computeIfAbsent(block.id(), Entry::new)
                .segments
                .computeIfAbsent(
                        List.of(pe, whole.scope()),
                        _ -> ProgramBuffers.addSymmetric(
                                whole,
                                new WatchedMemory(
                                        log.employer,
                                        block.id(),
                                        pe,
                                        Traits.UNTYPED,
                                        "a segment's load",
                                        "a segment's store")));
    }

    /** Outside a step. */
    synchronized void end(int block) {
        Entry entry = entries.remove(block);
        if (entry != null) {
            entry.elements.values().forEach(ElementWatch::end);
            entry.segments.values().forEach(Runnable::run);
        }
    }

    void endAll() {
        entries.keySet().forEach(this::end);
    }
}
