package dev.jshmem.tools.check.watch;

import dev.jshmem.tools.check.log.Traits;
import org.jspecify.annotations.Nullable;

/** One PE's copy of a block, or a buffer that a PE's calls use. Its offsets count from the start of the block or array. */
public final class WatchedMemory {
    private static final int WIDTHS = 4;

    public final Employer employer;

    /** Of the block, or of the buffer. */
    public final int id;

    /** The PE that has it. */
    public final int owner;

    /** The {@link Traits} that all accesses to it have. */
    public final int traits;

    // For the atomics of an UpdateBurst. Otherwise 0.
    public final int context;
    public final long tick;
    public final long burst;

    private final @Nullable Watch[] watches = new Watch[2 * WIDTHS];
    private final String reads;
    private final String writes;

    /** {@code reads} and {@code writes} name the operations in reports. */
    public WatchedMemory(Employer employer, int id, int owner, int traits, String reads, String writes) {
        this(employer, id, owner, traits, reads, writes, 0, 0, 0);
    }

    public WatchedMemory(
            Employer employer,
            int id,
            int owner,
            int traits,
            String reads,
            String writes,
            int context,
            long tick,
            long burst) {
        this.context = context;
        this.tick = tick;
        this.burst = burst;
        this.employer = employer;
        this.id = id;
        this.owner = owner;
        this.traits = traits;
        this.reads = reads;
        this.writes = writes;
    }

    /** The same on another PE. */
    WatchedMemory on(int pe) {
        return new WatchedMemory(employer, id, pe, traits, reads, writes, context, tick, burst);
    }

    /** For elements of two to the power of {@code shift} bytes. Threads that race may get one each, which does no harm. */
    public Watch watch(int shift, boolean write) {
        int index = 2 * shift + (write ? 1 : 0);
        Watch watch = watches[index];
        if (watch == null) {
            watch = new Watch(this, shift, write, write ? writes : reads);
            watches[index] = watch;
        }
        return watch;
    }
}
