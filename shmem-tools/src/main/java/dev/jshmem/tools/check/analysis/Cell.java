package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known of some bytes: the accesses that a later one could race with, and their flag. It never changes. */
final class Cell {
    static final Cell EMPTY = new Cell(new RecordedAccess[0], null, 0);

    final RecordedAccess[] accesses;
    final @Nullable Flag flag;

    /** Serves as a hash code that costs nothing. */
    final int serial;

    /** The last measurement of memory that counted it. */
    int measured;

    Cell(RecordedAccess[] accesses, @Nullable Flag flag, int serial) {
        this.accesses = accesses;
        this.flag = flag;
        this.serial = serial;
    }

    /** Its accesses after one more. */
    RecordedAccess[] with(RecordedAccess later) {
        RecordedAccess[] kept = new RecordedAccess[accesses.length + 1];
        int count = 0;
        for (RecordedAccess earlier : accesses) {
            if (!earlier.isSupersededBy(later)) {
                kept[count++] = earlier;
            }
        }
        kept[count++] = later;
        return count == kept.length ? kept : Arrays.copyOf(kept, count);
    }

    /** Drops what every PE knows to be complete. Returns null if nothing is left. */
    @Nullable
    Cell without(Clock knownEverywhere) {
        RecordedAccess[] open = Arrays.stream(accesses)
                .filter(access -> !access.isKnownTo(knownEverywhere))
                .toArray(RecordedAccess[]::new);
        Flag kept = flag == null || flag.isSpent(knownEverywhere) ? null : flag;
        if (open.length == 0 && kept == null) {
            return null;
        }
        return open.length == accesses.length && Objects.equals(kept, flag) ? this : new Cell(open, kept, serial);
    }
}
