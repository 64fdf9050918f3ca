package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.Shmem;
import dev.jshmem.ShmemException;
import dev.jshmem.suite.harness.StandardError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verbs on a host without a device. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NoRdmaTest {
    @RegisterExtension
    final StandardError err = new StandardError();

    @BeforeAll
    static void noDevice() {
        String[] devices = new File("/sys/class/infiniband").list();
        assumeTrue(devices == null || devices.length == 0, "this host has an RDMA device");
    }

    @Test
    void tcpTakesItsPlaceInSilenceAndTheLibraryIsNotLoaded() throws IOException {
        Shmem.run(2, Map.of("btl", "^vader"), shmem -> {
            shmem.barrierAll();
            assertTrue(shmem.counters().get("tcp.bytes.sent") > 0);
        });
        assertEquals("", err.text());
        assertFalse(Files.readString(Path.of("/proc/self/maps")).contains("libibverbs"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"verbs,self", "openib,tcp,self"})
    void askedForByNameItSaysSo(String btl) {
        String message = assertThrows(ShmemException.class, () -> Shmem.run(2, Map.of("btl", btl), Shmem::barrierAll))
                .getMessage();
        assertTrue(message.contains("verbs was asked for, but no RDMA device was found"), message);
    }
}
