package dev.jshmem.oshrun.cluster;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.base.LaunchException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Every name for {@code --launcher} in the list of {@code released/} is still understood. */
class ReleasedLaunchersTest {
    @ParameterizedTest
    @CsvFileSource(files = "../released/oshrun-launchers.txt", delimiter = '|')
    void everyLauncherIsKnownByItsNames(String names, String source) {
        for (String name : names.split(" ", -1)) {
            String refusal = assertThrows(
                            LaunchException.class, () -> ClusterLauncher.chosen(name, Map.of("PATH", "/nonexistent")))
                    .getMessage();
            assertTrue(refusal.contains("it is not on the PATH") && refusal.contains(source), refusal);
        }
    }
}
