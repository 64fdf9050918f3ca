package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.log.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A Java array, or the native segments of one scope. Until a call uses it, it keeps the latest visits of the threads, as
 * one of them may race with that call. From then on, accesses to it are logged.
 */
public final class ProgramBuffer {
    private static final AtomicInteger IDS = new AtomicInteger();
    private static final int MAX_VISITS = 64;
    private static final Part[] NO_PARTS = {};

    /** A range of addresses, or of an array's bytes, whose accesses are logged with offsets from {@code from}. */
    static final class Part {
        final WatchedMemory memory;
        final long from;
        final long to;
        volatile boolean ended;

        Part(WatchedMemory memory, long from, long to) {
            this.memory = memory;
            this.from = from;
            this.to = to;
        }

        boolean isSymmetric() {
            return (memory.traits & Traits.BUFFER) == 0;
        }

        boolean covers(long address, @Nullable Employer employer) {
            return from <= address && address < to && !ended && (isSymmetric() || memory.employer.includes(employer));
        }
    }

    /** Of the elements of an array. For native memory it is 0. */
    final int shift;

    final boolean isNative;

    /** The symmetric ones first. */
    private volatile Part[] parts = NO_PARTS;

    /** Null once it has been dropped to bound memory. Guarded by this. */
    private @Nullable List<BufferVisit> visits = new ArrayList<>(2);

    /** Grows whenever a visit has to look at it again. */
    volatile int version;

    ProgramBuffer(Object base) {
        isNative = !base.getClass().isArray();
        shift = switch (base) {
            case long[] _, double[] _ -> 3;
            case int[] _, float[] _ -> 2;
            case short[] _, char[] _ -> 1;
            default -> 0;
        };
    }

    @Nullable
    Part partAt(long address, @Nullable Employer employer) {
        for (Part part : parts) {
            if (part.covers(address, employer)) {
                return part;
            }
        }
        return null;
    }

    boolean hasParts() {
        return parts.length > 0;
    }

    /** Returns null if it has been dropped. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // under the lock
    synchronized @Nullable Part add(Part part) {
        if (visits == null) {
            return null;
        }
        List<Part> all = new ArrayList<>(List.of(parts));
        all.removeIf(other -> other.ended || other.memory.employer.log() == null);
        all.add(part.isSymmetric() ? 0 : all.size(), part);
        parts = all.toArray(NO_PARTS);
        version++;
        return part;
    }

    /** The part that makes it a buffer of one PE's calls, or null if it has been dropped. */
    synchronized @Nullable Part usedBy(Employer employer, int pe) {
        for (Part part : parts) {
            if (!part.isSymmetric() && part.memory.employer.equals(employer)) {
                return part;
            }
        }
        int traits = Traits.BUFFER | (isNative ? Traits.UNTYPED : 0);
        return add(new Part(
                new WatchedMemory(employer, IDS.incrementAndGet(), pe, traits, "load", "store"), 0, Long.MAX_VALUE));
    }

    /** Returns null if it has been dropped. */
    synchronized @Nullable BufferVisit visit(Object base, ProgramThread thread, int location, boolean write) {
        if (visits == null) {
            return null;
        }
        for (BufferVisit visit : visits) {
            if (visit.isOf(thread, location, write)) {
                return visit;
            }
        }
        if (visits.size() == MAX_VISITS) {
            visits.removeFirst();
        }
        visits.add(new BufferVisit(base, this, thread, location, write));
        return visits.getLast();
    }

    synchronized List<BufferVisit> visits() {
        return visits == null ? List.of() : List.copyOf(visits);
    }

    /** Returns whether it had nothing but visits, and is now dropped. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // under the lock
    synchronized boolean drop() {
        if (hasParts()) {
            return false;
        }
        visits = null;
        version++;
        return true;
    }
}
