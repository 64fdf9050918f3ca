package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.threads.WeakIdentityMap;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Finds what a Java array or a segment is to the checker: symmetric memory, the buffer of a call, or nothing yet. */
public final class ProgramBuffers {
    /** So many arrays that no call has used are remembered. */
    private static final int MAX_UNUSED =
            (int) Math.min(1 << 15, Runtime.getRuntime().maxMemory() >> 14);

    private static final int VISITS = 256;
    private static final long ALL_LENGTHS = -1;

    /** By the array, or by the scope of native segments. */
    private static final WeakIdentityMap<ProgramBuffer> ALL = new WeakIdentityMap<>();

    /** A visit to each, oldest first. Guarded by itself. */
    private static final Deque<BufferVisit> UNUSED = new ArrayDeque<>();

    /**
     * A bit for a hash of the length of each array that matters. With one thread, those are the buffers of pending calls,
     * so most loads and stores cost one test. It is plain, so that the JIT can lift that test out of a loop.
     */
    private static long lengths;

    /** A segment as the checker logs it. */
    public record Use(WatchedMemory memory, long offset, int width) {}

    private ProgramBuffers() {}

    /** Makes accesses through a segment, and through its slices, count as accesses to a block. Returns what ends that. */
    public static Runnable addSymmetric(MemorySegment whole, WatchedMemory memory) {
        ProgramBuffer.Part part = new ProgramBuffer.Part(memory, whole.address(), whole.address() + whole.byteSize());
        while (of(whole.scope()).add(part) == null) {
            Thread.onSpinWait(); // it was dropped just now, and the next one is new
        }
        return () -> part.ended = true;
    }

    /**
     * A call of a PE uses a segment. Returns null if nothing could race with that: it is the buffer of a blocking call,
     * the threads count as one, and no call is pending.
     */
    public static @Nullable Use use(
            MemorySegment segment, Employer employer, int pe, boolean nonblocking, boolean anyPending) {
        Object base = baseOf(segment);
        ProgramBuffer known = segment.isNative() ? ALL.get(base) : null;
        ProgramBuffer.Part part = known == null ? null : known.partAt(segment.address(), employer);
        if (part != null && part.isSymmetric()) {
            return new Use(part.memory, segment.address() - part.from, 1);
        }
        if (!anyPending && !(ThreadRegistry.hasSeveral && ThreadRegistry.seesOrder())) {
            return null;
        }
        if (nonblocking && !ThreadRegistry.hasSeveral) {
            lengths |= bitOf(base);
        }
        return use(base, segment.address(), employer, pe);
    }

    public static Use useArray(Object array, Employer employer, int pe) {
        return use(array, 0, employer, pe);
    }

    /** Passes on what threads did to a call's buffer before it was one. */
    public static void reportPast(MemorySegment segment, Employer employer, PastAccesses past) {
        reportPastOf(baseOf(segment), employer, past);
    }

    public static void reportPastOf(Object base, Employer employer, PastAccesses past) {
        ProgramBuffer buffer = ThreadRegistry.hasSeveral && ThreadRegistry.seesOrder() ? ALL.get(base) : null;
        if (buffer != null) {
            buffer.visits().forEach(visit -> visit.report(employer, past));
        }
    }

    /** No call is pending any more. */
    public static void watchNone() {
        if (!ThreadRegistry.hasSeveral) {
            lengths = 0;
        }
    }

    /** The program passes an array to the library. With one thread, that matters only if a pending call has it already. */
    static void passArray(Object array) {
        Employer employer = ThreadRegistry.hasSeveral ? ThreadRegistry.current().employer : null;
        AccessLog log = employer == null ? null : employer.log();
        if (log != null && of(array).partAt(0, employer) == null) {
            log.addBuffer(array);
        }
    }

    static void watchAll() {
        lengths = ALL_LENGTHS;
    }

    /** Whether any access to this array could matter. */
    static boolean matters(@Nullable Object array) {
        return lengths != 0 && array != null && (lengths & bitOf(array)) != 0;
    }

    /** The program accesses elements of an array that {@linkplain #matters matters}, unless that throws. */
    static void accessArray(Object array, long from, long count, boolean write, int location) {
        if (from >= 0 && count > 0 && count <= Array.getLength(array) - from) {
            ProgramThread thread = ThreadRegistry.current();
            BufferVisit visit = visit(thread, array, location, write);
            access(thread, visit, from << visit.buffer.shift, count << visit.buffer.shift, visit.buffer.shift);
        }
    }

    /** The same for bytes of any segment. */
    static void accessSegment(@Nullable MemorySegment segment, long offset, long bytes, boolean write, int location) {
        if (segment != null
                && offset >= 0
                && bytes > 0
                && offset <= segment.byteSize() - bytes
                && !SegmentMarks.tryMark(segment, offset, bytes, write, location)) {
            accessAnySegment(segment, offset, bytes, write, location);
        }
    }

