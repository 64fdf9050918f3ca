package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.threads.Strand;
import dev.jshmem.tools.check.threads.SyncObject;
import dev.jshmem.tools.check.threads.SyncPoint;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/**
 * What the program's rewritten code calls around its synchronization. The JDK's and the library's own locks have no hooks,
 * so printing a line or making a put orders nothing.
 */
public final class SyncHooks {
    /** Stands for the object of static fields, and for that of fences. */
    private static final Object STATICS = new Object();

    private SyncHooks() {}

    /** Before the monitor is taken, since the JIT compiles no method with a call just after that. */
    public static void enterMonitor(@Nullable Object object) {
        if (ThreadRegistry.hasSeveral && object != null) {
            SyncObject.of(object).monitor.enter(strand());
        }
    }

    public static void exitMonitor(@Nullable Object object) {
        if (ThreadRegistry.hasSeveral && object != null) {
            SyncObject.of(object).monitor.exit(strand());
        }
    }

    /** Before {@code wait}. What follows is as after {@link #enterMonitor}. */
    public static void waitOnMonitor(@Nullable Object object) {
        exitMonitor(object);
        enterMonitor(object);
    }

    /** Before a volatile write. The object is null for a static field. */
    public static void writeField(@Nullable Object object, int field) {
        if (ThreadRegistry.hasSeveral) {
            SyncObject.of(holder(object)).writeField(field, strand());
        }
    }

    /** After a volatile read. */
    public static void readField(@Nullable Object object, int field) {
        SyncObject written = ThreadRegistry.hasSeveral ? SyncObject.find(holder(object)) : null;
        if (written != null) {
            written.readField(field, strand());
        }
    }

    // Around a call on what may be a concurrent object.

    public static void release(@Nullable Object receiver) {
        SyncPoint point = point(receiver);
        if (point != null) {
            point.release(strand());
        }
    }

    public static void acquire(@Nullable Object receiver) {
        SyncObject released = isWatched(receiver) ? SyncObject.find(rootOf(receiver)) : null;
        if (released != null) {
            released.monitor.acquire(strand());
        }
    }

    public static void beginCall(@Nullable Object receiver, boolean runsProgramCode) {
        SyncPoint point = point(receiver);
        if (point != null) {
            point.beginCall(strand(), runsProgramCode);
        }
    }

    public static void endCall(@Nullable Object receiver, boolean ranProgramCode) {
        SyncPoint point = point(receiver);
        if (point != null && ranProgramCode && receiver instanceof CyclicBarrier barrier) {
            point.endBarrierWait(strand(), barrier.getParties());
        } else if (point != null) {
            point.endCall(strand(), ranProgramCode);
        }
    }

    /** A call has returned what may be a view of an object. Views are often made before a second thread starts. */
    public static void derived(@Nullable Object result, @Nullable Object source) {
        if (result != null
                && source != null
                && isConcurrent(source)
                && (ConcurrentClasses.includes(result) || ConcurrentClasses.isWrapper(result))) {
            SyncObject.share(source, result);
        }
    }

    /** The program asks for its thread, or for a value of it. */
    public static void usesThread() {
        if (ThreadRegistry.hasSeveral) {
            ThreadRegistry.current().followOwnPast();
        }
    }

    public static void caught() {
        if (ThreadRegistry.hasSeveral) {
            strand().caught();
        }
    }

    public static void beginInitializer() {
        if (ThreadRegistry.hasSeveral) {
            ProgramThread thread = ThreadRegistry.current();
            if (thread.initializers++ == 0) {
                thread.logAccesses();
                thread.stepsBeforeInitializer = thread.steps;
            }
        }
    }

    /** Most initializers do nothing that is logged. Ordering all threads after those too would hide races. */
    public static void endInitializer() {
        if (ThreadRegistry.hasSeveral) {
            ProgramThread thread = ThreadRegistry.current();
            thread.logAccesses();
            if (thread.initializers == 0 || thread.steps != thread.stepsBeforeInitializer) {
                ThreadRegistry.INITIALIZERS.release(thread.strand());
            }
            thread.initializers = Math.max(0, thread.initializers - 1);
        }
    }

    private static @Nullable SyncPoint point(@Nullable Object receiver) {
        return isWatched(receiver) ? SyncObject.of(rootOf(receiver)).monitor : null;
    }

    private static boolean isWatched(@Nullable Object receiver) {
        return ThreadRegistry.hasSeveral && receiver != null && isConcurrent(receiver);
    }

    /** A tree of phasers advances as one. */
    private static Object rootOf(@Nullable Object receiver) {
        return receiver instanceof Phaser phaser ? phaser.getRoot() : Objects.requireNonNull(receiver);
    }

    private static boolean isConcurrent(Object object) {
        return ConcurrentClasses.includes(object)
                || (ConcurrentClasses.isWrapper(object) && SyncObject.find(object) != null);
    }

    /** Slices of one memory are different objects. */
    private static Object holder(@Nullable Object object) {
        return object == null || object instanceof MemorySegment || object instanceof ByteBuffer ? STATICS : object;
    }

    private static Strand strand() {
        return ThreadRegistry.current().strand();
    }
}
