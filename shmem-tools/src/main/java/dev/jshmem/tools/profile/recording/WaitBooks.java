package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.CallSites;
import dev.jshmem.tools.profile.data.BarrierTimes;
import dev.jshmem.tools.profile.data.LockTimes;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.Track;
import dev.jshmem.tools.profile.data.Usage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that one PE keeps of its threads' waits. One lock guards it, so that it can be copied while they run. */
final class WaitBooks {
    /** The waits of the main thread, or of the others. See {@link dev.jshmem.tools.profile.data.ThreadTimes}. */
    record Waits(Map<String, Tally> operations, Map<String, Tally> sites) {}

    /** A copy, with the waits that have not ended. */
    record Totals(
            Waits main, Waits others, BarrierTimes barriers, LockTimes locks, String openWait, List<Track> tracks) {}

    private final WaitTimes ofMain = new WaitTimes(WaitBooks::callSite);
    private final WaitTimes ofOthers = new WaitTimes(WaitBooks::callSite);
    private final Arrivals arrivals = new Arrivals(WaitBooks::callSite);
    private final LockTimes locks = new LockTimes();
    private final @Nullable Usage[] byArray = new Usage[NamedArrays.NUMBERS];
    private final TrackSet tracks;
    private final Stretch event = new Stretch();

    /** Empty unless the main thread's last wait has failed. */
    private String failedWait = "";

    WaitBooks(TrackSet tracks) {
        this.tracks = tracks;
    }

    /** Ends the wait that the calling thread's stopwatch is timing. {@code array} is one of the {@link NamedArrays}. */
    synchronized void end(
            ThreadRecord thread, long now, Blocking.@Nullable Collective collective, int array, int peer) {
        Stopwatch stopwatch = thread.stopwatch;
        event.set(stopwatch.operation, stopwatch.startNanos, now).peer = peer;
        stopwatch.stop(collective, peer);
        thread.waitedNanos += event.nanos;
        if (thread.isMain && !failedWait.isEmpty()) {
            failedWait = "";
        }
        event.site = (thread.isMain ? ofMain : ofOthers).add(event.name, event.nanos);
        if (collective != null && collective.order() == Blocking.Order.ALL) {
            event.barrier = arrivals.add(collective, event.nanos);
        }
        if (array != NamedArrays.UNNAMED) {
            Usage usage = byArray[array];
            if (usage == null) {
                usage = new Usage();
                byArray[array] = usage;
            }
            (array == thread.operand ? usage.time : usage.waits).add(event.nanos);
        }
        tracks.add(thread.track, 0, event);
    }

    /** The main thread's wait has ended by an exception, as when it learns that the job has failed. */
    synchronized void mainWaitFailed(String operation) {
        failedWait = SiteKeys.of(operation, callSite());
    }

    synchronized void heldLock(int id, boolean alone, long nanos) {
        locks.add(id, alone, nanos);
    }

    synchronized void addWaitsOn(int array, Usage usage) {
        Usage own = byArray[array];
        if (own != null) {
            usage.add(own);
        }
    }

    synchronized Totals totals(List<ThreadRecord> threads, long now) {
        Waits main = new Waits(ofMain.operations(), ofMain.sites());
        Waits others = new Waits(ofOthers.operations(), ofOthers.sites());
        List<Track> copy = tracks.copy();
        String openWait = failedWait;
        for (ThreadRecord thread : threads) {
            long start = thread.stopwatch.startNanos;
            if (start != Stopwatch.STOPPED && start < now && thread.thread.isAlive()) {
                Stretch open = new Stretch().set(thread.stopwatch.operation, start, now);
                open.site = SiteKeys.of(open.name, CallSites.of(thread.thread));
                Waits waits = thread.isMain ? main : others;
                Tally.of(waits.operations, open.name).add(open.nanos);
                SiteKeys.tally(waits.sites, open.site).add(open.nanos);
                tracks.addOpen(copy, thread.track, 0, open);
                openWait = thread.isMain ? open.site : openWait;
            }
        }
        return new Totals(main, others, arrivals.copy(), locks.copy(), openWait, copy);
    }

    private static String callSite() {
        return CallSites.of(Thread.currentThread());
    }
}
