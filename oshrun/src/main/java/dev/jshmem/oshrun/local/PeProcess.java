package dev.jshmem.oshrun.local;

import dev.jshmem.oshrun.output.JobOutput;
import dev.jshmem.oshrun.output.LineForwarder;
import dev.jshmem.oshrun.output.StartFailure;
import dev.jshmem.oshrun.verdict.Referee;
import java.io.IOException;

/** Watches the process that was started for one PE: its output and its exit. */
final class PeProcess extends Thread {
    /** For the last of a JVM's complaint to come through the pipe. */
    private static final long LAST_WORDS_MILLIS = 300;

    private final int pe;
    private final Process process;
    private final Referee referee;
    private final Guardian guardian;
    private final LineForwarder out;
    private final LineForwarder err;
    private final StartFailure startFailure;

    private PeProcess(int pe, Process process, JobOutput.Streams streams, Referee referee, Guardian guardian) {
        super("oshrun-pe");
        this.pe = pe;
        this.process = process;
        this.referee = referee;
        this.guardian = guardian;
        startFailure = streams.err();
        out = new LineForwarder(process.getInputStream(), streams.out(), referee);
        err = new LineForwarder(process.getErrorStream(), startFailure, referee);
        setDaemon(true);
    }

    static PeProcess watch(int pe, Process process, JobOutput.Streams streams, Referee referee, Guardian guardian) {
        PeProcess watcher = new PeProcess(pe, process, streams, referee, guardian);
        watcher.out.start();
        watcher.err.start();
        watcher.start();
        return watcher;
    }

    @Override
    public void run() {
        try {
            int status = process.waitFor();
            guardian.forget(process.pid());
            if (status != 0) {
                err.join(LAST_WORDS_MILLIS);
            }
            referee.exited(pe, status, status == 0 ? "" : startFailure.claim());
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }

    Process process() {
        return process;
    }

    /** The start of both streams, where a JVM or a shell that cannot start says why. */
    String firstOutput() {
        return out.head() + "\n" + err.head();
    }

    /** Passes on what has been kept back for long enough. A prompt is text that no newline follows. */
    void flush(boolean showPrompt) throws IOException {
        startFailure.releaseIfStale();
        if (showPrompt) {
            out.forwardPrompt();
        }
    }

    void drain(long jobEndNanos, String message) throws InterruptedException {
        join();
        out.drain(jobEndNanos);
        err.drain(jobEndNanos);
        try {
            startFailure.releaseUnlessIn(message);
        } catch (IOException e) {
            referee.outputFailed(e);
        }
    }
}
