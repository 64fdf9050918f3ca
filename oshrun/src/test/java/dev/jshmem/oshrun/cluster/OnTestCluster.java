package dev.jshmem.oshrun.cluster;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class a cluster of its own. .ci/long runs each subclass again, on newer launchers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnTestCluster {
    TestCluster cluster;

    @BeforeAll
    void startCluster(@TempDir Path scratch) throws IOException {
        cluster = new TestCluster(scratch);
    }

    @AfterAll
    void stopCluster() throws IOException, InterruptedException {
        if (cluster != null) {
            cluster.close();
        }
    }
}
