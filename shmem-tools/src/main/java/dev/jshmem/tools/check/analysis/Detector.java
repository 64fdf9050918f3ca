package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Event;
import dev.jshmem.tools.check.log.Traits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the accesses that conflict and that nothing in the standard orders, whatever happened in this run. */
final class Detector {
    private final Reports reports;
    private final Shadows shadows;
    private final Insertion insertion = new Insertion();

    /** Those that are open, by block. */
    private final Map<Integer, List<Burst>> bursts = new HashMap<>();

    Detector(Origins origins, Reports reports) {
        this.reports = reports;
        shadows = new Shadows(origins, reports);
    }

    void access(Origin origin, Event event) {
        RecordedAccess access = record(origin, event);
        if (access.is(Traits.PAST) && shadows.isTooOld(access)) {
            return;
        }
        int id = event.high(1);
        int owner = event.low(1);
        insertion.begin(access, owner, event.word(4), pair(origin, access));
        for (long run = 0, runs = event.runs(); run < runs; run++) {
            long start = event.word(2) + run * event.word(4);
            long tree = shadows.of(id, owner, access.is(Traits.BUFFER)).change(start, start + event.word(3), insertion);
            shadows.grown(tree + insertion.takeAddedBytes());
        }
        for (int i = 0; i < insertion.races.size(); i++) {
            reports.race(new Place(id, owner, access.is(Traits.BUFFER)), insertion.races.get(i), access);
        }
        Stream stream = access.stream;
        if (access.is(Traits.STORE)) {
            origin.stored();
        } else if (stream != null && access.is(Traits.PENDING)) {
            stream.use.issue(stream, access.tick, origin.clock());
        } else if (stream != null) { // a fetching atomic has come back
            origin.acquire(origin.onArrival(stream));
        }
    }

    void burst(Origin origin, Event event) {
        bursts.computeIfAbsent(event.high(1), _ -> new ArrayList<>()).add(new Burst(origin, event));
    }

    void burstEnded(int pe, int block, long number) {
        bursts.computeIfPresent(block, (_, open) -> {
            open.removeIf(burst -> burst.is(pe, number));
            return open.isEmpty() ? null : open;
        });
    }

    void observed(Origin reader, Event event) {
        for (Burst burst : bursts.isEmpty() ? List.<Burst>of() : bursts.getOrDefault(event.high(1), List.of())) {
            burst.seen(reader, event.low(1), event.word(2));
        }
        Flag flag = shadows.of(event.high(1), event.low(1), false).get(event.word(2)).flag;
        if (flag != null) {
            flag.seen(reader, event.word(2), event.word(3));
        }
    }

    void freed(int block, int owner) {
        shadows.remove(block, owner);
        bursts.remove(block);
    }

    private RecordedAccess record(Origin origin, Event event) {
        if ((event.traits() & Traits.OF_BURST) != 0) {
            for (Burst burst : bursts.getOrDefault(event.high(1), List.of())) {
                if (burst.is(origin.pe, event.word(4))) {
                    return burst.accessTo(event.target());
                }
            }
        }
        boolean onStream = (event.traits() & (Traits.PENDING | Traits.FENCED)) != 0;
        return new RecordedAccess(event, origin, onStream ? origin.stream(event.high(6), event.target()) : null);
    }

    /** Joins the accesses that one call makes. Returns the payload if this is its signal. */
    private static @Nullable RecordedAccess pair(Origin origin, RecordedAccess access) {
        RecordedAccess before = origin.unpaired;
        origin.unpaired = access.is(Traits.SOURCE | Traits.PAYLOAD) ? access : null;
        if (before != null && before.is(Traits.SOURCE)) {
            before.destination = access;
            return null;
        }
        return before;
    }
}
