package dev.jshmem.oshrun;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.Shmem;
import dev.jshmem.oshrun.testing.Launch;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each PE has mount and PID namespaces of its own, and sees its cgroup as the root, with 256 MiB and one core. Files
 * stand in for the kernel's, so nothing enforces the limits. With no view of each other in /proc, the PEs pass their
 * memory over sockets.
 */
class ContainersTest {
    private static final String CONTAINER = """
            set -e
            group=$1/$((JSHMEM_PE % $2)); shift 2
            mkdir -p "$group/memory" "$group/cpu" && mount --bind "$group" /sys/fs/cgroup
            [ "$JSHMEM_PE" != "${group##*/}" ] || (
                cd "$group"
                echo 268435456 | tee memory.max >memory/memory.limit_in_bytes
                echo 100000 100000 >cpu.max
                echo 100000 | tee cpu/cpu.cfs_quota_us >cpu/cpu.cfs_period_us
                touch ready
            )
            until [ -e "$group/ready" ]; do sleep 0.01; done
            exec "$@"
            """;

    public static final class Allocate {
        private Allocate() {}

        public static void main(String[] arguments) {
            Shmem.run(shmem -> {
                try {
                    shmem.allocateBytes(160 << 20);
                    System.out.println("fits, among " + shmem.shared().nPes());
                } catch (HeapExhaustedException e) {
                    System.out.println("too much, among " + shmem.shared().nPes());
                }
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"2, fits, false", "1, too much, true"})
    void aLimitIsDividedAmongThePesThatShareIt(
            String cgroups, String outcome, boolean crowded, @TempDir Path directory) {
        RestrictedTest.requireMountNamespaces();
        Launch.Result result = Launch.oshrun(
                        "-np",
                        "2",
                        "--bind-to",
                        "none",
                        "unshare",
                        "-mpf",
                        "--mount-proc",
                        "sh",
                        "-c",
                        CONTAINER,
                        "sh",
                        directory.toString(),
                        cgroups,
                        Launch.checkout().resolve("bin/oshjava").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Allocate.class.getName())
                .environment("SHMEM_DEBUG", "1")
                .run();
        assertEquals(Collections.nCopies(2, outcome + ", among 2"), result.sortedLines(), result.err());
        assertEquals(
                crowded || Runtime.getRuntime().availableProcessors() == 1,
                result.err().contains("which outnumber the cores"),
                result.err());
    }
}
