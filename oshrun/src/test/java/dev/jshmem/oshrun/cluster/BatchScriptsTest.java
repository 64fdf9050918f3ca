package dev.jshmem.oshrun.cluster;

import static dev.jshmem.oshrun.cluster.TestCluster.hostsIn;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.Scenario;
import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scripts of docs/clusters.md. Slurm is real; for the other schedulers, the test sets their variables. */
class BatchScriptsTest extends OnTestCluster {
    private static final String APP = """
            import dev.jshmem.*;
            void main() {
                Shmem.run(shmem -> {
                    shmem.barrierAll();
                    IO.println("at " + shmem.myPe() + " " + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip());
                });
            }
            """;

    @TempDir
    private Path directory;

    @BeforeEach
    void writeProgram() throws IOException {
        Files.writeString(directory.resolve("App.java"), APP);
    }

    @Test
    void slurm() throws IOException {
        String output = cluster.slurm().submit(script("Slurm"), "--export=ALL,PATH=" + path("srun"));
        assertEquals("far far head head", hostsIn(output), output);
    }

    @Test
    void aDiagnosisRunsInAnAllocation() throws IOException {
        Launch.Result result = cluster.oshrun("srun", List.of("--diagnose")).run();
        assertEquals(0, result.status(), result.toString());
        Processes.assertContains(result.out(), "4 PEs on 2 hosts, from SLURM_JOB_NODELIST", "/srun", "tcp", "vader");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PBS         | PBS_NODEFILE      | head.example.org/head.example.org/far.example.org/far.example.org
            LSF         | LSB_MCPU_HOSTS    | head 2 far 2
            LSF         | LSB_DJOB_HOSTFILE | head/head/far/far
            Grid Engine | PE_HOSTFILE       | head 2 all.q@head UNDEFINED/far 2 all.q@far UNDEFINED
            """)
    void otherSchedulers(String scheduler, String variable, String lines) throws IOException {
        Path file = Files.writeString(directory.resolve("nodes"), lines.replace('/', '\n') + "\n");
        for (String launcher : List.of("hydra", "openmpi")) {
            Launch.Result result = cluster.command(
                            List.of("sh", script(scheduler).toString()))
                    .environment(variable, variable.endsWith("FILE") ? file.toString() : lines)
                    .environment("PBS_O_WORKDIR", directory.toString())
                    .environment("NSLOTS", "4")
                    .environment("PATH", path(launcher))
                    .directory(directory)
                    .run();
            assertEquals("head head far far", hostsIn(result), launcher);
        }
    }

    /** The launcher's pod is not among the hosts. */
    @ParameterizedTest
    @CsvSource({"OMPI_MCA_orte_default_hostfile,' slots=2',openmpi", "HYDRA_HOST_FILE,:2,hydra"})
    void kubernetes(String variable, String slots, String launcher) throws IOException {
        Path hostfile = Files.writeString(
                directory.resolve("hostfile"), "ash.example.org" + slots + "\nbirch.example.org" + slots);
        writeJar();
        Matcher command = Pattern.compile("command: \\[(.*)]").matcher(block("Kubernetes"));
        assertTrue(command.find());
        String line = command.group(1).replace(",", "") + " exchange";
        cluster.takeLogins();
        Launch.Result result = cluster.command(List.of("sh", "-c", line))
                .environment(variable, hostfile.toString())
                .environment("OMPI_MCA_orte_keep_fqdn_hostnames", "true")
                .environment("PATH", path(launcher))
                .directory(directory)
                .run();
        assertEquals(
                List.of("0 of 4 null", "1 of 4 null", "2 of 4 null", "3 of 4 null"),
                result.sortedLines(),
                result.err());
        assertEquals(List.of("ash.example.org", "birch.example.org"), cluster.takeLogins());
    }

    private void writeJar() throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Scenario.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Scenario.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString());
        try (OutputStream file = Files.newOutputStream(directory.resolve("app.jar"))) {
            new JarOutputStream(file, manifest).close();
        }
    }

    /** A PATH on which oshrun is JShmem's, and the launcher is the first that it can use. */
    private String path(String launcher) throws IOException {
        Path bin = Files.createDirectories(directory.resolve(launcher));
        for (String other :
                launcher.equals("openmpi") ? List.of("mpiexec.hydra", "mpiexec.mpich", "mpiexec") : List.<String>of()) {
            assertTrue(Files.writeString(bin.resolve(other), "#!/bin/sh\n")
                    .toFile()
                    .setExecutable(true));
        }
        Path program = Path.of(TestCluster.program(launcher));
        return Launch.checkout().resolve("bin") + ":" + bin + ":"
                + (program.isAbsolute() ? program.getParent() + ":" : "") + System.getenv("PATH");
    }

    private Path script(String scheduler) throws IOException {
        return Files.writeString(directory.resolve("job.sh"), block(scheduler));
    }

    /** The code under a heading. */
    private static String block(String heading) throws IOException {
        Matcher block = Pattern.compile("(?s)\n### " + heading + "\n\n```\\w+\n(.*?)```")
                .matcher(Files.readString(Launch.checkout().resolve("docs/clusters.md")));
        assertTrue(block.find(), heading);
        return block.group(1);
    }
}
