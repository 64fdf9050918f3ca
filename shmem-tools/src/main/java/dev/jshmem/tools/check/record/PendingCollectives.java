package dev.jshmem.tools.check.record;

import dev.jshmem.tool.Nonblocking;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Objects;

/**
 * One PE's nonblocking collectives that the program has not seen complete. In the log, each uses its arguments on a
 * context of its own with a negative number, which a later one takes over.
 */
final class PendingCollectives {
    /** {@code order} is the place of the last call before it that {@link PendingBuffers} has seen. */
    record Entry(int context, long order) {}

    private final IdentityHashMap<Nonblocking, Entry> entries = new IdentityHashMap<>();
    private final BitSet taken = new BitSet();

    /** Returns its context. */
    int add(Nonblocking collective, long order) {
        int index = taken.nextClearBit(0);
        taken.set(index);
        entries.put(collective, new Entry(~index, order));
        return ~index;
    }

    Entry remove(Nonblocking collective) {
        Entry entry = Objects.requireNonNull(entries.remove(collective));
        taken.clear(~entry.context);
        return entry;
    }
}
