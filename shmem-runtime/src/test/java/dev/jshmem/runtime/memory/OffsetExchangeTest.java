package dev.jshmem.runtime.memory;

import static dev.jshmem.runtime.memory.OffsetExchange.encode;
import static dev.jshmem.runtime.memory.OffsetExchange.isOneDistance;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class OffsetExchangeTest {
    private static final long LINES = 1 << 27;

    @Property
    void membersShareADistanceExactlyIfTheirsAreEqual(
            @ForAll @LongRange(min = -LINES, max = LINES - 1) long lines,
            @ForAll @IntRange(max = 62) int bit,
            @ForAll boolean equal) {
        long distance = 64 * lines;
        long other = equal ? distance : distance ^ 1L << bit;
        long findings = 0xff;
        assertEquals(equal, isOneDistance(encode(distance) | encode(other) | findings));
    }

    @Example
    void aDistanceThatTheWordCannotHoldIsNeverShared() {
        for (long distance : new long[] {64 * LINES, -64 * LINES - 64, 1, -1, Long.MAX_VALUE, Long.MIN_VALUE}) {
            assertFalse(isOneDistance(encode(distance)), () -> "distance " + distance);
        }
    }
}
