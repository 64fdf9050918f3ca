package dev.jshmem.spml.lazy;

import dev.jshmem.linux.Threads;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.channel.ImmediateChannel;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.progress.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Holds the operations of a PE's {@link LazyChannel}s, and lets them go in a seeded order, newest first by preference.
 *
 * <p>An operation leaves at a quiet, or else when it is due, since the standard promises progress: after 20 ms, or as
 * soon as the PE waits for something. When one has overtaken another, there is a pause, so that a peer has time to see
 * the flag without its data.
 */
public final class LazyScheduler {
    static final int EVERY_PE = -1;

    private static final int CAPACITY = 256;
    private static final long HOLD_NANOS = 20_000_000;
    private static final long PAUSE_NANOS = 1_000_000;
    private static final long SHORT_PAUSE_NANOS = 50_000;

    /** One operation, which must follow those in {@code after}, and if {@code fenced} those of earlier epochs. */
    static final class Held {
        final LazyChannel channel;
        final int pe;
        final String operation;
        final long epoch;
        final boolean fenced;
        final List<Held> after;
        final Runnable action;
        long dueNanos;
        boolean failed;

        Held(LazyChannel channel, int pe, String operation, boolean fenced, List<Held> after, Runnable action) {
            this.channel = channel;
            this.pe = pe;
            this.operation = operation;
            this.fenced = fenced;
            this.after = after;
            this.action = action;
            epoch = channel.epoch;
            dueNanos = System.nanoTime() + (channel.urgent ? 0 : HOLD_NANOS);
        }

        boolean mustFollow(Held earlier) {
            return after.contains(earlier) || (fenced && earlier.isFencedBefore(channel, pe, epoch));
        }

        boolean isFencedBefore(LazyChannel otherChannel, int otherPe, long otherEpoch) {
            return fenced && channel.equals(otherChannel) && pe == otherPe && epoch < otherEpoch;
        }
    }

    private final Waiter waiter;
    private final Health health;
    private final SplittableRandom random;
    private final ReentrantLock lock = new ReentrantLock();

    /** Oldest first. */
    private final List<Held> held = new ArrayList<>();

    private final Thread timer;
    private volatile boolean anyNotDue;
    private volatile boolean stopping;
    private long heldCount;
    private long overtakings;

    public LazyScheduler(int me, long seed, Waiter waiter, Health health) {
        this.waiter = waiter;
        this.health = health;
        random = new SplittableRandom(seed * 1_000_003 + me);
        timer = Thread.ofPlatform()
                .name("jshmem-lazy-" + me)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(this::releaseWhenDue);
    }

    public void start() {
        timer.start();
    }

    /** A channel that holds operations back, and then passes them to {@code immediate}. */
    public Channel decorate(ImmediateChannel immediate, boolean internal) {
        return new LazyChannel(immediate, this, internal);
    }

    /** Lets go of every channel's operations. */
    public void releaseAll() {
        releaseAll(_ -> true);
    }

    /** A channel that still has something held stays open, so that its operations are completed with all others. */
    void close(LazyChannel channel) {
        locked(() -> {
            if (held.stream().noneMatch(operation -> operation.channel.equals(channel))) {
                channel.immediate.close();
            }
        });
    }

    Held hold(LazyChannel channel, int pe, String operation, boolean fenced, List<Held> after, Runnable action) {
        lock.lock();
        try {
            if (held.size() == CAPACITY) {
                releaseOne(_ -> true);
            }
            Held operationHeld = new Held(channel, pe, operation, fenced, after, action);
            held.add(operationHeld);
            heldCount++;
            anyNotDue |= !channel.urgent;
            if (channel.urgent || held.size() == 1) {
                LockSupport.unpark(timer);
            }
            return operationHeld;
        } finally {
            lock.unlock();
        }
    }

    void fence(LazyChannel channel) {
        locked(() -> channel.epoch++);
    }

