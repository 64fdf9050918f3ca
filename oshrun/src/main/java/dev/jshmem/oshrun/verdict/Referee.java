package dev.jshmem.oshrun.verdict;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.linux.Machine;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hears what happens to each PE, and decides when the job is over and why.
 *
 * <p>A PE's exit and its last words arrive by different routes, so a PE is judged once its process has exited and
 * its connection has closed. A cause becomes the verdict after a grace period, in which a better one may replace it and
 * equal ones are merged with it, or as soon as every PE has had its say.
 */
public final class Referee {
    private static final int RUNNING = -1;
    private static final int SIGPIPE = 13;

    /** Grounds for ending the job, the weakest first, each with its grace period in percent of the usual. */
    private enum Grounds {
        NONE(0),
        /** The PE that was lost may take a while to tell why, if a long stack has to unwind on a busy machine. */
        LOST_A_PEER(400),
        DISCONNECTED(100),
        EXIT_STATUS(100),
        /** Only equal failures are still awaited. */
        CERTAIN(40);

        private final int gracePercent;

        Grounds(int gracePercent) {
            this.gracePercent = gracePercent;
        }
    }

    private static final class Pe {
        int status = RUNNING;
        boolean connected;
        boolean joined;
        boolean finalized;
        boolean inBarrier;
        boolean reportedFailure;
        String lastWords = "";

        boolean isGone() {
            return status != RUNNING && !connected;
        }
    }

    private final Pe[] pes;
    private final String host;
    private final long graceNanos;
    private final long earlierOutOfMemoryKills = Machine.outOfMemoryKills();
    private @Nullable Verdict verdict;
    private @Nullable Cause cause;
    private Grounds grounds = Grounds.NONE;
    private long causeNanos;
    private long deadline;

    public Referee(int size, String host, long graceMillis) {
        pes = new Pe[size];
        for (int pe = 0; pe < size; pe++) {
            pes[pe] = new Pe();
        }
        this.host = host;
        graceNanos = TimeUnit.MILLISECONDS.toNanos(graceMillis);
    }

    public synchronized void connected(int pe) {
        pes[pe].connected = true;
    }

    public synchronized void joined(int pe) {
        pes[pe].joined = true;
    }

    public synchronized void left(int pe) {
        pes[pe].joined = false;
        pes[pe].finalized = true;
    }

    public synchronized void enteredBarrier(int pe) {
        pes[pe].inBarrier = true;
        judgeBarrier();
    }

    public synchronized void barrierReleased() {
        for (Pe pe : pes) {
            pe.inBarrier = false;
        }
    }

    public synchronized void disconnected(int pe) {
        pes[pe].connected = false;
        judge(pe);
    }

    /** Takes the frames of a call of {@code System.exit}, each after a newline. */
    public synchronized void exiting(int pe, String stack) {
        pes[pe].lastWords = stack;
    }

    /**
     * The process of a PE has ended.
     *
     * @param complaint what the JVM printed if it failed before init, or nothing
     */
    public synchronized void exited(int pe, int status, String complaint) {
        pes[pe].status = status;
        if (!complaint.isEmpty()) {
            pes[pe].lastWords += "\n" + complaint;
        }
        judge(pe);
    }

    public synchronized boolean hasExited(int pe) {
        return pes[pe].status != RUNNING;
    }

    public synchronized void aborted(int pe, int status) {
        String message = status == 0 ? "" : "PE " + pe + " on " + host + " ended the job with status " + status + ".";
        // An exit status has eight bits, and 256 must not pass for success.
        decide(new Verdict(status != 0 && (status & 0xff) == 0 ? 1 : status & 0xff, message));
    }

    public synchronized void failed(int pe, String trace, int lostPe) {
        if (pes[pe].reportedFailure && lostPe != OshrunProtocol.NO_PE) {
            return;
        }
        pes[pe].reportedFailure = true;
        suspect(lostPe == OshrunProtocol.NO_PE ? Grounds.CERTAIN : Grounds.LOST_A_PEER, Cause.exception(pe, trace));
        if (lostPe == pe && grounds == Grounds.LOST_A_PEER) { // the PE that is blamed knows no better reason
            deadline = System.nanoTime() + grace(Grounds.CERTAIN);
            notifyAll();
        }
        decideIfAllHaveSpoken();
    }

