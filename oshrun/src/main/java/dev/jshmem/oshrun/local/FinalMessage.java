package dev.jshmem.oshrun.local;

import dev.jshmem.linux.Threads;
import dev.jshmem.oshrun.output.JobOutput;

/**
 * Says once why the job ended. That follows all output, but the cause of a failure does not wait for a slow reader of
 * standard output, such as a pager.
 */
final class FinalMessage {
    /** Longer than the last output takes when its reader keeps up. */
    private static final long DELAY_NANOS = 2_500_000_000L;

    private final JobOutput output;
    private boolean said;

    FinalMessage(JobOutput output) {
        this.output = output;
    }

    /** Returns at once. If both streams lead to one reader, the message would only lose its place at the end. */
    void sayIfOutputIsSlow(String message) {
        if (output.hasSeparateError()) {
            try {
                Thread.ofPlatform().name("oshrun-final-message").daemon().start(() -> {
                    Threads.nap(DELAY_NANOS);
                    say(message);
                });
            } catch (OutOfMemoryError noThread) {
                // That may be why the job failed. The message then follows the output.
            }
        }
    }

    /** Returns when the message is out, whichever thread says it. */
    synchronized void say(String message) {
        if (!said && !message.isEmpty()) {
            output.say(message);
        }
        said = true;
    }
}
