package dev.jshmem.spml.progress;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Work that must go on after the call that began it has returned. Whoever drives its transport runs it. */
public abstract class Task {
    /** Whether it is in a {@link TaskList}. */
    final AtomicBoolean listed = new AtomicBoolean();

    @Nullable
    Task nextTask;

    protected Task() {}

    /** Does what it can without waiting, and returns whether it must run again. Two threads may call it at once. */
    protected abstract boolean runTask();
}
