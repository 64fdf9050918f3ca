package dev.jshmem.tools.profile;

import dev.jshmem.tool.Block;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The time that one PE has waited on each named array: for one of its elements, or for a transfer to or from it. */
final class ArrayWaits {
    static final String OVERFLOW = "further arrays";

    /** Of the blocks that are alive, by id. Arrays of one name share a tally. */
    private final Map<Integer, Tally> byBlock = new ConcurrentHashMap<>();

    private final Map<String, Tally> byName = new TreeMap<>();

    synchronized void named(Block block, String name) {
        byBlock.put(block.id(), Tally.of(byName, name, OVERFLOW));
    }

    void freed(Block block) {
        byBlock.remove(block.id());
    }

    void add(Block block, long nanos) {
        Tally tally = byBlock.isEmpty() ? null : byBlock.get(block.id());
        if (tally != null) {
            synchronized (this) {
                tally.add(1, nanos, nanos);
            }
        }
    }

    synchronized Map<String, Tally> tallies() {
        return new TreeMap<>(byName);
    }
}
