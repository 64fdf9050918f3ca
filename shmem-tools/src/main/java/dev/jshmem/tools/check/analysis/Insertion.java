package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Traits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts one access at a time into the cells that it touches, and collects the earlier ones that it races with. */
final class Insertion implements Shadow.Change {
    /** An earlier access, and the first run of bytes on which the two race. */
    record Race(RecordedAccess earlier, long from, long to) {}

    private static final int MAX_RACES = 64;
    private static final int REMEMBERED = 64;

    /** What an access made of a cell. Neighbours that had one cell go on sharing one, and are checked once. */
    private static final class Step {
        @Nullable
        RecordedAccess access;

        Cell before = Cell.EMPTY;
        Cell after = Cell.EMPTY;
        boolean ordered;
    }

    final List<Race> races = new ArrayList<>();

    private final Step[] steps = new Step[REMEMBERED];
    private int cells;
    private long addedBytes;

    @SuppressWarnings("NullAway.Init") // begin sets it
    private RecordedAccess access;

    private boolean byOwner;
    private long value;
    private @Nullable RecordedAccess payload;

    Insertion() {
        Arrays.setAll(steps, _ -> new Step());
    }

    /** {@code flagValue} and {@code flagPayload} are for a flag: what it stores, and the put that it signals. */
    void begin(RecordedAccess next, int owner, long flagValue, @Nullable RecordedAccess flagPayload) {
        access = next;
        byOwner = next.origin.pe == owner;
        value = flagValue;
        payload = flagPayload;
        races.clear();
    }

    /** The memory that it has taken since the last call. */
    long takeAddedBytes() {
        long bytes = addedBytes;
        addedBytes = 0;
        return bytes;
    }

    @Override
    public Cell apply(Cell old, long from, long to) {
        Step step = steps[(old.serial * 5 + access.origin.pe + access.site) & (REMEMBERED - 1)];
        if (!access.equals(step.access) || !old.equals(step.before) || payload != null) {
            step.access = access;
            step.before = old;
            step.after = access.is(Traits.INFERRED) ? old : next(old);
            step.ordered = access.is(Traits.PAST);
        }
        if (!step.ordered) {
            step.ordered = check(old, from, to);
        }
        return step.after;
    }

    private Cell next(Cell old) {
        Flag flag = old.flag;
        if (access.is(Traits.FLAG)) {
            Clock proven = access.origin.onArrival(Objects.requireNonNull(access.stream));
            flag = Flag.after(flag, access, value, proven, payload);
            if (flag.equals(old.flag) && Arrays.asList(old.accesses).contains(access)) {
                return old; // so a loop of atomics makes few different cells
            }
            addedBytes += 2 * Footprint.OBJECT + Footprint.of(proven);
        } else if (byOwner && access.is(Traits.STORE)) {
            flag = null; // its owner has reset it, so no wait can see the earlier writes
        }
        Cell cell = new Cell(old.with(access), flag, ++cells);
        addedBytes += 3 * Footprint.OBJECT + Footprint.of(cell.accesses);
        return cell;
    }

    /** Returns whether the cell is free of races wherever it stands. */
    private boolean check(Cell old, long from, long to) {
        boolean ordered = true;
        for (RecordedAccess earlier : old.accesses) {
            if (earlier.conflictsWith(access)
                    && !earlier.precedes(access)
                    && ((earlier.is(Traits.PENDING) && !earlier.reported) || !access.is(Traits.INFERRED))) {
                ordered = false;
                long first = access.firstRaceWith(earlier, from, to);
                if (first < to) {
                    add(earlier, first, to);
                }
            }
        }
        return ordered;
    }

    private void add(RecordedAccess earlier, long from, long to) {
        for (int i = 0; i < races.size(); i++) {
            Race race = races.get(i);
            if (race.earlier.equals(earlier)) {
                if (race.to == from) {
                    races.set(i, new Race(earlier, race.from, to));
                }
                return;
            }
            if (race.earlier.site == earlier.site && race.earlier.origin.equals(earlier.origin)) {
                return; // the same finding, which must leave room for others
            }
        }
        earlier.reported = true;
        if (races.size() < MAX_RACES) {
            races.add(new Race(earlier, from, to));
        }
    }
}
