package dev.jshmem.btl.ofi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.testsupport.HeaderProbe;
import java.lang.foreign.StructLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** With {@code jshmem.newer}, the headers are those of libfabric 2 in that directory. */
@Timeout(120)
class FabricAbiTest {
    private static final List<StructLayout> WHOLE = List.of(
            FabricAbi.CONTEXT,
            FabricAbi.COMPLETION,
            FabricAbi.RMA_MESSAGE,
            FabricAbi.LOCAL_RANGE,
            FabricAbi.REMOTE_RANGE);

    @Test
    void theBindingMatchesTheHeaders(@TempDir Path directory) throws Exception {
        String newer = System.getProperty("jshmem.newer");
        Path include = Path.of(newer == null ? "/usr/include" : newer + "/fabric-headers/usr/include");
        assumeTrue(
                "true".equals(System.getenv("CI"))
                        || (Files.exists(include.resolve("rdma/fabric.h")) && Files.exists(Path.of("/usr/bin/cc"))),
                "needs the packages gcc and libfabric-dev");
        HeaderProbe probe = new HeaderProbe(FabricAbi.class, WHOLE::contains);
        if (newer != null) {
            probe.claim("FI_MAJOR_VERSION", 2);
        }
        // The library reads or fills these to their end, for which their memory has this much room.
        for (String type : List.of("fi_av_attr", "fi_cq_attr", "fi_cq_err_entry")) {
            probe.claim("sizeof(struct " + type + ") <= 256", 1);
        }
        assertTrue(probe.claimCount() > 200, "only " + probe.claimCount() + " claims");
        Files.createSymbolicLink(directory.resolve("rdma"), include.resolve("rdma")); // with this machine's C library
        List<String> headers = List.of("rdma/fabric.h", "rdma/fi_cm.h", "rdma/fi_errno.h", "rdma/fi_rma.h");
        assertEquals(List.of(), probe.wrongClaims(directory, headers, "-I" + directory));
    }
}
