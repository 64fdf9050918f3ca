package dev.jshmem.runtime.collective;

import dev.jshmem.spml.memory.Region;

/** A collective's source or destination: this PE's side of it, as a buffer, and for symmetric memory where the others' are. */
public interface Operand {
    Object buffer();

    long bufferOffset();

    /** Whether peers of this host may load and store it: true of the heap and the stage. */
    boolean isMappable();

    /** Symmetric memory only. */
    Region region();

    /** Symmetric memory only: its offset in the region of a team's member, which has this number in the world. */
    long offsetOn(int member, int worldPe);

    /** Symmetric memory only: a hash that is equal on all members for the same place in the same array. */
    long place();
}
