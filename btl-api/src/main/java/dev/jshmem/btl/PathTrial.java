package dev.jshmem.btl;

import dev.jshmem.ShmemException;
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

    /** For a PE that has no path to try. */
    public record Settled(Optional<Problem> problem) implements Attempt {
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

    /**
     * Gives a transport up after a failed trial: with one note for the job, or by failing if the user demanded it.
     *
     * @param demand what the user would have to leave out to let another transport be used, if anything
     */
    public static void giveUp(TransportContext context, String transport, Optional<String> demand, String problem) {
        if (demand.isPresent()) {
            throw new ShmemException("PE " + context.pe() + ": init: " + transport + " was asked for, but " + problem
                    + ". Or leave out " + demand.get() + ", to use the best transport that works.");
        } else if (context.pe() == 0) {
            System.err.println("JShmem: note: the job goes on over TCP, since " + problem + ". --mca btl ^" + transport
                    + " skips this trial.");
        }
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
