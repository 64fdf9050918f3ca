package dev.jshmem.oshrun.program;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.base.LaunchException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramCacheTest {
    @TempDir
    Path home;

    private Path directory;
    private ProgramCache cache;

    @BeforeEach
    void openTheDefaultCache() throws LaunchException {
        directory = home.resolve(".cache/jshmem");
        cache = ProgramCache.of(Map.of("HOME", home.toString()));
    }

    @Test
    void theVariablesChooseThePlaceOrNone() throws Exception {
        ProgramCache.of(Map.of("HOME", home.toString(), "XDG_CACHE_HOME", home + "/x"))
                .store("key", program(1, 1));
        assertTrue(Files.isDirectory(home.resolve("x/jshmem")));
        assertFalse(Files.exists(directory));
        assertNull(ProgramCache.of(Map.of("HOME", home.toString(), ProgramCache.VARIABLE, "Off")));
        assertNull(ProgramCache.of(Map.of("HOME", home + "/missing")));
        assertNull(ProgramCache.of(Map.of()));
        String refusal = assertThrows(LaunchException.class, () -> ProgramCache.of(Map.of(ProgramCache.VARIABLE, "of")))
                .getMessage();
        assertTrue(refusal.startsWith("JSHMEM_SOURCE_CACHE is 'of'"), refusal);
    }

    @Test
    void onlyTheUserCanReadOrWriteIt() throws IOException {
        cache.store("key", program(1, 1));
        assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(files().getFirst())));
    }

    @Test
    void whatOthersCouldHaveWrittenIsNotUsed() throws IOException {
        cache.store("key", program(1, 1));
        Files.setPosixFilePermissions(files().getFirst(), PosixFilePermissions.fromString("rw--w----"));
        assertNull(cache.find("key"));
        cache.store("key", program(1, 1));
        assertNotNull(cache.find("key"));
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx---rwx"));
        assertNull(cache.find("key"));
        cache.store("another", program(1, 1));
        assertEquals(1, files().size());
    }

    @Test
    void aFileThatIsDamagedAnywhereOrCutShortIsNotUsed() throws IOException {
        cache.store("key", program(1, 20));
        Path file = files().getFirst();
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x40;
            for (byte[] content : List.of(damaged, Arrays.copyOf(whole, at))) {
                Files.write(file, content);
                assertNull(cache.find("key"), "at " + at);
            }
        }
        Files.write(file, whole);
        assertNotNull(cache.find("key"));
    }

    @Test
    void aFileOfAnotherVersionOrKeyIsNotUsed() throws IOException {
        byte[] entry = CacheEntry.encode("key", program(1, 1));
        assertNull(CacheEntry.decode("kez", entry));
        int end = entry.length - Long.BYTES;
        ByteBuffer.wrap(entry).putInt(0, CacheEntry.VERSION + 1);
        ByteBuffer.wrap(entry).putLong(end, Checksum.of(entry, end));
        assertNull(CacheEntry.decode("key", entry));
    }

    @Test
    void theLeastRecentlyUsedOfTooManyFilesGoAndStrangersStay() throws IOException {
        for (int key = 0; key < ProgramCache.MAX_FILES - 1; key++) {
            cache.store("key " + key, program(1, 1));
        }
        Path draft = Files.createFile(directory.resolve("0123456789abcdef.program.0123456789abcdef"));
        Path stranger = Files.createFile(directory.resolve("notes.program"));
        for (Path file : files()) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(file.equals(draft) ? 0 : 1000));
        }
        assertNotNull(cache.find("key 0"));
        for (int key = 0; key < 100; key++) {
            cache.store("new " + key, program(1, 1));
        }
        assertEquals(ProgramCache.MAX_FILES + 1, files().size());
        assertTrue(Files.exists(stranger) && !Files.exists(draft));
        assertNotNull(cache.find("key 0"));
    }

    @Test
    void itsBytesAreBounded() throws IOException {
        cache.store("too large", program(1, ProgramCache.MAX_FILE_BYTES));
        assertNull(cache.find("too large"));
        for (int key = 0; key < 9; key++) {
            cache.store("key " + key, program(1, 10 << 20));
            assertTrue(
                    files().stream().mapToLong(file -> file.toFile().length()).sum() <= ProgramCache.MAX_BYTES);
            assertNotNull(cache.find("key " + key));
        }
    }

    @Test
    void aReaderGetsOneWritersWholeProgram() throws IOException {
        cache.store("key", program(0, 1));
        IntStream.range(1, 400).parallel().forEach(turn -> {
            cache.store("key", program(turn, 1 + 300 * turn));
            CompiledProgram found = cache.find("key");
            int writer = Integer.parseInt(found.mainClass());
            assertArrayEquals(program(writer, 1 + 300 * writer).jar(), found.jar());
        });
        assertEquals(1, files().size());
    }

    private static CompiledProgram program(int number, int bytes) {
        byte[] jar = new byte[bytes];
        Arrays.fill(jar, (byte) number);
        return new CompiledProgram(jar, Integer.toString(number), List.of("-option"), List.of());
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
