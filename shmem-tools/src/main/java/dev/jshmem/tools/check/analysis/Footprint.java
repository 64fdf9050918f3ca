package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import org.jspecify.annotations.Nullable;

/** Estimates the memory of the cells that it is shown, counting what they share once. */
final class Footprint {
    /** The bytes of a small object. */
    static final int OBJECT = 40;

    private static final int HEADER = 16;

    private final int measurement;
    private long bytes;

    /** Each measurement has a number of its own, above 0. */
    Footprint(int measurement) {
        this.measurement = measurement;
    }

    static long of(Clock clock) {
        return OBJECT + (long) Long.BYTES * clock.size();
    }

    static long of(@Nullable Object[] references) {
        return HEADER + (long) Integer.BYTES * references.length;
    }

    /** Returns the cell. */
    Cell add(Cell cell) {
        if (cell.measured != measurement) {
            cell.measured = measurement;
            bytes += OBJECT + of(cell.accesses) + (cell.flag == null ? 0 : cell.flag.bytes());
            for (RecordedAccess access : cell.accesses) {
                if (access.measured != measurement) {
                    access.measured = measurement;
                    bytes += OBJECT * (2 + 3L * access.witnessedElements());
                }
            }
        }
        return cell;
    }

    long bytes() {
        return bytes;
    }
}
