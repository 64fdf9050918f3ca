package dev.jshmem.tools.check.log;

import dev.jshmem.Cmp;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.tool.ToolHost;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A ring of events on PE 0. A PE collects events, claims room for them with one atomic, and puts them with a signal
 * that holds the position after them. When the ring is full, writers wait, so memory is bounded however long the run.
 */
public final class EventLog {
    public static final int BATCH = 256;

    private static final int CAPACITY = 64 * BATCH;
    private static final int HOME = 0;
    private static final long NAP_NANOS = 100_000;

    // Words of the shared state, a cache line apart.
    private static final int CLAIMED = 0;
    private static final int CONSUMED = 16;
    private static final int FINDINGS = 17;

    private final ToolHost host;
    private final int me;

    /** A batch that starts near the end runs on into spare room rather than wrap. */
    private final SymmetricLongs ring;

    private final SymmetricLongs ends;
    private final SymmetricLongs state;
    private final long[] batch = new long[BATCH * Event.WORDS];
    private int count;
    private long knownConsumed;
    private long flushedUpTo;

    /** Whether the batch has its room. If the program survives a stack overflow then, the next call must fill that room. */
    private boolean claimed;

    // On PE 0 alone.
    private volatile @Nullable Thread reader;
    private long published;

    /** Collective. */
    public EventLog(ToolHost host) {
        this.host = host;
        me = host.myPe();
        ring = host.allocate((long) (CAPACITY + BATCH) * Event.WORDS);
        ends = host.allocate(CAPACITY);
        state = host.allocate(FINDINGS + 1);
    }

    // The writing side, for one thread at a time.

    public void add(long head, long w1, long w2, long w3, long w4, long w5, long w6, long w7) {
        if (count == BATCH || claimed) {
            flush();
        }
        int at = count++ * Event.WORDS;
        batch[at] = head;
        batch[at + 1] = w1;
        batch[at + 2] = w2;
        batch[at + 3] = w3;
        batch[at + 4] = w4;
        batch[at + 5] = w5;
        batch[at + 6] = w6;
        batch[at + 7] = w7;
    }

    /** For an event that has no thread. */
    public void add(Event.Type type, int site, long w1, long w2, long w3) {
        add(Event.head(type, me, 0, site), w1, w2, w3, 0, 0, 0, 0);
    }

    public void addText(int site, String text) {
        for (int at = 0; at < text.length(); at += Event.TEXT_CHARS) {
            add(
                    Event.head(Event.Type.TEXT, me, 0, site),
                    Event.pack(text, at),
                    Event.pack(text, at + 4),
                    Event.pack(text, at + 8),
                    Event.pack(text, at + 12),
                    Event.pack(text, at + 16),
                    Event.pack(text, at + 20),
                    Event.pack(text, at + 24));
        }
    }

    /** Gives the collected events their place in the order of all. */
    public void flush() {
        if (count == 0) {
            return;
        }
        if (!claimed) {
            flushedUpTo = state.atomicFetchAdd(CLAIMED, count, HOME) + count;
            claimed = true;
        }
        awaitConsumed(flushedUpTo - CAPACITY);
        long slot = (flushedUpTo - count) % CAPACITY;
        ring.putSignal(slot * Event.WORDS, batch, 0, count * Event.WORDS, ends, slot, flushedUpTo, SignalOp.SET, HOME);
        count = 0;
        claimed = false;
    }

    /** Waits until all that this PE has logged is analysed, and returns the number of findings so far. */
    public long drain() {
        flush();
        awaitConsumed(flushedUpTo);
        return state.atomicFetch(FINDINGS, HOME);
    }

    private void awaitConsumed(long position) {
        while (knownConsumed < position) {
            knownConsumed = state.atomicFetch(CONSUMED, HOME);
            if (knownConsumed < position) {
                state.test(CONSUMED, Cmp.LT, 0); // never true, but throws if the job has failed
                LockSupport.unpark(reader);
                LockSupport.parkNanos(NAP_NANOS);
            }
        }
    }

    // The reading side, for the analyst.

    /** This thread is woken when a writer of its PE has to wait. */
    public void readBy(Thread thread) {
        reader = thread;
    }

    /** Copies the batch at a position, and returns how many events it has: 0 if it has not come yet. */
    public int read(long position, long[] into) {
        long slot = position % CAPACITY;
        int events = (int) Math.max(0, ends.atomicFetch(slot, HOME) - position);
        ring.copyTo(slot * Event.WORDS, into, 0, events * Event.WORDS);
        return events;
    }

    /** Gives room back to the writers: in large steps, or {@code atOnce}. */
    public void consumed(long position, long findings, boolean atOnce) {
        if (position - published < (atOnce ? 1 : CAPACITY / 8)) {
            return;
        }
        published = position;
        state.atomicSet(FINDINGS, findings, HOME);
        host.fence();
        state.atomicSet(CONSUMED, position, HOME);
    }
}