    private static void accessAnySegment(MemorySegment segment, long offset, long bytes, boolean write, int location) {
        Object base = baseOf(segment);
        if (segment.isNative() || matters(base)) {
            ProgramThread thread = ThreadRegistry.current();
            BufferVisit visit = visit(thread, base, location, write);
            int shift = visit.buffer.isNative ? Long.numberOfTrailingZeros(bytes | Long.BYTES) : visit.buffer.shift;
            access(thread, visit, segment.address() + offset, bytes, shift);
        }
    }

    /** The program has a way to a segment that no hook follows. */
    static void accessUnseen(@Nullable MemorySegment segment, String way) {
        if (segment == null || !segment.isNative()) {
            return;
        }
        ProgramBuffer buffer = ALL.get(segment.scope());
        ProgramBuffer.Part part = buffer == null ? null : buffer.partAt(segment.address(), null);
        AccessLog log = part == null || !part.isSymmetric() ? null : part.memory.employer.log();
        if (log != null) {
            log.note("accesses to symmetric memory through " + way + " are not seen. Use the segment's get and set.");
        }
    }

    private static Use use(Object base, long offset, Employer employer, int pe) {
        while (true) {
            ProgramBuffer buffer = of(base);
            ProgramBuffer.Part part = buffer.usedBy(employer, pe);
            if (part != null) {
                return new Use(part.memory, offset, 1 << buffer.shift);
            }
        }
    }

    private static void access(ProgramThread thread, BufferVisit visit, long address, long bytes, int shift) {
        ProgramBuffer.Part part = visit.part;
        if ((part == null || !part.covers(address, thread.employer)) && visit.buffer.hasParts()) {
            part = visit.buffer.partAt(address, thread.employer);
            visit.part = part;
        }
        if (part == null) {
            // Other threads may rely on what a class initializer stores, with no synchronization that a hook could see.
            if (ThreadRegistry.hasSeveral
                    && thread.initializers == 0
                    && visit.remember(thread.strand(), address, address + bytes)) {
                // A call that began meanwhile may have looked for this run too early.
                part = visit.buffer.partAt(address, thread.employer);
            }
        }
        if (part != null && (lengths != 0 || part.isSymmetric())) {
            long inside = Math.min(bytes, part.to - address);
            thread.marks.add(part.memory.watch(shift, visit.write), address - part.from, inside, visit.location);
        }
    }

    private static BufferVisit visit(ProgramThread thread, Object base, int location, boolean write) {
        int slot = ((location & ~1) | (write ? 1 : 0)) & (VISITS - 1);
        BufferVisit visit = slot < thread.visits.length ? thread.visits[slot] : null;
        return visit != null
                        && visit.refersTo(base)
                        && visit.isOf(thread, location, write)
                        && visit.version == visit.buffer.version
                ? visit
                : findVisit(thread, base, location, write, slot);
    }

    private static BufferVisit findVisit(ProgramThread thread, Object base, int location, boolean write, int slot) {
        while (true) {
            ProgramBuffer known = ALL.get(base);
            ProgramBuffer buffer = known != null ? known : of(base);
            int version = buffer.version;
            BufferVisit visit = buffer.visit(base, thread, location, write);
            if (visit != null) {
                if (known == null) {
                    limitUnused(visit);
                }
                visit.version = version;
                visit.part = null;
                thread.visits = thread.visits.length == 0 ? new BufferVisit[VISITS] : thread.visits;
                thread.visits[slot] = visit;
                return visit;
            }
        }
    }

    private static void limitUnused(BufferVisit newest) {
        BufferVisit oldest;
        synchronized (UNUSED) {
            UNUSED.add(newest);
            oldest = UNUSED.size() > MAX_UNUSED ? UNUSED.removeFirst() : null;
        }
        Object base = oldest == null ? null : oldest.get();
        if (oldest != null && base != null && oldest.buffer.drop()) {
            ALL.remove(base, oldest.buffer);
        }
    }

    private static ProgramBuffer of(Object base) {
        ProgramBuffer buffer = ALL.get(base);
        return buffer != null ? buffer : ALL.putIfAbsent(base, new ProgramBuffer(base));
    }

    /** A read-only segment does not tell its array, and then stands by itself. */
    private static Object baseOf(MemorySegment segment) {
        return segment.isNative() ? segment.scope() : segment.heapBase().orElse(segment.scope());
    }

    private static long bitOf(Object base) {
        return base.getClass().isArray() ? 1L << ((Array.getLength(base) * 0x9E3779B1) >>> 26) : 1;
    }
}
