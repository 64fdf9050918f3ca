package dev.jshmem.bootstrap;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.ShmemException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherProtocolTest {
    @ParameterizedTest
    @CsvSource({
        "JSHMEM_PMI_PORT=1 PMI_FD=3 PMIX_NAMESPACE=n SLURM_STEP_NUM_TASKS=4, OSHRUN",
        "PMI_FD=3 PMIX_NAMESPACE=n OMPI_COMM_WORLD_SIZE=2, PMIX",
        "PMI_FD=3 PMIX_NAMESPACE=n MPI_LOCALNRANKS=2, PMI_FD",
        "PMI_FD=3 PMI_PORT=h:1, PMI_PORT",
        "PMIX_NAMESPACE=n SLURM_STEP_NUM_TASKS=4, PMIX",
        "SLURM_PROCID=0 SLURM_NTASKS=4, NONE",
        "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1, NONE"
    })
    void theInnermostLauncherCounts(String variables, LauncherProtocol expected) {
        assertEquals(expected, LauncherProtocol.of(environment(variables)));
    }

    @ParameterizedTest
    @CsvSource({
        "SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4, --mpi=pmi2",
        "PMI_RANK=3 PMI_SIZE=4, wrapper must pass",
        "PMI_RANK=3 PMI_SIZE=4 PMI_CONTROL_PORT=63001 SLURM_STEP_NUM_TASKS=4, --mpi=pmi2",
        "PMI_RANK=3 PMI_SIZE=4 SLURM_STEP_NUM_TASKS=4, unset PMI_SIZE and SLURM_STEP_NUM_TASKS",
        "PMI_RANK=3 PMI_SIZE=4 MPI_LOCALNRANKS=2 SLURM_STEP_NUM_TASKS=2, wrapper must pass",
        "PMI_RANK=3 PMI_SIZE=4 PMI_FD=999999, was closed",
        "PMI_RANK=3 PMI_SIZE=4 PMI_FD=x, not a number",
        "PMI_ID=3 PMI_PORT=nonsense, HOST:PORT"
    })
    void aLauncherWithNoUsableExchangeIsRefused(String variables, String remedy) {
        assertRefused(variables, remedy);
    }

    @ParameterizedTest
    @CsvSource({
        "PMI_FD=3 MPI_LOCALNRANKS=4, true",
        "PMI_FD=3 MPI_LOCALNRANKS=2 OMPI_COMM_WORLD_LOCAL_SIZE=4, false",
        "PMIX_NAMESPACE=n OMPI_COMM_WORLD_LOCAL_SIZE=4, true",
        "PMIX_NAMESPACE=n OMPI_COMM_WORLD_LOCAL_SIZE=3 SLURM_STEP_NUM_TASKS=4 SLURM_STEP_NUM_NODES=1, false",
        "PMIX_NAMESPACE=n SLURM_STEP_NUM_TASKS=4 SLURM_STEP_NUM_NODES=1, true",
        "PMI_FD=3 SLURM_STEP_NUM_TASKS=4 SLURM_STEP_NUM_NODES=2, false",
        "PMI_FD=3, false"
    })
    void theVariablesSayWhetherFourPesShareOneHost(String variables, boolean expected) {
        Map<String, String> environment = environment(variables);
        assertEquals(expected, LauncherProtocol.of(environment).saysOneHost(environment, 4));
    }

    @Test
    void aMissingLibpmixNamesItsPackage() {
        System.setProperty("shmem.pmix_library", "/nonexistent/libpmix.so");
        try {
            assertRefused("PMIX_NAMESPACE=n PMIX_RANK=3", "libpmix2");
        } finally {
            System.clearProperty("shmem.pmix_library");
        }
    }

    private static void assertRefused(String variables, String remedy) {
        String message = assertThrows(ShmemException.class, () -> LauncherProtocol.connect(environment(variables)))
                .getMessage();
        assertTrue(message.startsWith("PE 3: init") && message.contains(remedy), message);
    }

    private static Map<String, String> environment(String variables) {
        Map<String, String> environment = new HashMap<>();
        for (String variable : variables.split(" ", -1)) {
            String[] pair = variable.split("=", 2);
            environment.put(pair[0], pair[1]);
        }
        return environment;
    }
}
