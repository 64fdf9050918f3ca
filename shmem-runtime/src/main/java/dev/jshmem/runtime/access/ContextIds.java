package dev.jshmem.runtime.access;

import java.util.BitSet;

/** The small numbers by which tools know a PE's open contexts. Any thread may use it. */
public final class ContextIds {
    private final BitSet taken = new BitSet();

    /** The default context's number is taken from the start. */
    public ContextIds() {
        taken.set(RuntimeContext.DEFAULT_ID);
    }

    /** The lowest number that no open context has. */
    public synchronized int take() {
        int id = taken.nextClearBit(0);
        taken.set(id);
        return id;
    }

    synchronized void release(int id) {
        taken.clear(id);
    }
}
