package dev.jshmem.runtime.element;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.jshmem.btl.Buffers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class BlocksTest {
    /** More than one pass takes. */
    private static final int BLOCKS = 300;

    private static final int ELEMENTS = (BLOCKS + 1) * (Blocks.MAX_LENGTH + 3);

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @EnumSource
    void copiesBlocksOfEveryLengthAndLeavesTheGaps(ElementType type) {
        try (Arena arena = Arena.ofConfined()) {
            long bytes = (long) ELEMENTS * type.width();
            MemorySegment mapped = arena.allocate(bytes, Long.BYTES);
            for (Object buffer : new Object[] {newArray(type), arena.allocate(bytes)}) {
                for (int length = 1; length <= Blocks.MAX_LENGTH; length++) {
                    int gap = length % 2;
                    check(true, type.width(), buffer, mapped, length, gap);
                    check(false, type.width(), buffer, mapped, length, gap);
                }
                check(true, type.width(), buffer, mapped, 2, 1);
                check(false, type.width(), buffer, mapped, 2, 1);
            }
        }
    }

    private void check(boolean put, int width, Object buffer, MemorySegment mapped, int length, int localGap) {
        MemorySegment local = Buffers.asSegment(buffer);
        MemorySegment source = put ? local : mapped;
        MemorySegment target = put ? mapped : local;
        byte[] data = new byte[(int) source.byteSize()];
        random.nextBytes(data);
        source.copyFrom(MemorySegment.ofArray(data));
        target.fill((byte) 0);
        int localStep = (length + localGap) * width;
        int step = (length + 3) * width;
        byte[] expected = new byte[data.length];
        for (int block = 0; block < BLOCKS; block++) {
            int inBuffer = width + block * localStep;
            int inMapped = block * step;
            System.arraycopy(data, put ? inBuffer : inMapped, expected, put ? inMapped : inBuffer, length * width);
        }

        Blocks.transfer(put, width, buffer, width, localStep, mapped.address(), step, length, BLOCKS);

        assertArrayEquals(expected, target.toArray(JAVA_BYTE), (put ? "put" : "get") + " of length " + length);
    }

    private static Object newArray(ElementType type) {
        return switch (type) {
            case BYTE -> new byte[ELEMENTS];
            case SHORT -> new short[ELEMENTS];
            case INT -> new int[ELEMENTS];
            case LONG -> new long[ELEMENTS];
            case FLOAT -> new float[ELEMENTS];
            case DOUBLE -> new double[ELEMENTS];
        };
    }
}
