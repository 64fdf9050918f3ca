package dev.jshmem.global;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.function.Executable;

/** Short distributions against a list of owners, and the longest against exact arithmetic. */
class DistributionProperties {
    @Property(tries = 200)
    void blockGivesTheFirstPartsOneMore(
            @ForAll @IntRange(max = 200) int length, @ForAll @IntRange(min = 1, max = 12) int pes) {
        long[] lengths = new long[pes];
        IntStream.range(0, length).forEach(element -> lengths[element % pes]++);
        assertContiguous(Distribution.block(length, pes), lengths);
        assertEquals(Distribution.block(length, pes), Distribution.ofLengths(lengths));
    }

    /** Squares give tiny parts beside long ones, which then share a bucket of the table. */
    @Property(tries = 100)
    void partsHaveTheGivenLengths(@ForAll @Size(min = 1, max = 12) List<@IntRange(max = 90) Integer> roots) {
        long[] lengths = roots.stream().mapToLong(root -> (long) root * root).toArray();
        assertContiguous(Distribution.ofLengths(lengths), lengths);
    }

    @Property(tries = 200)
    void blocksAreDealtInTurn(
            @ForAll @IntRange(max = 200) int length,
            @ForAll @IntRange(min = 1, max = 40) int block,
            @ForAll @IntRange(min = 1, max = 12) int pes) {
        assertOwners(Distribution.blockCyclic(length, block, pes), length, pes, index -> index / block % pes);
        assertOwners(Distribution.cyclic(length, pes), length, pes, index -> index % pes);
    }

    @Property
    void aDivisorIsExact(@ForAll @LongRange long dividend, @ForAll @LongRange(min = 1) long divisor) {
        long multiple = Long.MAX_VALUE / divisor * divisor;
        for (long value : new long[] {dividend, Long.MAX_VALUE - dividend, multiple, multiple - 1}) {
            assertEquals(value / divisor, Divisor.of(divisor).divide(value));
        }
    }

    @Property
    void nothingOverflows(
            @ForAll @LongRange(max = Long.MAX_VALUE - 1) long shortfall,
            @ForAll @LongRange long place,
            @ForAll @LongRange(min = 1) long block,
            @ForAll @IntRange(min = 1) int pes) {
        long length = Long.MAX_VALUE - shortfall;
        for (long index : new long[] {place % length, length - 1 - place % length}) {
            Distribution dealt = Distribution.blockCyclic(length, block, pes);
            int owner = (int) (index / block % pes);
            BigInteger[] turns = BigInteger.valueOf(length)
                    .divideAndRemainder(BigInteger.valueOf(block).multiply(BigInteger.valueOf(pes)));
            BigInteger last = turns[1].subtract(BigInteger.valueOf(block).multiply(BigInteger.valueOf(owner)));
            long partLength = turns[0].longValue() * block
                    + last.max(BigInteger.ZERO).min(BigInteger.valueOf(block)).longValue();
            assertLocated(dealt, index, owner, index / block / pes * block + index % block);
            assertEquals(partLength, dealt.length(owner));

            Distribution even = Distribution.block(length, pes);
            owner = even.owner(index);
            long start = owner * (length / pes) + Math.min(owner, length % pes);
            assertEquals(start, even.start(owner));
            assertEquals(length / pes + (owner < length % pes ? 1 : 0), even.length(owner));
            assertLocated(even, index, owner, index - start);

            assertLocated(Distribution.ofLengths(0, index, 0, length - index, 0), index, 3, 0);
            assertLocated(Distribution.ofLengths(index + 1, 0, length - index - 1), index, 0, index);
        }
    }

