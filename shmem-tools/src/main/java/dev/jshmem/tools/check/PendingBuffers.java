package dev.jshmem.tools.check;

import dev.jshmem.tool.CallSites;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Nonblocking;
import dev.jshmem.tool.Transfer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Java arrays and segments that nonblocking calls are using. The library does not see the program touch them, so it
 * compares their contents at the call and at the quiet, and looks for other calls that use them meanwhile.
 */
final class PendingBuffers {
    /** Beyond this many between quiets, further ones go unwatched. */
    private static final int CAPACITY = 256;

    /** A call's use of a buffer. A collective's has no transfer, and the runtime compares its contents. */
    private record Pending(
            long order,
            String operation,
            @Nullable Transfer transfer,
            MemorySegment buffer,
            boolean writes,
            long elements,
            String site,
            long checksum) {}

    private final int me;
    private final Consumer<String> findings;
    private final List<Pending> pending = new ArrayList<>();
    private long calls;

    PendingBuffers(int me, Consumer<String> findings) {
        this.me = me;
        this.findings = findings;
    }

    boolean hasRoom() {
        return pending.size() < CAPACITY;
    }

    /** Once the data of a get has arrived, or the source of a put has been read. */
    void add(Transfer transfer, MemorySegment buffer) {
        long elements = buffer.byteSize() / transfer.remote().width();
        pending.add(new Pending(
                ++calls,
                transfer.operation(),
                transfer,
                buffer,
                writes(transfer),
                elements,
                CallSites.ofCaller(),
                checksum(buffer)));
    }

    /** Before a collective starts. Returns its place among the calls. */
    long add(Nonblocking collective) {
        MemorySegment buffer = collective.buffer();
        String operation = collective.call().operation();
        calls++;
        if (buffer != null) {
            use(operation, buffer, collective.writesBuffer());
            if (hasRoom()) {
                long elements = Array.getLength(buffer.heapBase().orElseThrow());
                pending.add(new Pending(
                        calls, operation, null, buffer, collective.writesBuffer(), elements, CallSites.ofCaller(), 0));
            }
        }
        return calls;
    }

    /** Before a transfer uses a buffer. */
    void use(Transfer transfer, MemorySegment buffer) {
        use(transfer.operation(), buffer, writes(transfer));
    }

    void quiet(int context, int pe) {
        complete(context, pe, calls, "quiet");
    }

    /** When the program learns that the collective at this place has ended. */
    void completed(Nonblocking collective, long order, boolean bufferChanged) {
        if (collective.quiets()) {
            complete(0, Listener.EVERY_PE, order, "end of the barrier");
        }
        pending.removeIf(earlier -> {
            if (earlier.order == order && bufferChanged) {
                report(earlier, "the program changed that buffer before the await or test at " + CallSites.ofCaller());
            }
            return earlier.order == order;
        });
    }

    private void use(String operation, MemorySegment buffer, boolean writes) {
        pending.removeIf(earlier -> {
            boolean conflict = (writes || earlier.writes)
                    && earlier.buffer.asOverlappingSlice(buffer).isPresent();
            if (conflict) {
                report(earlier, operation + " at " + CallSites.ofCaller() + " uses that buffer too");
            }
            return conflict;
        });
    }

    /** Ends the transfers of a context, up to the place {@code last}. */
    private void complete(int context, int pe, long last, String how) {
        pending.removeIf(earlier -> {
            Transfer transfer = earlier.transfer;
            boolean completed = transfer != null
                    && earlier.order <= last
                    && transfer.context() == context
                    && (pe == Listener.EVERY_PE || transfer.pe() == pe);
            String fault = completed ? fault(earlier) : null;
            if (fault != null) {
                report(earlier, fault + " before the " + how + " at " + CallSites.ofCaller());
            }
            return completed;
        });
    }

    private static @Nullable String fault(Pending earlier) {
        if (!earlier.buffer.scope().isAlive()) {
            return "the program closed that buffer";
        }
        return earlier.buffer.isAccessibleBy(Thread.currentThread()) && checksum(earlier.buffer) != earlier.checksum
                ? "the program changed that buffer"
                : null;
    }

    private void report(Pending earlier, String what) {
        String remedy = earlier.transfer == null ? "await() on that call's Pending" : "quiet() on that call's context";
        findings.accept("race on the buffer of a nonblocking call\n"
                + "    " + earlier.operation + " at " + earlier.site + ", and\n"
                + "    " + what + "\n"
                + "    on PE " + me + ", in a buffer of " + earlier.elements + " elements\n"
                + "  To mend it: call " + remedy + " before the buffer is touched.");
    }

    private static boolean writes(Transfer transfer) {
        return transfer.kind() != Transfer.Kind.PUT;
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
