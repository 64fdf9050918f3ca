package dev.jshmem.tools.check.record;

import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Transfer;
import dev.jshmem.tools.check.log.Traits;
import dev.jshmem.tools.check.watch.ProgramBuffers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Java arrays and segments that nonblocking transfers are using. It compares their contents at the call and at the
 * quiet, which shows a write that no hook has seen: by the JDK, or in a JVM with no agent. All within a step.
 */
final class PendingBuffers {
    /** Beyond this many between quiets, further ones are not compared. */
    private static final int CAPACITY = 256;

    /** It has no checksum while the library may still write it. */
    private record Pending(
            long order, Transfer transfer, MemorySegment buffer, ProgramBuffers.Use use, OptionalLong checksum) {}

    private final ThreadLog log;
    private final Accesses accesses;
    private final int me;
    private final List<Pending> pending = new ArrayList<>();

    /** The contexts, and the nonblocking collectives, that may be using any buffer. */
    private final Set<Integer> busy = new HashSet<>();

    private long calls;

    PendingBuffers(ThreadLog log, Accesses accesses, int me) {
        this.log = log;
        this.accesses = accesses;
        this.me = me;
    }

    /** Before a call uses a buffer. Returns what that is to the analyst, or null if nothing could race with the call. */
    ProgramBuffers.@Nullable Use use(MemorySegment buffer, boolean writes, boolean nonblocking, int context) {
        if (writes && !pending.isEmpty()) { // the analyst compares the two calls
            pending.removeIf(
                    earlier -> earlier.buffer.asOverlappingSlice(buffer).isPresent());
        }
        if (nonblocking) {
            busy.add(context);
        }
        return ProgramBuffers.use(buffer, log.employer, me, nonblocking, !busy.isEmpty());
    }

    /** When a nonblocking call returns. It is {@code settled} if the library will not write its buffer any more. */
    void add(Transfer transfer, MemorySegment buffer, ProgramBuffers.Use use, boolean settled) {
        if (pending.size() < CAPACITY && (use.memory().traits & Traits.BUFFER) != 0) {
            OptionalLong checksum = settled ? OptionalLong.of(checksum(buffer)) : OptionalLong.empty();
            pending.add(new Pending(++calls, transfer, buffer, use, checksum));
        }
    }

    /** The place of the latest call. */
    long calls() {
        return calls;
    }

    void quiet(int context, int pe) {
        complete(context, pe, calls, "quiet");
        if (pe == Listener.EVERY_PE && !busy.isEmpty() && busy.remove(context) && busy.isEmpty()) {
            ProgramBuffers.watchNone();
        }
    }

    /** Ends the transfers of a context, up to the place {@code last}. */
    void complete(int context, int pe, long last, String how) {
        if (pending.isEmpty()) {
            return;
        }
        pending.removeIf(earlier -> {
            boolean completed = earlier.order <= last
                    && earlier.transfer.context() == context
                    && (pe == Listener.EVERY_PE || earlier.transfer.pe() == pe);
            String fault = completed ? fault(earlier) : null;
            if (fault != null) {
                accesses.inferred(log.site(-1, fault + " before the " + how), earlier.buffer, earlier.use);
            }
            return completed;
        });
    }

    private static @Nullable String fault(Pending earlier) {
        if (!earlier.buffer.scope().isAlive()) {
            return "the close of its arena";
        }
        return earlier.checksum.isPresent()
                        && earlier.buffer.isAccessibleBy(Thread.currentThread())
                        && checksum(earlier.buffer) != earlier.checksum.getAsLong()
                ? "something"
                : null;
    }

    private static long checksum(MemorySegment buffer) {
        long sum = 0;
        long at = 0;
        for (; at + Long.BYTES <= buffer.byteSize(); at += Long.BYTES) {
            sum = Long.rotateLeft(sum, 5) * 0x9E3779B97F4A7C15L + buffer.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
        }
        for (; at < buffer.byteSize(); at++) {
            sum = sum * 0x9E3779B97F4A7C15L + buffer.get(ValueLayout.JAVA_BYTE, at);
        }
        return sum;
    }
}
