package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.CallSites;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Traces one count of small transfers to its lines. Now and then it times a short burst of them and takes a stack, and
 * that line gets all the transfers since the last stack. The gaps grow with the count, so a million transfers take about
 * 60 stacks.
 *
 * <p>The burst's pace includes whatever the program does between two transfers. So it counts for no more than a transfer
 * can plausibly take.
 */
final class SmallTransfers {
    /** A larger transfer is not small: it fills more than a cache line. */
    static final long MAX_BYTES = 64;

    static final long FIRST_GAP = 256;

    private static final long LONGEST_GAP = 1 << 24;
    private static final int GROWTH = 8;
    private static final int BURST = 64;

    // The most that one transfer counts for. They are low, since the pace cannot tell a slow transfer from work.

    /** A direct put of one element, which does not wait for memory. */
    static final long STORE_NANOS = 10;

    /** Any other direct transfer, which may have to. */
    static final long DIRECT_NANOS = 40;

    /** A message, apart from the wait for its answer. */
    static final long MESSAGE_NANOS = 1000;

    /** A loop that never waits may take this many times as long as its bursts say, since those miss its rare delays. */
    private static final int SLACK = 4;

    private final Supplier<String> callSite;
    private final Map<String, Tally> sites = new TreeMap<>();
    private @Nullable Tally latest;
    private boolean inBurst;
    private long burstStartNanos;

    // At the last stack.
    private long tracedCount;
    private long tracedAtNanos;
    private long tracedWaitNanos;

    SmallTransfers() {
        this(() -> key(Thread.currentThread().getStackTrace()));
    }

    SmallTransfers(Supplier<String> callSite) {
        this.callSite = callSite;
    }

    /**
     * For a transfer of the calling thread. Returns the count at which to call again.
     *
     * @param count all so far, with this one
     * @param waitNanos how long the thread has waited so far
     * @param mostNanos what one such transfer counts for at most
     * @param remote whether it goes to another PE. The others are left out
     */
    synchronized long sample(long count, long now, long waitNanos, long bytes, long mostNanos, boolean remote) {
        long workNanos = now - waitNanos;
        inBurst = !inBurst;
        if (inBurst) {
            burstStartNanos = workNanos;
            return count + BURST;
        }
        latest = remote ? SiteKeys.tally(sites, callSite.get()) : null;
        if (latest != null) {
            long transfers = count - tracedCount;
            long burstNanos = (workNanos - burstStartNanos) * (waitNanos == tracedWaitNanos ? SLACK : 1);
            long nanos = transfers * Math.clamp(burstNanos, 0, BURST * mostNanos) / BURST;
            latest.add(
                    transfers, tracedCount == 0 ? 0 : Math.min(nanos, Math.max(0, workNanos - tracedAtNanos)), bytes);
        }
        tracedCount = count;
        tracedAtNanos = workNanos;
        tracedWaitNanos = waitNanos;
        long gap = Math.clamp(count / GROWTH, FIRST_GAP, LONGEST_GAP);
        // At a fixed gap, a loop's lines could fall into step with the stacks.
        return count + gap / 2 + ThreadLocalRandom.current().nextLong(gap);
    }

    /** The line of the last stack gets the transfers since then, of {@code count} in all. */
    synchronized void addTo(Map<String, Tally> all, long count) {
        for (Map.Entry<String, Tally> site : sites.entrySet()) {
            Tally tally = SiteKeys.tally(all, site.getKey());
            tally.add(site.getValue());
            tally.count += site.getValue().equals(latest) ? Math.max(0, count - tracedCount) : 0;
        }
    }

    /** The operation is the method that the program called, which tells a gather's elements from single gets. */
    private static String key(StackTraceElement[] stack) {
        String operation = "transfer";
        for (int i = 0; i < stack.length && !CallSites.isProgram(stack[i].getClassName()); i++) {
            operation = stack[i].getClassName().startsWith("dev.jshmem.") ? stack[i].getMethodName() : operation;
        }
        return SiteKeys.of(operation, CallSites.of(stack));
    }
}
