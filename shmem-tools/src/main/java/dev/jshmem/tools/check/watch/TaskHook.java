package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.threads.Strand;
import dev.jshmem.tools.check.threads.SyncObject;
import dev.jshmem.tools.check.threads.SyncPoint;
import java.lang.ref.WeakReference;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.stream.BaseStream;
import java.util.stream.Collector;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's rewritten threads, pools and futures call. They give only the order that their documentation promises,
 * and none that a pool's inner locks happen to add. The scheduler of virtual threads is such a pool, and is left alone.
 */
public enum TaskHook {
    /** A thread is about to start. */
    START {
        @Override
        void run(Object thread, @Nullable Object unused) {
            if (isOfProgram((Thread) thread)) {
                handOver(thread);
            }
        }
    },
    /** Someone has waited for a thread, or asked whether it lives. */
    JOINED {
        @Override
        void run(Object object, @Nullable Object unused) {
            Thread thread = (Thread) object;
            if (ThreadRegistry.hasSeveral && SyncObject.find(thread) != null && thread.getThreadGroup() == null) {
                ProgramThread ended = ThreadRegistry.find(thread);
                ACQUIRE.run(thread, null);
                if (ended != null) {
                    strand().acquire(ended.strand().release());
                }
            }
        }
    },
    INTERRUPT {
        @Override
        void run(Object thread, @Nullable Object unused) {
            if (((Thread) thread).threadId() != Thread.currentThread().threadId() && SyncObject.find(thread) != null) {
                RELEASE.run(thread, null);
            }
        }
    },
    /** This thread may have noticed an interrupt. The library does so under its locks, where nothing can be logged. */
    INTERRUPTED {
        @Override
        void run(Object unused, @Nullable Object alsoUnused) {
            SyncObject own = ThreadRegistry.hasSeveral ? SyncObject.find(Thread.currentThread()) : null;
            if (own != null) {
                strand().learn(own.monitor.clock());
            }
        }
    },
    /** A task is given to the pool that is the second argument. */
    SUBMIT {
        @Override
        void run(Object task, @Nullable Object pool) {
            if (!(pool instanceof ForkJoinPool scheduler
                    && scheduler.getFactory().getClass().getName().startsWith("java.lang.VirtualThread"))) {
                handOver(task);
            }
        }
    },
    /** A task is about to run, in the pool that is the second argument if there is one. */
    RUN {
        @Override
        void run(Object task, @Nullable Object pool) {
            SyncObject submitted = ThreadRegistry.hasSeveral ? SyncObject.find(task) : null;
            if (submitted != null && submitted.employer != null) {
                ProgramThread thread = ThreadRegistry.current();
                if (task.getClass().getName().startsWith("java.util.stream.")) {
                    thread.beginTask(task, submitted.monitor.clock());
                    thread.strand().setStream(submitted.stream);
                }
                submitted.monitor.acquire(thread.strand());
                thread.employer = submitted.employer instanceof Employer employer ? employer : thread.employer;
            } else if (pool instanceof ThreadPoolExecutor executor) {
                ACQUIRE.run(executor.getQueue(), null); // the program has put it there itself
            }
        }
    },
    /** A task of a fork-join pool has run. */
    RAN {
        @Override
        void run(Object task, @Nullable Object unused) {
            if (ThreadRegistry.hasSeveral && SyncObject.find(task) != null) {
                QUIESCENCE.release(strand());
                ThreadRegistry.current().endTask(task);
            }
        }
    },
    /** Someone has waited for a fork-join pool to run out of tasks. */
    QUIESCED {
        @Override
        void run(Object unused, @Nullable Object alsoUnused) {
            if (ThreadRegistry.hasSeveral) {
                QUIESCENCE.acquire(strand());
            }
        }
    },
    /** A stream begins an operation that may order its tasks. The subject is its collector, if it has one. */
    STREAM_BEGUN {
        @Override
        void run(Object subject, @Nullable Object stream) {
            if (stream instanceof BaseStream<?, ?> pipeline
                    && pipeline.isParallel()
                    && (subject instanceof BaseStream<?, ?>
                            || (subject instanceof Collector<?, ?, ?> collector
                                    && collector.characteristics().contains(Collector.Characteristics.CONCURRENT)))
                    && strand().stream() == null) {
                ThreadRegistry.expectSeveral();
                strand().setStream(new SyncPoint());
                ThreadRegistry.current().orderedStream = new WeakReference<>(stream);
            }
        }
    },
    STREAM_ENDED {
        @Override
        void run(Object stream, @Nullable Object unused) {
            ProgramThread thread = ThreadRegistry.hasSeveral ? ThreadRegistry.current() : null;
            if (thread != null && thread.orderedStream.refersTo(stream)) {
                thread.strand().setStream(null);
            }
        }
    },
    RELEASE {
        @Override
        void run(Object object, @Nullable Object unused) {
            // A timer of the virtual threads' scheduler has not been submitted as far as the hooks know.
            if (ThreadRegistry.hasSeveral
                    && (!object.getClass().getName().contains("DelayScheduler") || SyncObject.find(object) != null)) {
                SyncObject.of(object).monitor.release(strand());
            }
        }
    },
    ACQUIRE {
        @Override
        void run(Object object, @Nullable Object unused) {
            SyncObject released = ThreadRegistry.hasSeveral ? SyncObject.find(object) : null;
            if (released != null) {
                released.monitor.acquire(strand());
            }
        }
    };

    /** One for all pools, since a task does not know its pool. */
    private static final SyncPoint QUIESCENCE = new SyncPoint();

    /** The employer of a thread that has none, so that a task which was handed over can be told from one that was not. */
    private static final Object NOBODY = new Object();

    /** What the JDK calls. */
    public BiConsumer<@Nullable Object, @Nullable Object> callback() {
        return new BiConsumer<>() {
            @Override
            public void accept(@Nullable Object subject, @Nullable Object pool) {
                if (subject != null && !isCarrier(Thread.currentThread())) {
                    run(subject, pool);
                }
            }
        };
    }

    abstract void run(Object subject, @Nullable Object pool);

    private static void handOver(Object work) {
        ThreadRegistry.expectSeveral();
        ProgramThread thread = ThreadRegistry.current();
        SyncObject object = SyncObject.of(work);
        object.monitor.release(thread.strand());
        object.stream = thread.strand().stream();
        object.employer = thread.employer == null ? NOBODY : thread.employer;
    }

    private static boolean isOfProgram(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        return !ThreadRegistry.isOfLibrary(thread)
                && !thread.getClass().getName().startsWith("jdk.internal.")
                && !thread.getClass().getName().endsWith(".DelayScheduler")
                && group != null
                && group.getParent() != null;
    }

    private static boolean isCarrier(Thread thread) {
        return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
    }

    private static Strand strand() {
        return ThreadRegistry.current().strand();
    }
}
