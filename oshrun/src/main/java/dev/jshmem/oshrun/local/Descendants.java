package dev.jshmem.oshrun.local;

import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Syscall;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** All processes below the launcher, even those whose parents have died, and their end. */
final class Descendants {
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int WNOHANG = 1;
    private static final int KILL_ROUNDS = 20;
    private static final long POLL_MILLIS = 5;

    private final Guardian guardian;
    private final long graceNanos;
    private final Set<Long> adopted = new HashSet<>();

    /** @param graceMillis how long shutdown hooks and signal handlers get between SIGTERM and SIGKILL */
    Descendants(Guardian guardian, long graceMillis) {
        graceNanos = TimeUnit.MILLISECONDS.toNanos(graceMillis);
        this.guardian = guardian;
    }

    /** From now on, the kernel makes an orphan the launcher's child. */
    void adoptOrphans() {
        Syscall.PRCTL.call(PR_SET_CHILD_SUBREAPER, 1, 0);
    }

    /** Puts new orphans under the guardian, reaps those that have ended, and returns whether any is left. */
    boolean tendOrphans() {
        // They go to the process's first thread, which in a JVM starts no process of its own.
        String children =
                Machine.read("/proc/self/task/" + ProcessHandle.current().pid() + "/children");
        for (String child : children.strip().split(" ", -1)) {
            if (!child.isEmpty()) {
                long pid = Long.parseLong(child);
                if (Syscall.WAIT4.call(pid, 0, WNOHANG) != 0) {
                    adopted.remove(pid);
                    guardian.forget(pid);
                } else if (adopted.add(pid)) {
                    guardian.watch(pid);
                }
            }
        }
        return !adopted.isEmpty();
    }

    /** Asks all but {@code spared} and their descendants to end, and then kills those that have not. */
    void terminate(List<PeProcess> spared) throws InterruptedException {
        List<ProcessHandle> targets = list(spared);
        targets.forEach(ProcessHandle::destroy);
        long start = System.nanoTime();
        while (targets.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - start < graceNanos) {
            pause();
        }
        // Again and again, because a dying process may have started another.
        for (int round = 0; round < KILL_ROUNDS && !targets.isEmpty(); round++) {
            targets.forEach(ProcessHandle::destroyForcibly);
            pause();
            targets = list(spared);
        }
    }

    /** Any thread may call it. */
    List<ProcessHandle> all() {
        return list(List.of());
    }

    private void pause() throws InterruptedException {
        Thread.sleep(POLL_MILLIS);
        tendOrphans();
    }

    private List<ProcessHandle> list(List<PeProcess> spared) {
        Set<ProcessHandle> kept = new HashSet<>();
        for (PeProcess process : spared) {
            if (process.process().isAlive()) {
                kept.add(process.process().toHandle());
                process.process().descendants().forEach(kept::add);
            }
        }
        return ProcessHandle.current()
                .descendants()
                .filter(process -> !guardian.is(process) && !kept.contains(process))
                .toList();
    }
}
