package dev.jshmem.oshrun;

import static dev.jshmem.oshrun.Processes.assertAllEnd;
import static dev.jshmem.oshrun.Processes.readUntil;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.testsupport.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Short jobs, side by side, in each of which a process is killed at a random moment. A job's number and the run's seed
 * decide its transport, its victim and the moment. {@code soak.jobs} and {@code soak.first} choose the numbers.
 */
@Execution(ExecutionMode.CONCURRENT)
class SoakTest {
    private static final int PES = 3;
    private static final List<String> SIGNALS = List.of("KILL", "KILL", "TERM", "HUP");
    private static final List<String> TRANSPORTS =
            List.of("btl vader,self", "btl tcp,self", "spml_put_via_send 1", "btl tcp,self");

    /** What a job prints as it gets on. A kill follows one of these, so all phases are hit on a machine of any speed. */
    private static final int MILESTONES = 3;

    private static final AtomicInteger STARTED = new AtomicInteger();

    static IntStream numbers() {
        int first = Integer.getInteger("soak.first", 0);
        return IntStream.range(first, first + Integer.getInteger("soak.jobs", 6));
    }

    /** The victim never ends by itself, so every job has a PE killed. */
    @ParameterizedTest
    @MethodSource("numbers")
    void aKilledPeEndsTheJob(int number, @TempDir Path directory) {
        check("aKilledPeEndsTheJob", number, random -> {
            int pe = random.nextInt(PES);
            try (Job job = new Job(number, pe, directory)) {
                String moment = job.awaitMoment(random);
                int status = job.endBy("KILL", job.awaitPe(pe), "PE " + pe + moment);
                assertEquals(128 + 9, status, job::errors);
            }
        });
    }

    /** The victim is the launcher or any process below it. */
    @ParameterizedTest
    @MethodSource("numbers")
    void nothingHangsOrIsLeft(int number, @TempDir Path directory) {
        check("nothingHangsOrIsLeft", number, random -> {
            try (Job job = new Job(number, -1, directory)) {
                String moment = job.awaitMoment(random);
                List<ProcessHandle> below = job.launcher.descendants().toList();
                boolean launcher = random.nextInt(3) == 0 || below.isEmpty();
                String signal = SIGNALS.get(random.nextInt(SIGNALS.size()));
                ProcessHandle victim = launcher ? job.launcher.toHandle() : below.get(random.nextInt(below.size()));
                job.endBy(
                        signal,
                        victim,
                        (launcher ? "the launcher" : victim.info().command().orElse("nobody")) + moment);
            }
        });
    }

    private static void check(String method, int number, ThrowingConsumer<SplittableRandom> test) {
        SplittableRandom random = new SplittableRandom(Replay.SEED * 1_000_003 + number);
        assertDoesNotThrow(
                () -> assertTimeoutPreemptively(Duration.ofMinutes(2), () -> test.accept(random)),
                Replay.command(SoakTest.class, method, Map.of("soak.first", number, "soak.jobs", 1)) + "\n");
    }

    private static final class Job implements AutoCloseable {
        /** Every process of the job has this among its arguments, and to sleep it is a time. */
        private final String mark = "600." + ProcessHandle.current().pid() + "0" + STARTED.incrementAndGet() + "1";

        private final String name;
        private final Path directory;
        private final Process launcher;

        Job(int number, int lingeringPe, Path directory) {
            String transport = TRANSPORTS.get(number % TRANSPORTS.size());
            this.name = "soak " + number + " of seed " + Replay.SEED + ", " + transport;
            this.directory = directory;
            launcher = Launch.job(PES, Ring.class, mark, Integer.toString(lingeringPe))
                    .option(Faults.QUICK_JVM)
                    .option(("--mca " + transport).split(" ", -1))
                    .directory(directory)
                    .environment("HOME", directory.toString())
                    .environment("TMPDIR", directory.toString())
                    .start();
        }

