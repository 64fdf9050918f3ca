package dev.jshmem.oshrun.cluster;

import static dev.jshmem.oshrun.Processes.readUntil;
import static dev.jshmem.oshrun.Processes.signal;
import static dev.jshmem.oshrun.cluster.TestCluster.words;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.Processes;
import dev.jshmem.oshrun.testing.Launch;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a signal to oshrun does to the PEs, on this host and through each launcher. */
class SignalsTest extends OnTestCluster {
    private static final String LOCAL = "local";

    /** Only PE 1 listens, and only its hook is slow. */
    private static final String PROGRAM = """
            import dev.jshmem.*;
            import sun.misc.Signal;
            void main(String[] arguments) {
                Shmem.run(shmem -> {
                    int me = shmem.myPe();
                    for (String name : me == 1 ? List.of("USR1", "USR2") : List.<String>of()) {
                        Signal.handle(new Signal(name), signal -> IO.println("heard " + signal.getName()));
                    }
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                        try {
                            Thread.sleep(me * Long.parseLong(arguments[0]));
                            Files.writeString(Path.of("saved." + me), "");
                        } catch (Exception e) {
                            e.printStackTrace();
                        }
                    }));
                    shmem.barrierAll();
                    IO.println("pid " + ProcessHandle.current().pid());
                    while (!Files.exists(Path.of("finish"))) {
                        Thread.sleep(20);
                    }
                });
            }
            """;

    @TempDir
    private Path directory;

    private Process process;
    private long oshrun;
    private BufferedReader out;
    private List<Long> pes = List.of();

    @AfterEach
    void endJob() throws InterruptedException {
        if (process != null && process.isAlive()) {
            ProcessHandle.of(oshrun).ifPresent(ProcessHandle::destroyForcibly);
        }
        Processes.assertAllEnd(pes);
        pes = List.of();
    }

    static Stream<String> launchers() {
        return Stream.concat(Stream.of(LOCAL), TestCluster.allLaunchers().stream());
    }

    @ParameterizedTest
    @MethodSource("launchers")
    void aWarningIsHeardByThePeThatListensAndHarmsNoOther(String launcher) throws Exception {
        start(launcher, "Warned.java 0");
        signal("USR1", oshrun);
        readUntil(out, "heard USR1");
        signal("USR2", oshrun);
        if (launcher.equals("hydra")) {
            readUntil(process.errorReader(), "cannot pass SIGUSR2 on");
            signal("USR2", pes.get(0));
            signal("USR2", pes.get(1));
        }
        readUntil(out, "heard USR2");
        String errors = finish();
        assertFalse(errors.contains("warning"), errors);
    }

    @Test
    void aWarningPassesAWrapperThatItWouldKill() throws Exception {
        Path wrapper = Files.writeString(directory.resolve("wrapper"), "trap 'echo done' EXIT; \"$@\"");
        start(LOCAL, "bash " + wrapper + " " + Launch.checkout().resolve("bin/oshjava") + " Warned.java 0");
        signal("USR2", oshrun);
        readUntil(out, "heard USR2");
        finish();
    }

    @ParameterizedTest
    @MethodSource("launchers")
    void thePesStopAndGoOnWithOshrun(String launcher) throws Exception {
        start(launcher, "Warned.java 0");
        signal("TSTP", oshrun);
        awaitStopped(oshrun, true);
        if (launcher.equals("hydra")) {
            readUntil(process.errorReader(), "cannot pass SIGTSTP on");
        } else {
            for (long pe : pes) {
                awaitStopped(pe, true);
            }
        }
        signal("CONT", oshrun);
        for (long pe : pes) {
            awaitStopped(pe, false);
        }
        finish();
    }

    @ParameterizedTest
    @MethodSource("launchers")
    void aSlowHookGetsTheTimeThatTheUserAllows(String launcher) throws Exception {
        start(launcher, "--mca odls_base_sigkill_timeout 5 Warned.java 2000");
        signal("TERM", oshrun);
        process.waitFor();
        Processes.assertAllEnd(pes);
        assertTrue(Files.exists(directory.resolve("saved.0")) && Files.exists(directory.resolve("saved.1")));
    }

    @Test
    void soItDoesInsideAWrapperUnderOpenMpi() throws Exception {
        Path wrapper = Files.writeString(directory.resolve("wrapper"), "\"$@\"; exit");
        String oshjava = Launch.checkout().resolve("bin/oshjava").toString();
        start("openmpi", "--mca odls_base_sigkill_timeout 5 sh " + wrapper + " " + oshjava + " Warned.java 2000");
        signal("TERM", oshrun);
        process.waitFor();
        assertTrue(Files.exists(directory.resolve("saved.1")));
    }

    /** As from Ctrl-C, or a scheduler. The launcher must not take oshrun's signal for a second one. */
    @ParameterizedTest
    @MethodSource("dev.jshmem.oshrun.cluster.TestCluster#launchers")
    void aSignalToOshrunAndItsChildrenEndsThePesInOrder(String launcher) throws Exception {
        start(launcher, "Warned.java 0");
        List<Long> group = Stream.concat(process.children(), Stream.of(process.toHandle()))
                .map(ProcessHandle::pid)
                .toList();
        Launch.command(Path.of("sh"), "-c", "kill -TERM " + group.toString().replaceAll("[^0-9]+", " "))
                .run();
        process.waitFor();
        assertTrue(Files.exists(directory.resolve("saved.0")) && Files.exists(directory.resolve("saved.1")));
    }

    /** Under Open MPI, the time for hooks puts a shell around each PE. */
    @Test
    void thatTimeChangesNeitherInputNorStatus() throws IOException {
        List<String> arguments = words("--mca odls_base_sigkill_timeout 1 -H far sh -c");
        arguments.add("cat; exit 3");
        Launch.Result result =
                cluster.oshrun("openmpi", arguments).input("typed\n").run();
        assertEquals(List.of(3, "typed\n"), List.of(result.status(), result.out()), result.err());
    }

    @ParameterizedTest
    @MethodSource("launchers")
    void aHookThatNeverEndsIsKilled(String launcher) throws Exception {
        start(launcher, "Warned.java 999999999");
        signal("TERM", oshrun);
        process.waitFor();
        Processes.assertAllEnd(pes);
        assertFalse(Files.exists(directory.resolve("saved.1")));
    }

    private void start(String launcher, String program) throws IOException {
        Files.writeString(directory.resolve("Warned.java"), PROGRAM);
        Launch launch = launcher.equals(LOCAL)
                ? Launch.oshrun(words("-np 2 " + program).toArray(String[]::new))
                : cluster.oshrun(launcher, words("-H head,far " + program));
        process = launch.directory(directory).start();
        out = process.inputReader();
        pes = Processes.named(readUntil(out, "pid ") + readUntil(out, "pid "));
        // In an allocation, oshrun is the child of salloc's shell.
        oshrun = launcher.equals("srun")
                ? process.children()
                        .flatMap(ProcessHandle::children)
                        .findFirst()
                        .orElseThrow()
                        .pid()
                : process.pid();
    }

    /** Lets the job end, which must succeed, and returns the rest of its standard error. */
    private String finish() throws IOException, InterruptedException {
        Files.writeString(directory.resolve("finish"), "");
        String errors = String.join("\n", process.errorReader().lines().toList());
        assertEquals(0, process.waitFor(), errors);
        return errors;
    }

    private static void awaitStopped(long pid, boolean stopped) throws InterruptedException {
        while (Machine.read("/proc/" + pid + "/stat").contains(") T ") != stopped) {
            Thread.sleep(10);
        }
    }
}