    /** A reader that has had enough, such as head, ends the job silently, as it would any command. */
    public synchronized void outputFailed(IOException failure) {
        Verdict lost = String.valueOf(failure.getMessage()).contains("Broken pipe")
                ? new Verdict(Verdict.SIGNAL_BASE + SIGPIPE, "")
                : new Verdict(1, "cannot write the job's output: " + failure.getMessage() + ".");
        // Output is still being forwarded when the last PE has exited.
        if (verdict != null && verdict.status() == 0) {
            verdict = lost;
        }
        decide(lost);
    }

    /** The launcher has got a signal, and exits with that one's status. PEs that died of the same are no news. */
    public synchronized void interrupted() {
        grounds = Grounds.NONE;
        decide(new Verdict(1, ""));
    }

    /** Ends the job for this reason, unless it has one already. */
    public synchronized void decide(Verdict reason) {
        if (verdict == null) {
            verdict = grounds == Grounds.CERTAIN ? suspicion() : reason;
            notifyAll();
        }
    }

    public synchronized boolean hasDecided() {
        return verdict != null;
    }

    public synchronized Verdict await() throws InterruptedException {
        Verdict result;
        do {
            result = await(Integer.MAX_VALUE);
        } while (result == null);
        return result;
    }

    /** Returns null if the job is not over within this time. */
    public synchronized @Nullable Verdict await(long millis) throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (verdict == null) {
            long now = System.nanoTime();
            if (grounds != Grounds.NONE && deadline - now <= 0) {
                decide(suspicion());
            } else if (end - now <= 0) {
                break;
            } else {
                TimeUnit.NANOSECONDS.timedWait(
                        this, grounds == Grounds.NONE ? end - now : Math.min(end - now, deadline - now));
            }
        }
        return verdict;
    }

    private Verdict suspicion() {
        return cause == null ? Verdict.SUCCESS : cause.verdict(host);
    }

    private void judge(int number) {
        if (!pes[number].reportedFailure) {
            judgeOwnEnd(number, pes[number]);
        }
        judgeBarrier();
        decideIfAllHaveSpoken();
    }

    private void decideIfAllHaveSpoken() {
        for (Pe pe : pes) {
            if (!pe.isGone() && !pe.reportedFailure) {
                return;
            }
        }
        decide(suspicion());
    }

    private void judgeOwnEnd(int number, Pe pe) {
        if (pe.status > 0) {
            boolean first = grounds != Grounds.CERTAIN;
            boolean memoryRanOut = Machine.outOfMemoryKills() > earlierOutOfMemoryKills;
            suspect(
                    pe.connected ? Grounds.EXIT_STATUS : Grounds.CERTAIN,
                    Cause.exit(number, pe.status, pe.lastWords, memoryRanOut));
            // After a finalize nobody waits for this PE, so the others get longer to finish their output.
            if (first && pe.finalized && !pe.joined) {
                deadline = System.nanoTime() + graceNanos;
            }
        } else if (pe.joined && !pe.connected && pes.length > 1) {
            suspect(
                    pe.status == 0 ? Grounds.CERTAIN : Grounds.DISCONNECTED,
                    Cause.desertion(number, pe.status == 0, pe.lastWords));
        }
    }

    private void judgeBarrier() {
        int waiting = 0;
        while (waiting < pes.length && !pes[waiting].inBarrier) {
            waiting++;
        }
        for (int number = 0; waiting < pes.length && number < pes.length; number++) {
            Pe pe = pes[number];
            if (!pe.inBarrier && pe.isGone() && pe.status == 0 && !pe.reportedFailure) {
                suspect(Grounds.CERTAIN, Cause.absence(number, waiting));
            }
        }
    }

    private void suspect(Grounds newGrounds, Cause reason) {
        long now = System.nanoTime();
        boolean merges = cause != null && cause.isLike(reason) && newGrounds.compareTo(grounds) >= 0;
        boolean grows = cause != null && merges && cause.add(reason);
        if (newGrounds.compareTo(grounds) > 0) {
            grounds = newGrounds;
            cause = merges ? cause : reason;
            causeNanos = now;
            deadline = now + grace(newGrounds);
            notifyAll();
        } else if (grows && grounds == Grounds.CERTAIN) { // more may follow, but the job must end promptly
            deadline += Math.max(0, Math.min(now + grace(grounds) - deadline, causeNanos + graceNanos - deadline));
        }
    }

    private long grace(Grounds of) {
        return graceNanos / 100 * of.gracePercent;
    }
}
