package dev.jshmem.spml.progress;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The tasks of one transport that must run again. They are linked through themselves, so nothing is allocated. */
final class TaskList {
    private final AtomicReference<@Nullable Task> first = new AtomicReference<>();

    /** It also counts those that a thread has taken out to run. */
    private final AtomicInteger unfinished = new AtomicInteger();

    /** Returns false if the task is in the list already. */
    boolean add(Task task) {
        if (task.listed.get() || !task.listed.compareAndSet(false, true)) {
            return false;
        }
        unfinished.incrementAndGet();
        push(task);
        return true;
    }

    boolean hasUnfinished() {
        return unfinished.get() > 0;
    }

    /** Runs each task once. If one throws, all stay in the list. */
    void runAll() {
        Task rest = first.get() == null ? null : first.getAndSet(null);
        try {
            while (rest != null) {
                Task task = rest;
                rest = task.nextTask;
                run(task);
            }
        } finally {
            while (rest != null) {
                Task task = rest;
                rest = task.nextTask;
                push(task);
            }
        }
    }

    private void run(Task task) {
        task.listed.set(false); // before it runs, so that work that is added meanwhile lists it again
        boolean again = true;
        try {
            again = task.runTask();
        } finally {
            if (again && task.listed.compareAndSet(false, true)) {
                push(task);
            } else {
                unfinished.decrementAndGet();
            }
        }
    }

    private void push(Task task) {
        Task old;
        do {
            old = first.get();
            task.nextTask = old;
        } while (!first.compareAndSet(old, task));
    }
}
