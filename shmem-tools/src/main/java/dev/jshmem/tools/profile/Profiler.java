package dev.jshmem.tools.profile;

import dev.jshmem.JobFailedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.ShmemException;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.ProfileReader;
import dev.jshmem.tools.profile.data.ProfileWriter;
import dev.jshmem.tools.profile.data.ProfiledJob;
import dev.jshmem.tools.profile.recording.JobClock;
import dev.jshmem.tools.profile.recording.PeRecorder;
import dev.jshmem.tools.profile.report.JobProfile;
import dev.jshmem.tools.profile.report.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One PE's recorder, and what becomes of its books when the job ends. */
final class Profiler extends PeRecorder {
    private final ToolHost host;
    private final ProfiledJob job;
    private final ClockAlignment alignment;
    private final JobClock.Comparison atStart;
    private final ProfileSaver saver;

    private Profiler(
            ToolHost host, ProfiledJob job, ClockAlignment alignment, JobClock.Comparison atStart, ProfileSaver saver) {
        super(host);
        this.host = host;
        this.job = job;
        this.alignment = alignment;
        this.atStart = atStart;
        this.saver = saver;
    }

    /** Collective. */
    static Profiler start(ToolHost host, ProfiledJob job, ClockAlignment alignment) {
        JobClock.Comparison atStart = alignment.compare();
        ProfileSaver saver = ProfileSaver.of(job);
        Profiler profiler = new Profiler(host, job, alignment, atStart, saver);
        saver.add(host.myPe(), profiler);
        return profiler;
    }

    PeProfile soFar(PeProfile.State state) {
        return snapshot(state, new JobClock(atStart, atStart));
    }

    @Override
    public int exiting(int status) {
        saver.noteReason("PE " + host.myPe() + " called globalExit(" + status + ").");
        return status;
    }

    @Override
    public void failing(Throwable cause) {
        try {
            if (cause instanceof JobFailedException) {
                saver.noteReason(String.valueOf(cause.getMessage()));
            } else if (!(cause instanceof PeFailedException)) { // that only follows from another PE's failure
                saver.noteReason("PE " + host.myPe() + " failed: " + cause);
            }
            saver.jobFails();
        } catch (OutOfMemoryError e) {
            // The failure itself must be reported. The shutdown hook tries again, with the library's reserve freed.
        }
    }

    @Override
    public void finish() {
        saver.stopWatching();
        stopRecording();
        PeProfile own = snapshot(PeProfile.State.FINALIZED, new JobClock(atStart, alignment.compare()));
        List<byte[]> gathered = host.gather(own.write(new ProfileWriter()).toBytes());
        List<String> summary = new ArrayList<>();
        try {
            saver.finalized(() -> {
                if (host.myPe() == 0) {
                    publish(gathered, summary::add);
                }
            });
        } finally {
            summary.forEach(System.err::println);
        }
    }

    @Override
    public void detach() {
        saver.jobEnds();
    }

    private void publish(List<byte[]> gathered, Consumer<String> printer) {
        List<PeProfile> pes = new ArrayList<>();
        for (byte[] bytes : gathered) {
            pes.add(PeProfile.read(new ProfileReader(bytes)));
        }
        try {
            Output.publish(new JobProfile(job, pes, ""), printer);
        } catch (IOException e) {
            throw new ShmemException(
                    "PE 0: close: " + Output.cannotWrite(job.stem().toString(), e), e);
        }
    }
}