    /** Makes everything that is held now due. */
    void makeAllDue() {
        if (anyNotDue) {
            locked(() -> {
                long now = System.nanoTime();
                held.forEach(operation -> operation.dueNanos = now);
                anyNotDue = false;
            });
            LockSupport.unpark(timer);
        }
    }

    /** Lets go of a channel's operations with one peer, or with {@link #EVERY_PE}. */
    void release(LazyChannel channel, int pe) {
        releaseAll(operation -> operation.channel.equals(channel) && (pe == EVERY_PE || operation.pe == pe));
    }

    /** Lets go of what a fence has put before anything that the channel sends to {@code pe} now. */
    void releaseFenced(LazyChannel channel, int pe) {
        releaseAll(operation -> operation.isFencedBefore(channel, pe, channel.epoch));
    }

    public void addCounters(Map<String, Long> counters) {
        locked(() -> {
            counters.put("lazy.held", heldCount);
            counters.put("lazy.overtakings", overtakings);
        });
    }

    public void stop() {
        stopping = true;
        LockSupport.unpark(timer);
        Threads.join(timer);
    }

    private void releaseAll(Predicate<Held> wanted) {
        locked(() -> {
            boolean paused = false;
            while (held.stream().anyMatch(wanted)) {
                if (releaseOne(wanted) && !paused && held.stream().anyMatch(wanted)) {
                    paused = true;
                    Threads.nap(SHORT_PAUSE_NANOS);
                }
            }
        });
    }

    private void releaseWhenDue() {
        try {
            while (!stopping && !health.hasFailed()) {
                long nanos = releaseDue();
                if (!stopping) { // a wait in the release may have used up the stop's wake-up
                    LockSupport.parkNanos(nanos);
                }
            }
        } catch (RuntimeException jobEnded) {
            // The program's own threads find out in the same way, and report it.
        }
    }

    /** Returns how long to sleep. */
    private long releaseDue() {
        lock.lock();
        try {
            long now = System.nanoTime();
            Predicate<Held> due = operation -> now - operation.dueNanos >= 0;
            // Half of what is due goes before each pause, so that a long queue still drains quickly.
            for (long left = held.stream().filter(due).count(), pauseAt = (left + 1) / 2; left > 0; left--) {
                if (releaseOne(due) && left - 1 <= pauseAt && left > 1) {
                    return held.stream().anyMatch(operation -> !operation.channel.urgent)
                            ? PAUSE_NANOS
                            : SHORT_PAUSE_NANOS;
                }
            }
            return held.stream()
                    .mapToLong(operation -> operation.dueNanos - now)
                    .min()
                    .orElse(Long.MAX_VALUE);
        } finally {
            lock.unlock();
        }
    }

    /** Runs one of the wanted operations, or one that it must follow. Returns whether that overtook another. */
    private boolean releaseOne(Predicate<Held> wanted) {
        int[] candidates = IntStream.range(0, held.size())
                .filter(i -> wanted.test(held.get(i)))
                .toArray();
        if (candidates.length == 0) {
            return false;
        }
        int chosen = candidates[random.nextInt(4) > 0 ? candidates.length - 1 : random.nextInt(candidates.length)];
        for (int earlier = chosen - 1; earlier >= 0; earlier--) {
            if (held.get(chosen).mustFollow(held.get(earlier))) {
                chosen = earlier;
            }
        }
        Held operation = held.remove(chosen);
        try {
            if (operation.after.stream().noneMatch(data -> data.failed)) { // no signal without its data
                operation.action.run();
            }
        } catch (IllegalStateException | InternalError bufferFailed) {
            operation.failed = true;
            health.check();
            operation.channel.immediate.failAtNextQuiet(operation.operation, operation.pe, bufferFailed);
        }
        operation.channel.immediate.fence(); // from here on, the order of release is the order of arrival
        waiter.push();
        overtakings += chosen > 0 ? 1 : 0;
        return chosen > 0;
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
