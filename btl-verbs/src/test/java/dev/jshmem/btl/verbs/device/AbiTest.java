package dev.jshmem.btl.verbs.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.testsupport.HeaderProbe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class AbiTest {
    @Test
    void theBindingMatchesTheHeader(@TempDir Path directory) throws Exception {
        assumeTrue(
                "true".equals(System.getenv("CI"))
                        || (Files.exists(Path.of("/usr/include/infiniband/verbs.h"))
                                && Files.exists(Path.of("/usr/bin/cc"))),
                "needs the packages gcc and libibverbs-dev");
        HeaderProbe probe = new HeaderProbe(Abi.class, _ -> true);
        for (String status : WorkCompletion.STATUSES) {
            probe.claim("IBV_WC_" + status, WorkCompletion.STATUSES.indexOf(status));
        }
        probe.claim("sizeof(struct ibv_grh)", Device.Datagrams.HEADER_BYTES);
        assertTrue(probe.claimCount() > 200, "only " + probe.claimCount() + " claims");
        assertEquals(List.of(), probe.wrongClaims(directory, List.of("infiniband/verbs.h")));
    }
}
