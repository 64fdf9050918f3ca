package dev.jshmem.tools.check.watch;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A PE, as the threads that work for it know it. They may outlive its job, and then keep only this much alive. */
public final class Employer {
    private static final long MOST_PAGE_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);

    /** Other PEs are threads of this JVM, and the order between them is not Java's to give. */
    private final boolean embedded;

    /** Those that may have accesses to this PE's memory which they have not logged. */
    private final Set<ProgramThread> unlogged = ConcurrentHashMap.newKeySet();

    private volatile @Nullable AccessLog log;

    public Employer(AccessLog log, boolean embedded) {
        this.log = log;
        this.embedded = embedded;
    }

    /** Logs what every thread has collected. */
    public void logAllAccesses() {
        if (!unlogged.isEmpty()) {
            unlogged.forEach(ProgramThread::logNow);
        }
    }

    public void end() {
        log = null;
        logAllAccesses(); // into nothing, which frees their memory
        unlogged.clear();
    }

    @Nullable
    AccessLog log() {
        return log;
    }

    /** Whether a thread that works for {@code other} works for this PE. */
    boolean includes(@Nullable Employer other) {
        return !embedded || equals(other);
    }

    boolean hasUnloggedBesides(ProgramThread thread) {
        return unlogged.size() > (unlogged.contains(thread) ? 1 : 0);
    }

    void addUnlogged(ProgramThread thread) {
        unlogged.add(thread);
    }

    void removeUnlogged(ProgramThread thread) {
        unlogged.remove(thread);
    }

    /** The marks of many threads, or of those that end with nobody waiting for them, must not pile up. */
    void limitUnlogged() {
        if (MarkPages.bytesInUse() > MOST_PAGE_BYTES) {
            logAllAccesses();
        }
    }
}
