package dev.jshmem.runtime.collective;

import dev.jshmem.runtime.access.View;
import dev.jshmem.runtime.base.Call;
import org.jspecify.annotations.Nullable;

/** Hears of one team's collectives and mailbox traffic on behalf of the tools. A team gets its observer when it is made. */
public interface TeamObserver {
    /** For a job without tools, and for the tools' own collectives. */
    TeamObserver NONE = new TeamObserver() {};

    /** A collective has started. The arguments are those of {@link CollectiveGate#enter}. */
    default void entered(Call call, long what, long count, long where, @Nullable View source) {}

    default void exited() {}

    /** A nonblocking collective is about to start. It takes the place of {@link #entered} and {@link #touched}. */
    default PendingObserver starting(NonblockingCall call) {
        return PendingObserver.NONE;
    }

    /** One member gets this much of this PE's data. */
    default void delivered(int member, long bytes) {}

    /** Every member does. */
    default void deliveredToEach(long bytes) {}

    /** As {@link #delivered(int, long)}, from a symmetric array. */
    default void delivered(View source, int member, long bytes) {}

    default void deliveredToEach(View source, long bytes) {}

    /** This PE contributes this much to a broadcast, a reduction or a scan of numbers, which {@code call} names. */
    default void combined(Call call, boolean isRoot, @Nullable View source, long bytes) {}

    /** The collective has read, or written, {@code count} elements of this PE's copy of an argument. */
    default void touched(Call call, View array, long count, long stride, boolean write) {}

    /** For the team of a mailbox. Null unless a tool must hear of each message. */
    default @Nullable MessageObserver messages() {
        return null;
    }

    /** For one call of a mailbox that may have to wait. */
    default IdleReport idleReport(String operation) {
        return IdleReport.NONE;
    }
}
