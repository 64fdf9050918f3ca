package dev.jshmem.bootstrap;

import dev.jshmem.JobFailedException;
import java.util.List;

/** The job of one PE that no launcher started. */
final class SingletonBootstrap implements Bootstrap {
    @Override
    public int pe() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public List<byte[]> allGather(byte[] contribution) {
        return List.of(contribution);
    }

    @Override
    public boolean expectsOneHost() {
        return true;
    }

    @Override
    public void barrier() {}

    @Override
    public List<String> shareProblem(String problem) {
        return problem.isEmpty() ? List.of() : List.of(problem);
    }

    @Override
    public void leave() {}

    @Override
    public void exitJob(int status) {
        StandardStreams.flush();
        abortJob(status);
    }

    @Override
    @SuppressWarnings("SystemExitOutsideMain") // the job is over
    public void abortJob(int status) {
        StandardStreams.flushOrGiveUp();
        System.exit(status);
    }

    /** Nobody else needs ending, so the failure goes to the caller, who may be a test or an IDE. */
    @Override
    public void failJob(Throwable cause) {
        throw new JobFailedException(0, cause);
    }
}
