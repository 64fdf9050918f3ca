package dev.jshmem.runtime.job;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says which PE a thread belongs to, in a JVM that may hold several. A new thread belongs to its parent's PE. */
final class Membership {
    private static final ThreadLocal<@Nullable Membership> OF_THREAD = new InheritableThreadLocal<>();

    private volatile @Nullable Lifecycle lifecycle;

    Membership(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    static Optional<Lifecycle> ofThisThread() {
        Membership membership = OF_THREAD.get();
        return Optional.ofNullable(membership == null ? null : membership.lifecycle);
    }

    void addThisThread() {
        OF_THREAD.set(this);
    }

    /** Threads that outlive the job, such as a pool's, then belong to no PE. */
    void end() {
        lifecycle = null;
    }
}
