package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shadows of all memory, within a limit. Nothing is dropped while they fit, as a late thread may still race with it. */
final class Shadows {
    private static final long MOST_BYTES = 128 << 20;
    private static final int RECENT = 64;

    private final Origins origins;
    private final Reports reports;
    private final long limitBytes = Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 8);
    private final Map<Place, Shadow> shadows = new HashMap<>();

    // In front of the map, which is slow for an event that takes tens of nanoseconds.
    private final @Nullable Place[] recentPlaces = new Place[RECENT];
    private final Shadow[] recentShadows = new Shadow[RECENT];

    /** All accesses up to this clock may have been dropped, and the flags that order them. */
    private Clock dropped = Clock.START;

    private long addedBytes;
    private int measurements;

    Shadows(Origins origins, Reports reports) {
        this.origins = origins;
        this.reports = reports;
    }

    Shadow of(int id, int owner, boolean isBuffer) {
        int slot = (id * 7 + owner) & (RECENT - 1);
        Place place = recentPlaces[slot];
        if (place == null || place.id() != id || place.owner() != owner || place.isBuffer() != isBuffer) {
            place = new Place(id, owner, isBuffer);
            recentPlaces[slot] = place;
            recentShadows[slot] = shadows.computeIfAbsent(place, _ -> {
                addedBytes += 10 * Footprint.OBJECT;
                return new Shadow();
            });
        }
        return recentShadows[slot];
    }

    void remove(int block, int owner) {
        shadows.remove(new Place(block, owner, false));
        forgetRecent();
    }

    /** Whether what could order such an access may have been dropped. */
    boolean isTooOld(RecordedAccess access) {
        return access.isKnownTo(dropped);
    }

    /** Notes memory that was taken. It may drop shadows, so callers must ask for theirs again. */
    void grown(long bytes) {
        addedBytes += bytes;
        if (addedBytes < limitBytes / 2) {
            return;
        }
        addedBytes = 0;
        if (measure() > limitBytes) {
            dropComplete();
            if (measure() > limitBytes * 3 / 4) {
                // Accesses and flags go together, so nothing that is left lacks the flag that orders it.
                dropped = origins.knownAnywhere();
                shadows.clear();
                reports.note(
                        "the accesses that not every PE knows to be complete took over " + (limitBytes >> 20)
                                + " MiB. Older ones are forgotten to bound memory, so a conflict with one of them can be missed.");
            }
        }
        forgetRecent();
    }

    private long measure() {
        Footprint footprint = new Footprint(++measurements);
        long trees = 0;
        for (Iterator<Shadow> all = shadows.values().iterator(); all.hasNext(); ) {
            long bytes = all.next().replaceAll(footprint::add);
            trees += bytes;
            if (bytes == 0) {
                all.remove();
            }
        }
        return trees + footprint.bytes();
    }

    private void dropComplete() {
        Clock everywhere = origins.knownEverywhere();
        Map<Integer, Clock> onOwner = new HashMap<>();
        dropped = dropped.join(everywhere);
        shadows.forEach((place, shadow) -> {
            Clock known = place.isBuffer() ? onOwner.computeIfAbsent(place.owner(), origins::knownOn) : everywhere;
            shadow.replaceAll(cell -> cell.without(known));
        });
    }

    private void forgetRecent() {
        Arrays.fill(recentPlaces, null);
        Arrays.fill(recentShadows, new Shadow());
    }
}
