package dev.jshmem.btl;

import dev.jshmem.linux.Threads;
import java.util.List;
import java.util.Optional;

/**
 * The trial of a network at the start, which all PEs judge alike. A transport supplies each PE's {@link Attempt}.
 *
 * <p>A slow peer must not pass for a broken network. So only time spent waiting for the network counts, a PE goes on
 * answering while it waits for the others' results, and the timeout is split in two rounds. A PE that gave up on a late
 * peer in the first finds the path proven in the second.
 */
public final class PathTrial {
    /** For a PE that has no path to try. */
    public static final Attempt NOTHING_TO_TRY = new Settled(Optional.empty());

    public static final long NAP_NANOS = 500_000;

    private static final int ROUNDS = 2;

    // The first character of a shared problem.
    private static final char CAUSE = '!';
    private static final char SYMPTOM = '?';

    /**
     * Why a path is not proven.
     *
     * @param text names the PE, the port, the reason and the remedy
     * @param certain whether it is an error that waiting cannot mend, as opposed to a missing answer
     */
    public record Problem(String text, boolean certain) {}

    /** One PE's part. Its methods are called by one thread at a time. */
    public interface Attempt {
        /** Tries paths and answers peers, or waits briefly. Returns the nanoseconds spent waiting for the network. */
        long advance();

        /** Empty once all of this PE's paths are proven. */
        Optional<Problem> problem();
    }

    private record Settled(Optional<Problem> problem) implements Attempt {
        @Override
        public long advance() {
            throw new IllegalStateException("there is nothing to try");
        }
    }

    private PathTrial() {}

    /** Collective. Returns the same on all PEs: the text of one problem, or empty if every attempt has passed. */
    public static Optional<String> run(TransportContext context, Attempt attempt, long timeoutNanos) {
        List<String> problems = List.of();
        for (int round = 0; round < ROUNDS; round++) {
            Optional<Problem> problem = attempt.problem();
            for (long waited = 0;
                    problem.isPresent() && !problem.get().certain() && waited < timeoutNanos / ROUNDS;
                    problem = attempt.problem()) {
                waited += attempt.advance();
            }
            problems = share(context, attempt, problem);
            if (problems.isEmpty()) {
                return Optional.empty();
            }
        }
        // Each text that is read costs a request to the launcher, so one PE searches for all.
        return Optional.of(context.shareProblem(context.pe() == 0 ? mostTelling(problems) : "")
                .getFirst());
    }

    /** For a PE that knows its problem without trying. */
    public static Attempt failed(String why) {
        return new Settled(Optional.of(new Problem(why, true)));
    }

    /** How the text of a problem between this PE and another starts. */
    public static String cannotReach(TransportContext context, String port, int pe) {
        return context.who(context.pe()) + " cannot reach " + context.who(pe) + " through " + port + ": ";
    }

    /** For an {@link Attempt#advance()} that has nothing to do: waits briefly, and returns the time that counts. */
    public static long nap() {
        long start = System.nanoTime();
        Threads.nap(NAP_NANOS);
        return Math.min(System.nanoTime() - start, 2 * NAP_NANOS); // any more, and this PE was kept from running
    }

    private static List<String> share(TransportContext context, Attempt attempt, Optional<Problem> problem) {
        String text = problem.map(found -> (found.certain() ? CAUSE : SYMPTOM) + found.text())
                .orElse("");
        if (attempt instanceof Settled) {
            return context.shareProblem(text);
        }
        Answering answering = new Answering(attempt);
        Thread thread = Thread.ofPlatform().daemon().name("jshmem-trial").start(answering);
        try {
            return context.shareProblem(text);
        } finally {
            answering.stopping = true;
            Threads.join(thread);
        }
    }

    /** An error at one end leaves the other end without an answer, so the error says more. */
    private static String mostTelling(List<String> problems) {
        String first = "";
        for (String problem : problems) {
            if (!problem.isEmpty() && problem.charAt(0) == CAUSE) {
                return problem.substring(1);
            } else if (first.isEmpty()) {
                first = problem;
            }
        }
        return first.substring(1);
    }

    private static final class Answering implements Runnable {
        private final Attempt attempt;
        volatile boolean stopping;

        Answering(Attempt attempt) {
            this.attempt = attempt;
        }

        @Override
        public void run() {
            while (!stopping) {
                attempt.advance();
            }
        }
    }
}
