package dev.jshmem.global;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds an index's part among parts of any lengths. The indices are cut into many more equal buckets than there are parts.
 * Most buckets then lie within one part, which spares a search and its mispredicted branches.
 */
final class PartTable {
    private static final int BUCKETS_PER_PART = 128;
    private static final int MAX_BUCKETS = 1 << 16;

    /** Of each part, and then the length. */
    private final long[] starts;

    private final int bucketShift;

    /** The owner of each bucket's first index, and then the last part. */
    private final int[] firstOwners;

    /** There is at least one element. */
    PartTable(long[] starts) {
        this.starts = starts;
        int parts = starts.length - 1;
        long lastIndex = starts[parts] - 1;
        long buckets = Math.min(MAX_BUCKETS, (long) parts * BUCKETS_PER_PART);
        bucketShift = Long.SIZE - Long.numberOfLeadingZeros(lastIndex / buckets);
        firstOwners = new int[(int) (lastIndex >>> bucketShift) + 2];
        for (int bucket = 0; bucket < firstOwners.length - 1; bucket++) {
            firstOwners[bucket] = search((long) bucket << bucketShift, 0, parts - 1);
        }
        firstOwners[firstOwners.length - 1] = parts - 1;
    }

    long start(int part) {
        return starts[part];
    }

    int owner(long index) {
        int bucket = (int) (index >>> bucketShift);
        int first = firstOwners[bucket];
        return index < starts[first + 1] ? first : search(index, first + 1, firstOwners[bucket + 1]);
    }

    long fingerprint() {
        return Fingerprints.of(starts);
    }

    /** The first of the parts from {@code low} to {@code high} that ends after the index. */
    private int search(long index, int low, int high) {
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (index < starts[middle + 1]) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartTable that && Arrays.equals(starts, that.starts);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(starts);
    }
}
