package dev.jshmem.runtime.team;

import dev.jshmem.runtime.collective.Parcel;
import dev.jshmem.runtime.collective.ParcelCollectives;
import java.lang.ref.SoftReference;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The parcels of a team's last all-to-all of values, for the next to write over. Growing them anew would take a loop of
 * such calls longer than the transfers do. The collector may have them when memory is short.
 */
final class SpareParcels {
    private static final long MAX_KEPT_BYTES = 128 << 20;

    /** One parcel for each member, each way. */
    @SuppressWarnings("ArrayRecordComponent")
    record Both(Parcel[] outgoing, Parcel[] incoming) {}

    private final int members;
    private final AtomicReference<@Nullable SoftReference<Both>> kept = new AtomicReference<>();

    SpareParcels(int members) {
        this.members = members;
    }

    /** No other thread gets the same ones. */
    Both take() {
        SoftReference<Both> reference = kept.getAndSet(null);
        Both spares = reference == null ? null : reference.get();
        return spares != null
                ? spares
                : new Both(ParcelCollectives.emptyParcels(members), ParcelCollectives.emptyParcels(members));
    }

    void keep(Parcel[] outgoing, Parcel[] incoming) {
        long bytes = 0;
        for (int member = 0; member < members; member++) {
            bytes += (long) outgoing[member].capacity() + incoming[member].capacity();
        }
        if (bytes <= MAX_KEPT_BYTES) {
            kept.set(new SoftReference<>(new Both(outgoing, incoming)));
        }
    }
}
