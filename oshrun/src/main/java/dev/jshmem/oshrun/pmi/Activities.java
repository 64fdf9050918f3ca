package dev.jshmem.oshrun.pmi;

import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.watch.PeWait;
import dev.jshmem.bootstrap.watch.WaitReport;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.verdict.Referee;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the PEs say that they are doing: how long each has waited, and on request for what. */
public final class Activities {
    /** A PE looks for questions twice a second. */
    private static final long ANSWER_NANOS = 1_500_000_000;

    private static final class Pe {
        @Nullable
        LineChannel channel;

        @Nullable
        String answer;

        boolean inJob;
        boolean wasInJob;
        long waitedMillis;
        long heardNanos;
    }

    private final Pe[] pes;
    private final Referee referee;

    Activities(int size, Referee referee) {
        this.referee = referee;
        pes = new Pe[size];
        for (int pe = 0; pe < size; pe++) {
            pes[pe] = new Pe();
        }
    }

    synchronized void joined(int pe, LineChannel channel) {
        pes[pe].channel = channel;
        pes[pe].inJob = true;
        pes[pe].wasInJob = true;
        heard(pe, 0);
    }

    synchronized void left(int pe) {
        pes[pe].inJob = false;
    }

    synchronized void disconnected(int pe) {
        pes[pe].inJob = false;
        pes[pe].channel = null;
        notifyAll();
    }

    synchronized void heard(int pe, long waitedMillis) {
        pes[pe].waitedMillis = waitedMillis;
        pes[pe].heardNanos = System.nanoTime();
    }

    synchronized void answered(int pe, String description) {
        pes[pe].answer = description;
        notifyAll();
    }

    /** How long each PE has waited, by its last heartbeat. */
    public synchronized List<PeWait> waits() {
        long now = System.nanoTime();
        List<PeWait> waits = new ArrayList<>(pes.length);
        for (Pe pe : pes) {
            waits.add(
                    pe.inJob
                            ? new PeWait(true, pe.waitedMillis, TimeUnit.NANOSECONDS.toMillis(now - pe.heardNanos))
                            : PeWait.NOT_JOINED);
        }
        return waits;
    }

    /** Asks every PE, and returns the lines of a {@link WaitReport}. */
    public String ask() throws InterruptedException {
        List<String> answers = collectAnswers();
        WaitReport report = new WaitReport();
        for (int pe = 0; pe < pes.length; pe++) {
            report.add(pe, referee.hasExited(pe) ? "has exited" : answers.get(pe));
        }
        return report.lines(Machine.hostName());
    }

    private synchronized List<String> collectAnswers() throws InterruptedException {
        for (Pe pe : pes) {
            pe.answer = null;
            try {
                if (pe.channel != null) {
                    pe.channel.writeLine("cmd=" + OshrunProtocol.ASK);
                }
            } catch (IOException e) {
                // That PE's own session reports its end.
            }
        }
        // With many PEs for each core, the last is not late as long as others keep answering.
        long deadline = System.nanoTime() + ANSWER_NANOS;
        for (long missing = unanswered(); missing > 0 && deadline - System.nanoTime() > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            if (unanswered() < missing) {
                missing = unanswered();
                deadline = System.nanoTime() + ANSWER_NANOS;
            }
        }
        return Arrays.stream(pes).map(Activities::describe).toList();
    }

    private long unanswered() {
        return Arrays.stream(pes)
                .filter(pe -> pe.channel != null && pe.answer == null)
                .count();
    }

    private static String describe(Pe pe) {
        if (pe.answer != null) {
            return pe.answer;
        } else if (pe.channel != null) {
            return "no answer: the process is stopped, or in a long pause";
        }
        return pe.wasInJob ? "the JVM has ended, and its wrapper still runs" : "has not called init";
    }
}
