package dev.jshmem.suite.jobs;

import static dev.jshmem.suite.jobs.GuestBuffer.pattern;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Program;
import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The steps of {@link GuestJob} about memory that must not be registered, or not stay so. For two PEs. */
final class GuestMemory {
    private static final int BYTES = 64 << 10;

    /** The second would meet a registration that the first has left. */
    private static final int ROUNDS = 2;

    /** The guest's only file system that writes pages back to a device. */
    private static final Path DISK = Path.of("/var/tmp");

    private GuestMemory() {}

    /**
     * A file that is written anew gets new pages, and a registration would keep the old ones. And the kernel would not
     * know that the adapter has written to a page, so {@code force()} would skip it.
     */
    static void aMappedFileServesAsABuffer(Shmem shmem) throws IOException {
        SymmetricBytes array = shmem.allocateBytes(BYTES);
        if (shmem.myPe() == 0) {
            try (Arena arena = Arena.ofConfined()) {
                Path input = newFile();
                Path output = newFile();
                MemorySegment in = map(input, arena);
                MemorySegment out = map(output, arena);
                RdmaCounts before = RdmaCounts.of(shmem);
                for (int round = 0; round < ROUNDS; round++) {
                    byte[] data = pattern(BYTES, round);
                    Files.write(input, data);
                    array.put(0, in, 1);
                    shmem.quiet();
                    array.getInto(0, out, 1);
                    assertArrayEquals(data, out.toArray(JAVA_BYTE), "put from one file and got into another");
                    out.force();
                    assertArrayEquals(data, onDisk(output), "on the disk after a get");
                }
                assertEquals(
                        new RdmaCounts(ROUNDS, ROUNDS, 0, 2 * ROUNDS),
                        RdmaCounts.of(shmem).minus(before));
            }
        }
        shmem.barrierAll();
    }

    /** PE 0 exposes a file and PE 1 other memory, so the same calls go by SENDs one way and by RDMA the other. */
    static void aMappedFileServesAsExposedMemory(Shmem shmem) throws IOException {
        boolean hasFile = shmem.myPe() == 0;
        int peer = 1 - shmem.myPe();
        Path file = newFile();
        try (Arena arena = Arena.ofShared()) {
            MemorySegment own = hasFile ? map(file, arena) : arena.allocate(BYTES);
            SymmetricBytes exposed = shmem.expose(own, Protection.READ_WRITE);
            RdmaCounts before = RdmaCounts.of(shmem);
            byte[] seen = new byte[BYTES];
            for (int round = 0; round < ROUNDS; round++) {
                byte[] offered = pattern(BYTES, 2 * round);
                byte[] written = pattern(BYTES, 2 * round + 1);
                if (hasFile) {
                    Files.write(file, offered);
                    own.force();
                } else {
                    own.copyFrom(MemorySegment.ofArray(offered));
                }
                shmem.barrierAll();
                exposed.getInto(0, seen, peer);
                assertArrayEquals(offered, seen, "a get from exposed memory");
                exposed.put(0, written, peer);
                shmem.barrierAll();
                assertArrayEquals(written, own.toArray(JAVA_BYTE), "a put to exposed memory");
                if (hasFile) {
                    own.force();
                    assertArrayEquals(written, onDisk(file), "on the disk after a peer's put");
                }
            }
            long each = hasFile ? ROUNDS : 0;
            assertEquals(
                    new RdmaCounts(each, each, 0, 2 * each),
                    RdmaCounts.of(shmem).minus(before));
            exposed.free();
        }
    }

    /** The refusal fails the job, so it is an embedded one. The memory outlives its arena, to show what has landed. */
    @SuppressWarnings("restricted")
    static void aPutToAClosedArenaIsRefused(Map<String, String> parameters) {
        MemorySegment memory = Arena.ofAuto().allocate(BYTES);
        Program program = shmem -> {
            SymmetricBytes exposed;
            try (Arena arena = Arena.ofShared()) {
                MemorySegment own = shmem.myPe() == 1
                        ? memory.reinterpret(arena, null)
                        : Arena.ofAuto().allocate(BYTES);
                exposed = shmem.expose(own, Protection.READ_WRITE);
                putToPe1(shmem, exposed, 0);
            }
            shmem.barrierAll();
            putToPe1(shmem, exposed, 1);
        };
        JobFailedException failure = assertThrows(JobFailedException.class, () -> Shmem.run(2, parameters, program));
        assertArrayEquals(pattern(BYTES, 0), memory.toArray(JAVA_BYTE), "only the put before the close has landed");
        // The refusal ends the connection at both ends, and either PE may be the first to notice.
        assertTrue(failure.getMessage().matches("(?s).*IBV_WC_(REM_ACCESS|WR_FLUSH)_ERR.*"), failure.getMessage());
    }

    private static void putToPe1(Shmem shmem, SymmetricBytes exposed, int round) {
        if (shmem.myPe() == 0) {
            exposed.put(0, pattern(BYTES, round), 1);
            assertEquals(round + 1, RdmaCounts.of(shmem).puts());
        }
        shmem.barrierAll();
    }

    private static Path newFile() throws IOException {
        return Files.write(Files.createTempFile(DISK, "mapped", null), new byte[BYTES]);
    }

    private static MemorySegment map(Path file, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena);
        }
    }

    /** Reads past the page cache. */
    private static byte[] onDisk(Path file) throws IOException {
        ProcessBuilder dd = new ProcessBuilder("dd", "if=" + file, "iflag=direct", "bs=" + BYTES, "status=none");
        try (InputStream output =
                dd.redirectError(ProcessBuilder.Redirect.INHERIT).start().getInputStream()) {
            return output.readAllBytes();
        }
    }
}