    @Example
    void theyAreValuesThatPrintAsTheirCalls() {
        long[] lengths = {1, 0, 11};
        List<Distribution> all = List.of(
                Distribution.block(12, 3),
                Distribution.block(12, 4),
                Distribution.cyclic(12, 3),
                Distribution.blockCyclic(12, 2, 3),
                Distribution.ofLengths(lengths),
                Distribution.ofLengths(0, 1, 11));
        lengths[0] = 5;
        assertEquals(
                "[block(12, 3), block(12, 4), cyclic(12, 3), blockCyclic(12, 2, 3), ofLengths(1, 0, 11), ofLengths(0, 1, 11)]",
                all.toString());
        for (int i = 0; i < all.size(); i++) {
            for (Distribution earlier : all.subList(0, i)) {
                assertNotEquals(earlier, all.get(i));
                assertNotEquals(earlier.fingerprint(), all.get(i).fingerprint());
            }
        }
        assertEquals(all.get(2), Distribution.blockCyclic(12, 1, 3));
        assertEquals(all.get(4), Distribution.ofLengths(1, 0, 11));
        assertEquals(all.get(0).hashCode(), Distribution.ofLengths(4, 4, 4).hashCode());
        assertTrue(Distribution.ofLengths(LongStream.range(0, 1000).toArray())
                .toString()
                .endsWith("15, and 984 more)"));
    }

    @Example
    void badArgumentsAreNamed() {
        Class<IllegalArgumentException> argument = IllegalArgumentException.class;
        Distribution cyclic = Distribution.cyclic(5, 2);
        assertRefused(argument, "the length is -1", () -> Distribution.block(-1, 2));
        assertRefused(argument, "the number of PEs is 0", () -> Distribution.cyclic(1, 0));
        assertRefused(argument, "the block's length is 0", () -> Distribution.blockCyclic(1, 0, 1));
        assertRefused(argument, "the number of lengths is 0", Distribution::ofLengths);
        assertRefused(argument, "the length for PE 1 is -2", () -> Distribution.ofLengths(3, -2));
        assertRefused(argument, "up to PE 1 add up to 2^63", () -> Distribution.ofLengths(Long.MAX_VALUE, 1));
        assertRefused(argument, "no PE 2 in cyclic(5, 2)", () -> cyclic.length(2));
        assertRefused(argument, "no PE -1", () -> cyclic.globalIndex(0, -1));
        assertRefused(argument, "no PE 2", () -> Distribution.block(5, 2).start(2));
        assertRefused(IndexOutOfBoundsException.class, "index 5 is outside", () -> cyclic.owner(5));
        assertRefused(IndexOutOfBoundsException.class, "index -1 is outside", () -> cyclic.localIndex(-1));
        assertRefused(IndexOutOfBoundsException.class, "local index 2", () -> cyclic.globalIndex(2, 1));
        assertRefused(UnsupportedOperationException.class, "not contiguous", () -> cyclic.start(0));
    }

    private static void assertContiguous(Distribution distribution, long[] lengths) {
        int[] owners = IntStream.range(0, lengths.length)
                .flatMap(pe -> IntStream.generate(() -> pe).limit(lengths[pe]))
                .toArray();
        assertOwners(distribution, owners.length, lengths.length, index -> owners[index]);
        for (int pe = 0; pe < lengths.length; pe++) {
            assertEquals(LongStream.of(lengths).limit(pe).sum(), distribution.start(pe));
        }
    }

    private static void assertOwners(Distribution distribution, int length, int pes, IntUnaryOperator owners) {
        assertEquals(length, distribution.length());
        assertEquals(pes, distribution.nPes());
        long[] seen = new long[pes];
        for (int index = 0; index < length; index++) {
            assertEquals(seen[index % pes], distribution.countBelow(index, index % pes));
            int owner = owners.applyAsInt(index);
            assertLocated(distribution, index, owner, seen[owner]++);
        }
        for (int pe = 0; pe < pes; pe++) {
            assertEquals(seen[pe], distribution.length(pe));
        }
    }

    private static void assertLocated(Distribution distribution, long index, int owner, long localIndex) {
        assertEquals(owner, distribution.owner(index));
        assertEquals(localIndex, distribution.localIndex(index));
        assertEquals(index, distribution.globalIndex(localIndex, owner));
    }

    private static void assertRefused(Class<? extends Exception> expected, String words, Executable call) {
        String message = assertThrows(expected, call).getMessage();
        assertTrue(message.contains(words), message);
    }
}