        /** Returns the moment in words. */
        String awaitMoment(SplittableRandom random) throws IOException, InterruptedException {
            int milestone = random.nextInt(MILESTONES + 1);
            int millis = random.nextInt(milestone == MILESTONES ? 50 : 400);
            if (milestone > 0) {
                readUntil(launcher.inputReader(), "milestone " + milestone);
            }
            Thread.sleep(millis);
            return ", " + millis + " ms after milestone " + milestone;
        }

        /** A PE's own children have its variables too, so only the launcher's are looked at. */
        ProcessHandle awaitPe(int pe) throws InterruptedException {
            String variable = OshrunProtocol.RANK_VARIABLE + "=" + pe;
            for (; launcher.isAlive(); Thread.sleep(1)) {
                for (ProcessHandle child : launcher.children().toList()) {
                    if (has(child, "environ", variable)) {
                        return child;
                    }
                }
            }
            throw new AssertionError("the job ended by itself: " + errors());
        }

        /** Sends the signal, checks that the job ends and leaves nothing, and returns its status. */
        int endBy(String signal, ProcessHandle victim, String description) throws InterruptedException {
            List<ProcessHandle> below = launcher.descendants().toList();
            kill(victim, signal);
            String event = name + ": SIG" + signal + " to " + description;
            assertTrue(launcher.waitFor(60, TimeUnit.SECONDS), event + ", and the job hangs");
            System.out.println(event + ", status " + launcher.exitValue());

            List<Long> pids = Stream.concat(
                            below.stream(),
                            ProcessHandle.allProcesses().filter(process -> has(process, "cmdline", mark)))
                    .map(ProcessHandle::pid)
                    .toList();
            assertAllEnd(pids);
            assertEquals(List.of(), names(directory).toList());
            assertEquals(
                    List.of(),
                    names(Path.of("/dev/shm"))
                            .filter(file -> file.contains("jshmem"))
                            .toList());
            Path perfData = Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"));
            assertEquals(
                    List.of(),
                    pids.stream()
                            .filter(pid -> Files.exists(perfData.resolve("" + pid)))
                            .toList());
            return launcher.exitValue();
        }

        String errors() {
            return launcher.errorReader().lines().collect(Collectors.joining("\n"));
        }

        @Override
        public void close() {
            launcher.destroyForcibly();
        }
    }

    /** The victim may have ended by itself. */
    private static void kill(ProcessHandle victim, String signal) {
        if (signal.equals("KILL")) {
            victim.destroyForcibly();
        } else if (signal.equals("TERM")) {
            victim.destroy();
        } else if (victim.isAlive()) {
            Launch.command(Path.of("sh"), "-c", "kill -" + signal + " " + victim.pid())
                    .run();
        }
    }

    private static boolean has(ProcessHandle process, String list, String word) {
        return Arrays.asList(Machine.read("/proc/" + process.pid() + "/" + list).split("\0", -1))
                .contains(word);
    }

    private static Stream<String> names(Path directory) {
        return Arrays.stream(directory.toFile().list());
    }

    /** Arguments: the job's mark, and a PE that stays alive after its finalize. */
    static final class Ring {
        private Ring() {}

        public static void main(String[] arguments) throws InterruptedException {
            System.out.println("milestone 1");
            Shmem.run(shmem -> {
                Process child = new ProcessBuilder("sleep", arguments[0]).start();
                long[] bulk = new long[20_000];
                SymmetricLongs box = shmem.allocateLongs(1L + bulk.length);
                int right = (shmem.myPe() + 1) % shmem.nPes();
                System.out.println("milestone 2");
                for (long end = System.nanoTime() + 400_000_000;
                        shmem.world().reduceInt(Reduction.MAX, System.nanoTime() - end < 0 ? 1 : 0) == 1; ) {
                    box.putNbi(1, bulk, right);
                    box.atomicFetchInc(0, right);
                    shmem.quiet();
                }
                child.destroyForcibly().waitFor();
                System.out.println("milestone 3");
            });
            if (arguments[1].equals(System.getenv(OshrunProtocol.RANK_VARIABLE))) {
                Thread.sleep(Duration.ofMinutes(10));
            }
        }
    }
}
