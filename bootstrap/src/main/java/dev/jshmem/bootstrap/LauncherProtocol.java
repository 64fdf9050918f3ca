package dev.jshmem.bootstrap;

import dev.jshmem.ShmemException;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The protocol that this process's launcher offers, as the environment shows. */
enum LauncherProtocol {
    OSHRUN,
    PMIX,
    PMI_FD,
    PMI_PORT,
    NONE;

    private static final String SLURM_STEP_SIZE = "SLURM_STEP_NUM_TASKS";

    /** Not SLURM_NTASKS, which a batch script has too: it is the allocation's size, and the script runs once. */
    private static final List<String> SIZE_VARIABLES = List.of("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", SLURM_STEP_SIZE);

    /**
     * Launchers nest: mpirun and mpiexec start their daemons with srun, whose variables reach the PEs as well. The
     * innermost launcher is the one that counts.
     *
     * @throws ShmemException if this is one of several processes that have no way to find each other
     */
    static LauncherProtocol of(Map<String, String> environment) {
        if (environment.containsKey(OshrunProtocol.PORT_VARIABLE)) {
            return OSHRUN;
        }
        boolean pmix = environment.containsKey("PMIX_NAMESPACE");
        if (pmix && (environment.containsKey("OMPI_COMM_WORLD_SIZE") || environment.containsKey("PRTE_LAUNCHED"))) {
            return PMIX;
        }
        // Of these launchers only Hydra offers a port, so a descriptor beside it is an outer launcher's.
        if (environment.containsKey("PMI_PORT")) {
            return PMI_PORT;
        }
        if (environment.containsKey("PMI_FD")) {
            return PMI_FD;
        }
        if (pmix) {
            return PMIX;
        }
        requireAlone(environment);
        return NONE;
    }

    /** Returns null if there is no launcher. */
    static @Nullable ProcessBootstrap connect(Map<String, String> environment) {
        LauncherProtocol protocol = of(environment);
        if (protocol == OSHRUN) {
            return OshrunBootstrap.connect(environment);
        }
        return protocol == NONE ? null : ClusterBootstrap.connect(protocol, environment);
    }

    /** Whether the innermost launcher's variables put all {@code size} PEs on this host. */
    boolean saysOneHost(Map<String, String> environment, int size) {
        String localSize = environment.get(this == PMIX ? "OMPI_COMM_WORLD_LOCAL_SIZE" : "MPI_LOCALNRANKS");
        if (localSize != null) {
            return localSize.equals(Integer.toString(size));
        }
        return size == 1
                || (Integer.toString(size).equals(environment.get(SLURM_STEP_SIZE))
                        && "1".equals(environment.get("SLURM_STEP_NUM_NODES")));
    }

    /** The PE's number for a message, before any launcher has confirmed it. */
    static String presumedPe(Map<String, String> environment) {
        for (String name : List.of("OMPI_COMM_WORLD_RANK", "PMI_ID", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID")) {
            String value = environment.get(name);
            if (value != null) {
                return "PE " + value;
            }
        }
        return "A PE";
    }

    private static void requireAlone(Map<String, String> environment) {
        List<String> names = sizesAboveOne(environment);
        if (!names.isEmpty()) {
            String size = environment.get(names.getFirst());
            String remedy = startedBySrun(environment)
                    ? "Give srun --mpi=pmix or --mpi=pmi2. HPE Cray's default, cray_shasta, offers neither."
                    : "A wrapper must pass the PMI_ and PMIX_ variables on unchanged.";
            throw new ShmemException(presumedPe(environment) + ": init: the launcher started " + size
                    + " processes, but offers them neither PMI-1 nor PMIx to find each other. " + remedy
                    + " To run each as a job of one PE, unset " + String.join(" and ", names) + ".");
        }
    }

    private static List<String> sizesAboveOne(Map<String, String> environment) {
        List<String> names = new ArrayList<>();
        for (String name : SIZE_VARIABLES) {
            if (!environment.getOrDefault(name, "1").equals("1")) {
                names.add(name);
            }
        }
        return names;
    }

    /**
     * Whether srun started the processes itself, and no mpirun or mpiexec did inside its step. PMI_SIZE does not tell,
     * since the default plugin of HPE Cray's Slurm sets it for a protocol of its own.
     */
    private static boolean startedBySrun(Map<String, String> environment) {
        return environment.containsKey(SLURM_STEP_SIZE)
                && !environment.containsKey("MPI_LOCALNRANKS")
                && !environment.containsKey("OMPI_COMM_WORLD_SIZE");
    }
}
