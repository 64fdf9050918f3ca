package dev.jshmem.tools.check;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** Finds the accesses that conflict and that nothing in the standard orders, whatever happened in this run. */
final class Detector {
    private static final int FIRST_SWEEP = 1 << 14;

    /** Ranges and flags, of a few hundred bytes each. Past this many, it forgets them all. */
    private static final int MAX_TRACKED = 1 << 19;

    private static final class Lock {
        Clock released = Clock.START;
        int holder = -1;
    }

    private final Origin[] origins;
    private final Reports reports;
    private final Map<Long, Shadow> shadows = new HashMap<>();
    private final Map<Integer, Lock> locks = new HashMap<>();
    private int clockIndices;
    private int addedSinceSweep;
    private int sweepAfter = FIRST_SWEEP;

    Detector(int pes, Reports reports) {
        this.reports = reports;
        clockIndices = Clock.tickOf(pes);
        origins = new Origin[pes];
        for (int pe = 0; pe < pes; pe++) {
            origins[pe] = new Origin(pe, () -> clockIndices++);
        }
    }

    Origin origin(int pe) {
        return origins[pe];
    }

    void access(Event event) {
        Origin origin = origins[event.pe()];
        int block = event.high(1);
        int owner = event.low(1);
        RecordedAccess access = new RecordedAccess(event, origin);
        Clock clock = origin.clock();
        Shadow.Races races = (earlier, start, end) ->
                reports.race(block, owner, earlier, access, start, end, Advice.of(earlier, access, clock));
        for (long run = 0; run < event.word(5); run++) {
            long start = access.start + run * event.word(4);
            shadow(block, owner).add(access, start, start + event.word(3), clock, races);
            if (++addedSinceSweep > sweepAfter) {
                sweep();
            }
        }
        Stream stream = access.stream;
        if (stream == null) {
            return;
        }
        if (access.is(RecordedAccess.PENDING)) {
            origin.issue(stream);
        } else {
            origin.answered(stream);
        }
        if (access.is(RecordedAccess.PAYLOAD)) {
            origin.payloads.add(access);
        } else if (access.is(RecordedAccess.FLAG)) {
            shadow(block, owner)
                    .flags
                    .computeIfAbsent(access.start, _ -> new Flag())
                    .written(access, event.word(7), origin.release(stream), origin.payloads);
            origin.payloads.clear();
        }
    }

    void observed(int pe, int block, int owner, long offset, long bits, boolean modified) {
        Flag flag = shadow(block, owner).flags.get(offset);
        if (flag != null) {
            flag.seen(origins[pe], bits, modified);
        }
    }

    void locked(int pe, int block) {
        Lock lock = lock(block);
        origins[pe].acquire(lock.released);
        lock.holder = pe;
    }

    void unlocking(int pe, int block) {
        Lock lock = lock(block);
        lock.released = origins[pe].release();
        lock.holder = -1;
    }

    OptionalInt holder(int block) {
        int holder = lock(block).holder;
        return holder < 0 ? OptionalInt.empty() : OptionalInt.of(holder);
    }

    void freed(int block, int owner) {
        shadows.remove(Event.pair(block, owner));
        locks.remove(block);
    }

    private Lock lock(int block) {
        return locks.computeIfAbsent(block, _ -> new Lock());
    }

    private Shadow shadow(int block, int owner) {
        return shadows.computeIfAbsent(Event.pair(block, owner), _ -> new Shadow());
    }

    private void sweep() {
        Clock knownToAll = origins[0].clock();
        for (Origin origin : origins) {
            knownToAll = knownToAll.meet(origin.clock());
        }
        int tracked = 0;
        for (Shadow shadow : shadows.values()) {
            shadow.sweep(knownToAll);
            tracked += shadow.size();
        }
        if (tracked > MAX_TRACKED) {
            // Accesses and flags go together, so nothing that is left lacks the flag that orders it.
            shadows.clear();
            reports.noteOverflow(MAX_TRACKED);
            tracked = 0;
        }
        addedSinceSweep = 0;
        sweepAfter = Math.max(FIRST_SWEEP, Math.min(tracked, MAX_TRACKED / 4));
    }
}
