package dev.jshmem.tools.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** The recent writes to one element that a wait could synchronize with, and what seeing each of them proves. */
final class Flag {
    private static final int MAX_WRITES = 64;
    private static final int MAX_DELIVERED = 1024;

    /** A store, with the updates that have built on it. */
    private static final class Write {
        boolean valueIsKnown;
        long value;
        Clock clock = Clock.START;

        /** The accesses that have arrived once it is seen, oldest first. */
        final Deque<RecordedAccess> delivered = new ArrayDeque<>(2);
    }

    private final Deque<Write> writes = new ArrayDeque<>(2);

    void written(RecordedAccess access, long value, Clock clock, List<RecordedAccess> payloads) {
        if (writes.isEmpty() || !access.is(RecordedAccess.UPDATE)) {
            if (writes.size() == MAX_WRITES) {
                writes.removeFirst().delivered.forEach(RecordedAccess::forget);
                writes.getFirst().valueIsKnown = false; // it stands for all before it
            }
            writes.add(new Write());
        }
        Write write = writes.getLast();
        write.valueIsKnown = access.is(RecordedAccess.KNOWN_VALUE);
        write.value = value;
        write.clock = clock.join(write.clock);
        write.delivered.addAll(payloads);
        write.delivered.add(access);
        while (write.delivered.size() > MAX_DELIVERED) {
            write.delivered.removeFirst().forget();
        }
    }

    /**
     * Lets a PE learn from the latest write that can have given the value that it saw. One that changed the element
     * itself has its own write in the log already, and learns from that.
     */
    void seen(Origin reader, long value, boolean modified) {
        for (Iterator<Write> latestFirst = writes.descendingIterator(); latestFirst.hasNext(); ) {
            Write write = latestFirst.next();
            if (modified || !write.valueIsKnown || write.value == value) {
                reader.acquire(write.clock);
                long tick = reader.tick();
                for (Iterator<RecordedAccess> arrived = write.delivered.descendingIterator(); arrived.hasNext(); ) {
                    if (!arrived.next().addWitness(reader.pe, tick)) {
                        break; // and so it is of all before
                    }
                }
                return;
            }
        }
    }

    /** Whether seeing it would tell nobody anything new. */
    boolean isSpent(Clock knownToAll) {
        for (Write write : writes) {
            write.delivered.removeIf(access -> access.isKnownTo(knownToAll));
        }
        return writes.stream().allMatch(write -> write.delivered.isEmpty() && knownToAll.covers(write.clock));
    }
}
