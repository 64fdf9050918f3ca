package dev.jshmem.bootstrap.watch;

import java.util.BitSet;
import java.util.StringJoiner;

/** Sets of PEs in messages. */
public final class PeSets {
    private PeSets() {}

    /** Such as "PE 3" or "PEs 0-6,9". */
    public static String name(BitSet pes) {
        return (pes.cardinality() == 1 ? "PE " : "PEs ") + ranges(pes);
    }

    /** The kernel's notation for CPUs too. */
    public static String ranges(BitSet numbers) {
        StringJoiner text = new StringJoiner(",");
        for (int first = numbers.nextSetBit(0); first >= 0; ) {
            int end = numbers.nextClearBit(first);
            text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
            first = numbers.nextSetBit(end);
        }
        return text.toString();
    }
}
