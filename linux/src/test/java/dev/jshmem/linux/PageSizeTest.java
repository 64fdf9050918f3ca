package dev.jshmem.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class PageSizeTest {
    @Test
    void isTheKernels() throws IOException {
        Process getconf = new ProcessBuilder("getconf", "PAGESIZE").start();
        long expected = Long.parseLong(new String(getconf.getInputStream().readAllBytes(), UTF_8).strip());
        assertEquals(expected, Syscall.pageBytes());
        assertEquals(expected, Mapping.PAGE_BYTES);
    }
}
