package dev.jshmem.knem;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The search for the launcher, on files in the shape of {@code /proc}. The guest's test has the real Yama. */
class YamaTest {
    /** Each ancestor, the parent first, is its id and its environment. Without one, that is not readable. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JSHMEM_PE | 30:A=b 20:A=b                            | 30
            PMIX_RANK | 40:PMIX_RANK=1 30:A=b,PMIX_RANK=1 20:A=b | 20
            PMI_RANK  | 30:PMI_RANK=11 20:A=b                    | 30
            PMI_RANK  | 30:OLD_PMI_RANK=1 20:A=b                 | 30
            PMI_ID    | 30:PMI_ID=1 20 1                         | 20
            PMI_RANK  | 30:PMI_RANK=1 1:A=b                      | 1
            PMI_RANK  | 30:PMI_RANK=1 1                          | 0
            PMI_RANK  | 1:PMI_RANK=1                             | 0
            NO_RANK   | 30:A=b                                   | 0
            """)
    void wrappersAreSkippedAndAStrangeInitIsNeverNamed(String rank, String ancestors, long expected, @TempDir Path proc)
            throws IOException {
        Path child = Files.createDirectory(proc.resolve("self"));
        for (String ancestor : ancestors.split(" ", -1)) {
            String[] parts = ancestor.split(":", 2);
            Files.writeString(child.resolve("status"), "Name:\tsh\nPPid:\t" + parts[0] + "\n");
            child = Files.createDirectory(proc.resolve(parts[0]));
            if (parts.length > 1) {
                String modules = "LOADED=" + "x".repeat(100_000) + "\0";
                Files.writeString(child.resolve("environ"), modules + parts[1].replace(',', '\0') + "\0");
            }
        }
        Files.writeString(child.resolve("status"), "Name:\tinit\nPPid:\t0\n");
        assertEquals(expected, Yama.findLauncher(proc.toString(), Map.of(rank, "1")));
    }
}
