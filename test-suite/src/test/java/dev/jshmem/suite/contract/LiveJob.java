package dev.jshmem.suite.contract;

import dev.jshmem.Shmem;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.ProcessJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A job that stays alive across cases, and starts afresh after a failure.
 *
 * <p>Cases and answers are files, which need neither the library under test nor a network.
 */
final class LiveJob implements AutoCloseable {
    private static final String STOP = "stop";

    final Configuration configuration;
    final int pes;
    private final Path root;
    private Path mailbox;
    private int sent;
    private ProcessJob processes;
    private FutureTask<Void> threads;

    LiveJob(Configuration configuration, int pes, Path root) {
        this.configuration = configuration;
        this.pes = pes;
        this.root = root;
    }

    /** A PE that is a process. Arguments: the configuration and the mailbox. */
    public static void main(String[] args) {
        Shmem.run(shmem -> serve(shmem, Configuration.valueOf(args[0]), Path.of(args[1])));
    }

    private static void serve(Shmem shmem, Configuration configuration, Path mailbox)
            throws IOException, InterruptedException {
        for (int number = 0; ; number++) {
            Path file = mailbox.resolve("case" + number);
            while (!Files.exists(file)) {
                if (Files.exists(mailbox.resolve(STOP)) || !Files.exists(mailbox)) {
                    return;
                }
                Thread.sleep(2);
            }
            Case.parse(Files.readString(file)).run(shmem, configuration, configuration.effort.budget());
            Files.createFile(answer(mailbox, number, shmem.myPe()));
        }
    }

    private static Path answer(Path mailbox, int number, int pe) {
        return mailbox.resolve("passed" + number + "." + pe);
    }

    /** Runs the case on every PE, and returns what went wrong, if anything. */
    Optional<String> run(Case next) throws IOException, InterruptedException {
        if (mailbox == null) {
            start();
        }
        int number = sent++;
        Path draft = Files.writeString(mailbox.resolve("draft"), next.toString());
        Files.move(draft, mailbox.resolve("case" + number), StandardCopyOption.ATOMIC_MOVE);
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(ProcessJob.TIMEOUT_SECONDS);
        while (!IntStream.range(0, pes).allMatch(pe -> Files.exists(answer(mailbox, number, pe)))) {
            if (threads != null ? threads.isDone() : !processes.isAlive()) {
                return stop(0).or(() -> Optional.of("The job ended in the middle of a case"));
            }
            if (System.nanoTime() - deadline > 0) {
                return stop(0).or(() -> Optional.of("The job hangs"));
            }
            Thread.sleep(1);
        }
        return Optional.empty();
    }

    private void start() throws IOException {
        Path directory = Files.createTempDirectory(root, "mailbox");
        if (configuration.isEmbedded()) {
            threads = new FutureTask<>(
                    () -> Shmem.run(pes, configuration.parameters, shmem -> serve(shmem, configuration, directory)),
                    null);
            Thread.ofPlatform().daemon().start(threads);
        } else {
            processes = new ProcessJob(
                    configuration, pes, Map.of(), LiveJob.class, configuration.name(), directory.toString());
        }
        mailbox = directory; // only now, since a launcher that is missing skips the case
        sent = 0;
    }

    /** Lets the job finalize, and returns what went wrong, if anything. A good job is silent. */
    private Optional<String> stop(long patienceSeconds) throws IOException, InterruptedException {
        Files.createFile(mailbox.resolve(STOP));
        mailbox = null;
        if (threads != null) {
            try {
                threads.get(patienceSeconds, TimeUnit.SECONDS);
                return Optional.empty();
            } catch (ExecutionException e) {
                return Optional.of(trace(e.getCause()));
            } catch (TimeoutException e) {
                return Optional.of("The job hangs. Its threads:\n" + stacks());
            }
        }
        try (ProcessJob job = processes) {
            if (patienceSeconds == 0 && job.isAlive()) {
                return Optional.of("The job hangs. Its output:\n" + job.output());
            }
            ProcessJob.Outcome outcome = job.await();
            return outcome.equals(new ProcessJob.Outcome(0, "")) ? Optional.empty() : Optional.of(outcome.toString());
        }
    }

    private static String stacks() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey().getName().matches("(PE |jshmem-).*"))
                .map(thread -> thread.getKey().getName() + " " + Arrays.toString(thread.getValue()))
                .collect(Collectors.joining("\n"));
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        (failure.getCause() == null ? failure : failure.getCause()).printStackTrace(new PrintWriter(text));
        return failure + "\n" + text;
    }

    @Override
    public void close() throws IOException {
        try {
            if (mailbox != null) {
                stop(ProcessJob.TIMEOUT_SECONDS).ifPresent(failure -> {
                    throw new AssertionError("The job did not end well: " + failure);
                });
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
