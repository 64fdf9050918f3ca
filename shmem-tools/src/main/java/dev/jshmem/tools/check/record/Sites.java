package dev.jshmem.tools.check.record;

import dev.jshmem.tools.check.log.EventLog;
import dev.jshmem.tools.check.watch.Locations;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the operations of one PE together with their lines, and rations the stack walks that find a line which no agent
 * has announced.
 *
 * <p>A short run has every such line exact. A long one takes a walk every 100 microseconds at most, and in between assumes
 * that an operation on an array comes from where it came from last.
 */
final class Sites {
    private static final long BURST = 20_000;
    private static final long NANOS_PER_WALK = 100_000;
    private static final int RECENT = 256;

    private record Use(int block, String operation) {}

    private record Site(String operation, int location, int number) {}

    private final EventLog log;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final @Nullable Site[] recent = new Site[RECENT];
    private final Map<Use, Integer> latest = new HashMap<>();

    /** When the walks taken so far will have been paid for. */
    private long paidAtNanos = System.nanoTime();

    Sites(EventLog log) {
        this.log = log;
    }

    /** The number of a text such as "put at App.main(App.java:7)". */
    int of(String operation, int location) {
        int slot = (location + operation.hashCode()) & (RECENT - 1);
        Site site = recent[slot];
        if (site == null || site.location != location || !site.operation.equals(operation)) {
            site = new Site(operation, location, number(operation + " at " + Locations.text(location)));
            recent[slot] = site;
        }
        return site.number;
    }

    /** The location of the calling thread's operation on a block. */
    int guess(int block, String operation) {
        Use use = new Use(block, operation);
        Integer last = latest.get(use);
        long now = System.nanoTime();
        if (last != null && paidAtNanos - now >= BURST * NANOS_PER_WALK) {
            return last;
        }
        paidAtNanos = now + Math.max(paidAtNanos - now, 0) + NANOS_PER_WALK;
        int location = Locations.ofCaller();
        latest.put(use, location);
        return location;
    }

    void forget(int block) {
        latest.keySet().removeIf(use -> use.block == block);
    }

    private int number(String text) {
        Integer number = numbers.get(text);
        if (number == null) {
            number = numbers.size() + 1;
            numbers.put(text, number);
            log.addText(number, text);
        }
        return number;
    }
}
