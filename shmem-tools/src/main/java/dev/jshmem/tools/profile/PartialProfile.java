package dev.jshmem.tools.profile;

import dev.jshmem.bootstrap.ShutdownHooks;
import dev.jshmem.bootstrap.StandardStreams;
import dev.jshmem.linux.Threads;
import dev.jshmem.tools.profile.ProfileParts.Part;
import dev.jshmem.tools.profile.data.Grid;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.ProfiledJob;
import dev.jshmem.tools.profile.report.JobProfile;
import dev.jshmem.tools.profile.report.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Writes the profile of a job that did not finalize, from the {@link ProfileParts} of its PEs. oshrun does that once they
 * are gone. Under another launcher one of the PEs does, and if all were killed, the user runs this class.
 */
public final class PartialProfile {
    static final String UNKNOWN_REASON = "The job was interrupted, or a PE exited or was killed.";

    /**
     * A PE that has died saves no more, so the others wait only while parts keep coming. After a signal they hurry, since
     * mpirun kills a second later.
     */
    private static final long PATIENCE_AFTER_SIGNAL_NANOS = 500_000_000;

    /** Otherwise the peers may not have heard yet: a PE that calls System.exit tells them after half a second. */
    private static final long PATIENCE_NANOS = 2_000_000_000;

    private static final long LONGEST_WAIT_NANOS = 3_000_000_000L;
    private static final long LONGEST_WRITING_NANOS = 10_000_000_000L;
    private static final long POLL_NANOS = 20_000_000;

    private PartialProfile() {}

    /** Takes the directory of the parts. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 1) {
            System.err.println("Usage: oshjava " + PartialProfile.class.getName() + " jshmem-profile.RUN.parts");
            System.exit(2);
        } else if (!write(Path.of(arguments[0]), "")) {
            System.err.println(
                    "profile: " + arguments[0]
                            + " holds no part of a profile. Name the directory that a killed job has left, whose name ends in .parts.");
            System.exit(1);
        }
    }

    /**
     * For after the job's end. oshrun calls it by its name.
     *
     * @param reason why the job ended, for when no PE knows. It may be empty
     * @return whether there was any part
     */
    public static boolean write(Path directory, String reason) throws IOException {
        ProfileParts parts = new ProfileParts(directory);
        List<String> problems = new ArrayList<>();
        List<Part> found = parts.readAll(problems);
        problems.forEach(problem -> System.err.println("profile: " + problem));
        // Parts that came late must not replace the profile, unless its writer was killed at work.
        if (!found.isEmpty()
                && (parts.isClaimed() || !Output.isWritten(found.getLast().job()))) {
            Output.publish(join(found, reason), System.err::println);
        }
        if (!found.isEmpty() || problems.isEmpty()) {
            parts.removeAll();
        }
        return !found.isEmpty();
    }

    /** Called by each PE that has saved its last part. The first that is tired of waiting for the others writes. */
    static void writeOnOnePe(ProfiledJob job, ProfileParts parts, int pe) throws IOException {
        long start = System.nanoTime();
        long patience = ShutdownHooks.signalStatus() == 0 ? PATIENCE_NANOS : PATIENCE_AFTER_SIGNAL_NANOS;
        long changed = start;
        int ended = 0;
        while (!parts.isClaimed()) {
            if (Output.isWritten(job)) {
                parts.remove(pe);
                break;
            }
            long now = System.nanoTime();
            int before = ended;
            ended = parts.ended();
            changed = ended == before ? changed : now;
            boolean due = ended == job.pes() || now - changed > patience || now - start > LONGEST_WAIT_NANOS;
            if (due) {
                if (parts.claim()) {
                    writeClaimed(job, parts);
                    return;
                }
                break;
            }
            Threads.nap(POLL_NANOS);
        }
        awaitWriter(job, parts);
    }

    /** The job may be aborted as soon as the other PEs' hooks end: nobody waits for those of a PE in System.exit. */
    private static void awaitWriter(ProfiledJob job, ProfileParts parts) throws IOException {
        for (long start = System.nanoTime(); parts.isClaimed(); Threads.nap(POLL_NANOS)) {
            if (System.nanoTime() - start > LONGEST_WRITING_NANOS) {
                return;
            }
        }
        if (Output.isWritten(job)) {
            parts.removeAll(); // the writer may not get to finish that
        }
    }

    private static void writeClaimed(ProfiledJob job, ProfileParts parts) throws IOException {
        List<Part> found = parts.readAll(new ArrayList<>());
        if (!found.isEmpty() && !Output.isWritten(job)) {
            Output.publish(join(found, ""), StandardStreams::printErrorOrGiveUp);
        }
        parts.removeAll();
    }

    /** A later part of a PE replaces an earlier one. */
    private static JobProfile join(List<Part> parts, String otherReason) {
        ProfiledJob job = parts.getLast().job();
        List<PeProfile> pes = new ArrayList<>(Collections.nCopies(job.pes(), PeProfile.missing(new Grid(job.pes()))));
        String reason = otherReason.isEmpty() ? UNKNOWN_REASON : otherReason;
        for (Part part : parts) {
            if (part.job().id().equals(job.id())) {
                pes.set(part.pe(), part.profile());
                reason = part.reason().isEmpty() ? reason : part.reason();
            }
        }
        return new JobProfile(job, pes, reason);
    }
}
