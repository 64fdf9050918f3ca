package dev.jshmem.global;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds an index's part among contiguous parts. The indices are cut into many more equal buckets than there are parts.
 * Most buckets then lie within one part, and one load finds it: quicker than a search, or even than a division.
 */
final class PartTable {
    private static final int BUCKETS_PER_PART = 256;
    private static final int MAX_BUCKETS = 1 << 16;
    private static final int SEVERAL = -1;

    /** Of each part, and then the length. */
    private final long[] starts;

    private final int bucketShift;

    /** Of each bucket, or {@link #SEVERAL}. */
    private final int[] owners;

    PartTable(long[] starts) {
        this.starts = starts;
        int parts = starts.length - 1;
        long lastIndex = starts[parts] - 1;
        long buckets = Math.min(MAX_BUCKETS, (long) parts * BUCKETS_PER_PART);
        bucketShift = Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, lastIndex) / buckets);
        owners = new int[(int) (lastIndex >> bucketShift) + 1];
        for (int bucket = 0, part = 0; bucket < owners.length; bucket++) {
            long first = (long) bucket << bucketShift;
            while (first >= starts[part + 1]) {
                part++;
            }
            long last = Math.min(lastIndex, first + ((1L << bucketShift) - 1));
            owners[bucket] = last < starts[part + 1] ? part : SEVERAL;
        }
    }

    long start(int part) {
        return starts[part];
    }

    int owner(long index) {
        int owner = owners[(int) (index >>> bucketShift)];
        return owner >= 0 ? owner : search(index);
    }

    long fingerprint() {
        return Fingerprints.of(starts);
    }

    /** The first part that ends after the index. {@code Arrays.binarySearch} could stop at an empty one. */
    private int search(long index) {
        int low = 0;
        for (int high = starts.length - 2; low < high; ) {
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
