package dev.jshmem.runtime.base;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {
    private final Mistakes mistakes = new Mistakes(3);

    @ParameterizedTest
    @CsvSource({"-1, 1", "10, 1", "11, 0", "0, -1", "1, 10", "1, 9223372036854775807", "9223372036854775807, 2"})
    void refusesARangeOutsideTheLength(long index, long count) {
        assertThrows(IndexOutOfBoundsException.class, () -> mistakes.checkRange("put", "the array", index, count, 10));
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "9, 1", "10, 0"})
    void acceptsARangeUpToTheEnd(long index, long count) {
        assertDoesNotThrow(() -> mistakes.checkRange("put", "the array", index, count, 10));
    }

    @Test
    void namesThePeTheOperationTheValueAndTheRemedy() {
        assertEquals(
                "PE 3: get: index 10 is outside the array, whose length is 10. Keep within it.",
                mistakes.outside("get", "the array", 10, 1, 10).getMessage());
    }

    @ParameterizedTest
    @CsvSource({"5, 2, 3, 12", "2, 2, 3, 6", "5, 0, 3, 0", "5, 2, 0, 0", "9223372036854775807, 2, 1, 2"})
    void aSpanEndsWithItsLastBlock(long stride, long blockLength, long blocks, long span) {
        assertEquals(span, mistakes.span("putBlocks", stride, blockLength, blocks));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1", "1, 2, 1", "2, -1, 1", "2, 1, -1", "4611686018427387904, 1, 3"})
    void refusesBlocksThatOverlapOrOverflow(long stride, long blockLength, long blocks) {
        assertThrows(IndexOutOfBoundsException.class, () -> mistakes.span("putBlocks", stride, blockLength, blocks));
    }
}
