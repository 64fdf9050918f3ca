package dev.jshmem.runtime.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Reduction;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.element.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SignatureTest {
    private static final long SUM_OF_LONGS = Signature.what(Call.REDUCE, ElementType.LONG, Reduction.SUM, 0);

    @Test
    void aSyncMatchesABarrierAndNoOtherKindsMatch() {
        assertEquals(Signature.what(Call.BARRIER), Signature.what(Call.SYNC));
        assertEquals(
                Call.values().length - 1,
                Arrays.stream(Call.values())
                        .mapToLong(Signature::what)
                        .distinct()
                        .count());
    }

    @Test
    void describesTheCall() {
        assertEquals("reduce(SUM) of 3 longs", of(SUM_OF_LONGS, 3, 0).toString());
        assertEquals(
                "broadcast of 1 byte from root 70000",
                of(Signature.what(Call.BROADCAST, ElementType.BYTE, null, 70_000), 1, 0)
                        .toString());
        assertEquals(
                "collect of floats",
                of(Signature.what(Call.COLLECT, ElementType.FLOAT, null, 0), 0, 0)
                        .toString());
        assertEquals("barrier or sync", of(Signature.what(Call.SYNC), 0, 0).toString());
    }

    @Test
    void namesTheArgumentThatDiffers() {
        Signature sum = of(SUM_OF_LONGS, 3, 5);
        assertEquals(Optional.empty(), sum.differingArgument(of(Signature.what(Call.BARRIER), 0, 0)));
        assertEquals(
                Optional.of("the element type"),
                sum.differingArgument(of(Signature.what(Call.REDUCE, ElementType.INT, Reduction.SUM, 0), 3, 5)));
        assertEquals(
                Optional.of("the operator"),
                sum.differingArgument(of(Signature.what(Call.REDUCE, ElementType.LONG, Reduction.MAX, 0), 3, 5)));
        assertEquals(Optional.of("the source's length"), sum.differingArgument(of(SUM_OF_LONGS, 4, 5)));
        assertTrue(sum.differingArgument(of(SUM_OF_LONGS, 3, 6)).orElseThrow().startsWith("the destination,"));
    }

    @Test
    void tellsTheTwoStridesFromTheDestination() {
        assertEquals(Optional.of("the destination's stride"), strided(1, 2, 3).differingArgument(strided(1, 4098, 3)));
        assertEquals(Optional.of("the source's stride"), strided(1, 2, 3).differingArgument(strided(1, 2, 4)));
        assertTrue(strided(1, 2, 3)
                .differingArgument(strided(9, 2, 3))
                .orElseThrow()
                .startsWith("the destination,"));
    }

    @Test
    void survivesATripThroughMemory() {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(ValueLayout.JAVA_LONG, 3).address();
            of(SUM_OF_LONGS, 3, 5).writeTo(address);
            assertFalse(Signature.at(address).differs(SUM_OF_LONGS, 3, 5));
            assertFalse(of(SUM_OF_LONGS, 3, 5).differsFrom(address));
            assertTrue(of(SUM_OF_LONGS, 3, 6).differsFrom(address));
        }
    }

    private static Signature strided(long place, long destinationStride, long sourceStride) {
        return of(
                Signature.what(Call.ALLTOALL_STRIDED, ElementType.LONG, null, 0),
                1,
                Signature.where(place, destinationStride, sourceStride));
    }

    private static Signature of(long what, long count, long where) {
        Signature signature = new Signature();
        signature.set(what, count, where);
        return signature;
    }
}
