package dev.jshmem.tools.profile.recording;

import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * The time that calls have waited: exactly for each operation, and by sampling for each call site. For one thread at a
 * time.
 *
 * <p>Finding a site costs microseconds. So a long wait is always traced to its site, while short ones add up until they
 * make a long one, and the site of the last gets it all. A site's chance is in proportion to its time, so nothing is
 * favoured. What counts as long grows with the stacks already taken, which keeps their cost small in any run.
 */
final class WaitTimes {
    private static final long STEP_NANOS = 100_000;
    private static final long LONGEST_QUANTUM_NANOS = 20_000_000;

    private static final class Operation {
        final Tally tally = new Tally();
        long untracedNanos;
        long traceAtNanos = STEP_NANOS;
    }

    private final Map<String, Operation> operations = new HashMap<>();

    /** By {@link SiteKeys}. The count is of samples. */
    private final Map<String, Tally> sites = new HashMap<>();

    private final Supplier<String> callSite;
    private long quantumNanos = STEP_NANOS;

    WaitTimes(Supplier<String> callSite) {
        this.callSite = callSite;
    }

    /** Returns the key of the wait's site if it was traced, and else an empty text. */
    String add(String name, long nanos) {
        Operation operation = operation(name);
        operation.tally.add(nanos);
        if (nanos >= quantumNanos) {
            return trace(name, nanos, nanos);
        }
        operation.untracedNanos += nanos;
        if (operation.untracedNanos < operation.traceAtNanos) {
            return "";
        }
        String site = trace(name, operation.untracedNanos, nanos);
        operation.untracedNanos = 0;
        // At a fixed interval, a loop's sites could fall into step with the samples.
        operation.traceAtNanos = quantumNanos / 2 + ThreadLocalRandom.current().nextLong(quantumNanos);
        return site;
    }

    /** Returns a copy. */
    Map<String, Tally> operations() {
        Map<String, Tally> tallies = new TreeMap<>();
        for (Map.Entry<String, Operation> entry : operations.entrySet()) {
            tallies.put(entry.getKey(), entry.getValue().tally.copy());
        }
        return tallies;
    }

    /** Returns a copy, with what is left untraced, so that they add up to the operations' time. */
    Map<String, Tally> sites() {
        Map<String, Tally> all = new TreeMap<>();
        Tally.addAll(all, sites);
        for (Map.Entry<String, Operation> entry : operations.entrySet()) {
            if (entry.getValue().untracedNanos > 0) {
                Tally.of(all, SiteKeys.of(entry.getKey(), SiteKeys.UNTRACED)).add(0, entry.getValue().untracedNanos, 0);
            }
        }
        return all;
    }

    private String trace(String operation, long nanos, long thisWaitNanos) {
        String key = SiteKeys.of(operation, callSite.get());
        SiteKeys.tally(sites, key).add(1, nanos, thisWaitNanos);
        quantumNanos = Math.min(quantumNanos + STEP_NANOS, LONGEST_QUANTUM_NANOS);
        return key;
    }

    private Operation operation(String name) {
        Operation operation = operations.get(name);
        if (operation == null) {
            operation = new Operation();
            operations.put(name, operation);
        }
        return operation;
    }
}
