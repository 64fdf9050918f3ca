package dev.jshmem.tools.profile;

import dev.jshmem.bootstrap.StandardStreams;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.linux.Threads;
import dev.jshmem.tools.profile.data.Grid;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.ProfiledJob;
import dev.jshmem.tools.profile.report.JobProfile;
import dev.jshmem.tools.profile.report.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes sure that a job which never finalizes leaves the profile that it has. There is one for each job in a JVM. It saves
 * when the job ends, and now and then before that, since a process may be killed with no warning.
 *
 * <p>If all PEs are in this JVM, it writes the profile itself. Otherwise it saves this PE's {@linkplain ProfileParts part},
 * since no message may get through any more. Its thread also has the JVM's pauses and compilation looked at.
 */
final class ProfileSaver {
    private static final Map<String, ProfileSaver> OF_EMBEDDED_JOBS = new ConcurrentHashMap<>();

    private static final long SECOND = 1_000_000_000;
    private static final int MAX_REASON_CHARS = 300;

    // Both intervals grow with the job's age, as the timeline gets coarser and a lost minute matters less.
    private static final long SHORTEST_LOOK_NANOS = SECOND / 25;
    private static final int LOOKS_PER_AGE = 128;
    private static final long LONGEST_SAVE_NANOS = 60 * SECOND;

    /** The rest after a save is this many times as long as it took, or else as long as the job has run. */
    private static final int REST_PER_SAVE = 250;

    private final ProfiledJob job;
    private final ProfileParts parts;

    /** Whether oshrun has started the PEs itself, and so writes the profile once they are gone. */
    private final boolean launcherWrites;

    private final boolean hasAllPes;
    private final ConcurrentSkipListMap<Integer, Profiler> profilers = new ConcurrentSkipListMap<>();
    private final Thread watch = new Thread(null, this::watch, "jshmem-profile", 0, false);
    private final Thread hook = new Thread(null, this::jobEnds, "jshmem-profile-exit", 0, false);
    private volatile String reason = "";
    private volatile boolean watching = true;
    private boolean over;
    private boolean hasSavedPart;
    private boolean hasSavedEnd;

    private ProfileSaver(ProfiledJob job) {
        this.job = job;
        parts = new ProfileParts(job.parts());
        launcherWrites = !job.embedded()
                && System.getenv(OshrunProtocol.PORT_VARIABLE) != null
                && job.parts().toString().equals(System.getenv(OshrunProtocol.PROFILE_PARTS_VARIABLE));
        hasAllPes = job.embedded() || (job.pes() == 1 && !launcherWrites);
    }

    static ProfileSaver of(ProfiledJob job) {
        return job.embedded()
                ? OF_EMBEDDED_JOBS.computeIfAbsent(job.id(), _ -> new ProfileSaver(job))
                : new ProfileSaver(job);
    }

    synchronized void add(int pe, Profiler profiler) {
        boolean first = profilers.isEmpty();
        profilers.put(pe, profiler);
        if (first) {
            watch.setDaemon(true);
            watch.setUncaughtExceptionHandler((_, _) -> {}); // the default one would end the job
            watch.start();
            try {
                Runtime.getRuntime().addShutdownHook(hook);
            } catch (IllegalStateException exiting) {
                // The job runs in a shutdown hook.
            }
        }
    }

    /** The first reason stands. */
    void noteReason(String text) {
        if (reason.isEmpty()) {
            String line = text.lines().findFirst().orElse("");
            reason = line.length() > MAX_REASON_CHARS ? line.substring(0, MAX_REASON_CHARS) + "..." : line;
        }
    }

    /** For the finalize, with which the thread would only compete. */
    void stopWatching() {
        watching = false;
        LockSupport.unpark(watch);
    }

    /** All PEs have handed in their books. A shutdown or a time limit waits for {@code publish}, so it must not print. */
    synchronized void finalized(Runnable publish) {
        try {
            publish.run();
        } finally {
            stop();
            if (hasSavedPart) {
                parts.remove(profilers.firstKey());
            }
        }
    }

    /** A process saves now, since its launcher may kill it before any hook runs. */
    synchronized void jobFails() {
        if (hasAllPes) {
            jobEnds();
        } else {
            saveQuietly(PeProfile.State.ENDED);
        }
    }

    synchronized void jobEnds() {
        if (over) {
            return;
        }
        try {
            if (hasAllPes) {
                Output.publish(
                        wholeJob(PeProfile.State.ENDED, reason.isEmpty() ? PartialProfile.UNKNOWN_REASON : reason),
                        StandardStreams::printErrorOrGiveUp);
            } else {
                savePart(PeProfile.State.ENDED);
                if (!launcherWrites) {
                    PartialProfile.writeOnOnePe(job, parts, profilers.firstKey());
                }
            }
        } catch (IOException | OutOfMemoryError e) {
            // Other hosts need not have the directory, and the profile says which PEs it lacks.
            if (profilers.containsKey(0)) {
                StandardStreams.printErrorOrGiveUp(
                        "PE 0: " + Output.cannotWrite(job.stem().toString(), e));
            }
        } finally {
            stop();
        }
    }

    private void stop() {
        over = true;
        stopWatching();
        OF_EMBEDDED_JOBS.remove(job.id(), this);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook runs, and finds nothing left to do.
        }
    }

    private void watch() {
        long start = System.nanoTime();
        long shortestSave = (hasAllPes ? 10 : 2) * SECOND;
        long saveAt = start + shortestSave;
        long napNanos = SHORTEST_LOOK_NANOS;
        for (Threads.nap(napNanos); watching; Threads.nap(napNanos)) {
            long now = System.nanoTime();
            try {
                napNanos = Math.clamp((now - start) / LOOKS_PER_AGE, SHORTEST_LOOK_NANOS, SECOND);
                if (now - saveAt >= 0) {
                    saveQuietly(PeProfile.State.STALE);
                    long rest = Math.clamp((now - start) / 4, shortestSave, LONGEST_SAVE_NANOS);
                    saveAt = now + Math.max(rest, Math.min(REST_PER_SAVE * (System.nanoTime() - now), now - start));
                }
                Profiler looker = job.embedded()
                        ? profilers.get(0)
                        : profilers.firstEntry().getValue();
                if (looker != null) {
                    looker.lookAtJvm();
                }
            } catch (Throwable e) {
                // The program has filled the heap, and may yet recover. A class that was first used then stays broken.
            }
        }
    }

    private synchronized void saveQuietly(PeProfile.State state) {
        try {
            if (!over && hasAllPes) {
                Output.write(wholeJob(state, "The job was still running when this was written."));
            } else if (!over) {
                savePart(state);
            }
        } catch (Throwable e) {
            // The end of the job tries again, and says so if it fails.
        }
    }

    /** The part that is closest to the failure stands. */
    private void savePart(PeProfile.State state) throws IOException {
        if (!hasSavedEnd) {
            hasSavedPart = true;
            PeProfile profile = profilers.firstEntry().getValue().soFar(state);
            parts.save(new ProfileParts.Part(job, profilers.firstKey(), reason, profile));
            hasSavedEnd = state == PeProfile.State.ENDED;
        }
    }

    private JobProfile wholeJob(PeProfile.State state, String why) {
        List<PeProfile> pes = new ArrayList<>();
        for (int pe = 0; pe < job.pes(); pe++) {
            Profiler profiler = profilers.get(pe);
            pes.add(profiler == null ? PeProfile.missing(new Grid(job.pes())) : profiler.soFar(state));
        }
        return new JobProfile(job, pes, why);
    }
}
