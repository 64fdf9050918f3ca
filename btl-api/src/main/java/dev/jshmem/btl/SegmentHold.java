package dev.jshmem.btl;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action during which a segment cannot be freed: a thread that tries to close its arena gets an exception.
 * Otherwise an adapter could write to memory that {@code malloc} has since given to someone else.
 *
 * <p>The JDK keeps a segment open only for the length of a downcall that takes it. So this makes a downcall whose
 * target is an upcall. The action waits in an object of the thread, so nothing is allocated. A virtual thread is pinned
 * to its carrier meanwhile.
 */
@SuppressWarnings("restricted")
public final class SegmentHold {
    private static final ThreadLocal<SegmentHold> CURRENT = ThreadLocal.withInitial(SegmentHold::new);
    private static final MethodHandle ENTER = link();

    private @Nullable Runnable action;
    private @Nullable Throwable failure;

    private SegmentHold() {}

    /**
     * Runs the action on this thread, with the segment held.
     *
     * @throws IllegalStateException if the segment has been closed
     */
    public static void run(MemorySegment held, Runnable action) {
        SegmentHold hold = CURRENT.get();
        hold.action = action;
        try {
            ENTER.invokeExact(held);
            if (hold.failure != null) {
                throw hold.failure;
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable impossible) {
            throw new LinkageError("upcall", impossible);
        } finally {
            hold.action = null;
            hold.failure = null;
        }
    }

    /** An exception that left an upcall would end the JVM. */
    @SuppressWarnings("UnusedMethod") // through a method handle
    private static void inside() {
        SegmentHold hold = CURRENT.get();
        try {
            if (hold.action != null) {
                hold.action.run();
            }
        } catch (Throwable e) {
            hold.failure = e;
        }
    }

    private static MethodHandle link() {
        MethodHandle inside;
        try {
            inside = MethodHandles.lookup().findStatic(SegmentHold.class, "inside", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("inside", impossible);
        }
        Linker linker = Linker.nativeLinker();
        MemorySegment upcall = linker.upcallStub(inside, FunctionDescriptor.ofVoid(), Arena.global());
        return linker.downcallHandle(upcall, FunctionDescriptor.ofVoid(ADDRESS)); // the callee ignores the argument
    }
}
