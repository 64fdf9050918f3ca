package dev.jshmem.btl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalBufferTest {
    private static final int MOST_BYTES = 8 << 20;
    private static final MemorySegment OTHER = Arena.global().allocate(MOST_BYTES, Long.BYTES);

    private final LocalBuffer buffer = new LocalBuffer();

    @Test
    void positionsCountFromTheOffset() {
        long[] array = {1, 2, 3, 4};
        buffer.set(array, 8);
        assertTrue(buffer.read(8, OTHER.address(), 8));
        assertTrue(buffer.write(OTHER.address(), 16, 8));
        assertArrayEquals(new long[] {1, 2, 3, 3}, array);
        assertFalse(buffer.isNative());
    }

    @Test
    void anotherThreadMayFillAConfinedSegment() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(JAVA_LONG, 2);
            OTHER.set(JAVA_LONG, 0, 7);
            buffer.set(segment, 8);
            assertTrue(CompletableFuture.supplyAsync(() -> buffer.write(OTHER.address(), 0, 8))
                    .join());
            assertEquals(7, segment.get(JAVA_LONG, 8));
            assertTrue(buffer.isSafeFromClose());
        }
    }

    @Test
    void aClosedArenaIsKeptAsAFailureUntilTheBufferIsSetAgain() {
        try (Arena arena = Arena.ofShared()) {
            buffer.set(arena.allocate(8), 0);
            assertFalse(buffer.isSafeFromClose());
        }
        assertFalse(buffer.read(0, OTHER.address(), 8));
        assertInstanceOf(IllegalStateException.class, buffer.failure());
        buffer.clear();
        assertNull(buffer.failure());
    }

    /** The sizes take each of the ways to copy. */
    @ParameterizedTest
    @ValueSource(ints = {8, 4096, MOST_BYTES})
    void aFileThatIsCutShortIsKeptAsAFailure(int bytes, @TempDir Path directory) throws IOException {
        try (Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(directory.resolve("data"), CREATE, READ, WRITE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
            file.truncate(0);
            buffer.set(mapped, 0);
            assertTrue(buffer.isFileBacked());
            assertFalse(buffer.read(0, OTHER.address(), bytes));
            assertInstanceOf(InternalError.class, buffer.failure());
            buffer.set(mapped, 0);
            assertFalse(buffer.write(OTHER.address(), 0, bytes));
            assertInstanceOf(InternalError.class, buffer.failure());
        }
    }
}
