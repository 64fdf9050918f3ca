package dev.jshmem.oshrun.pmi;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.Signal;
import dev.jshmem.oshrun.base.SignalCounter;
import dev.jshmem.oshrun.output.JobOutput;
import java.io.IOException;

/** Keeps PEs from their main methods until the user lets them go, by SIGCONT or, at a terminal, by Enter. */
public final class HeldPes {
    private final JobOutput output;
    private final long[] processIds;
    private final SignalCounter continuations = new SignalCounter();
    private final boolean atTerminal = JobOutput.isTerminal(0);
    private int held;
    private boolean released;

    public HeldPes(int size, JobOutput output) {
        this.output = output;
        processIds = new long[size];
        Signal.CONT.listen(continuations);
    }

    /** Called for a PE that has said hello. It returns on the release. */
    void await(int pe, long processId) throws InterruptedException {
        String news = arrive(pe, processId);
        if (!news.isEmpty()) {
            output.say(news);
        }
        synchronized (this) {
            while (!released) {
                wait();
            }
        }
    }

    /** Looks whether the user has let the job go, and returns whether it is still held. */
    public boolean poll() throws InterruptedException {
        if (!isReleased() && (continuations.take(0) || enterWasPressed())) {
            synchronized (this) {
                released = true;
                notifyAll();
            }
        }
        return !isReleased();
    }

    /** Whether no further PE is going to be held. */
    public synchronized boolean isSettled() {
        return released || held == processIds.length;
    }

    /** The id of the PE's JVM, whatever wraps it, or 0 if that was never held. */
    public synchronized long processId(int pe) {
        return processIds[pe];
    }

    private synchronized boolean isReleased() {
        return released;
    }

    private synchronized String arrive(int pe, long processId) {
        if (released || processIds[pe] != 0) {
            return "";
        }
        processIds[pe] = processId;
        String news = "PE " + pe + " on " + Machine.hostName() + " is held as process " + processId + ".";
        return ++held < processIds.length
                ? news
                : news + "\noshrun: every PE is held. To go on, " + (atTerminal ? "press Enter or " : "")
                        + "run: kill -CONT " + ProcessHandle.current().pid();
    }

    /** It never blocks, since a read that was still waiting after a SIGCONT would take the PEs' input. */
    private boolean enterWasPressed() {
        try {
            return atTerminal && System.in.available() > 0 && System.in.read(new byte[System.in.available()]) > 0;
        } catch (IOException e) {
            return false;
        }
    }
}
