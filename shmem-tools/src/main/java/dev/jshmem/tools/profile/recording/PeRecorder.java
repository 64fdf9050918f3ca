package dev.jshmem.tools.profile.recording;

import dev.jshmem.Phase;
import dev.jshmem.linux.Machine;
import dev.jshmem.tool.Block;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Nonblocking;
import dev.jshmem.tool.Span;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tool.TrafficCounter;
import dev.jshmem.tool.Transfer;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.PeTimeline;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.ThreadTimes;
import dev.jshmem.tools.profile.data.Track;
import dev.jshmem.tools.profile.data.TrafficSums;
import dev.jshmem.tools.profile.data.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Enters one PE's calls in its books. Any thread can take a {@link #snapshot} of them while the program runs. */
public class PeRecorder implements Listener {
    private final ToolHost host;
    private final long startNanos = System.nanoTime();
    private final RecordedClock clock = new RecordedClock(startNanos);
    private final ThreadRecords threads = new ThreadRecords(clock);
    private final NamedArrays arrays = new NamedArrays();
    private final TrafficBooks traffic;
    private final WaitBooks waits;
    private final PhaseTimes phases;
    private final JvmActivity jvm;

    /** The calling thread counts as the PE's main thread. */
    public PeRecorder(ToolHost host) {
        this.host = host;
        int me = host.myPe();
        int pes = host.nPes();
        traffic = new TrafficBooks(me, pes, threads, clock);
        waits = new WaitBooks(new TrackSet(Track.Content.WAITS, me, pes));
        phases = new PhaseTimes(new PhaseMeters(), new TrackSet(Track.Content.PHASES, me, pes));
        jvm = new JvmActivity(me, pes, clock);
    }

    @Override
    public final boolean needsEveryAccess() {
        return false;
    }

    @Override
    public final void count(Traffic kind, int pe, long bytes, String protocol) {
        traffic.add(NamedArrays.UNNAMED, kind, pe, bytes, protocol);
    }

    @Override
    public final TrafficCounter counter(Block block) {
        return traffic.counter(block);
    }

    @Override
    public final void reduced(@Nullable Block source, long bytes) {
        traffic.addReduction(arrays.numberOf(source), bytes);
    }

    @Override
    public final void named(Block block, String name) {
        traffic.named(block, arrays.named(block, name));
    }

    @Override
    public final void freed(Block block) {
        arrays.freed(block);
        traffic.freed(block);
    }

    @Override
    public final void starting(Transfer transfer) {
        if (transfer.waits()) {
            begin(transfer.operation(), false);
        }
    }

    @Override
    public final void started(Transfer transfer) {
        if (transfer.waits()) {
            end(null, transfer.remote().block(), transfer.pe());
        }
    }

    @Override
    public final void blocking(Blocking call) {
        begin(call.operation(), call instanceof Blocking.Collective);
    }

    @Override
    public final void operand(Block block) {
        ThreadRecord thread = threads.current();
        if (thread.operand == NamedArrays.UNNAMED) {
            thread.operand = arrays.numberOf(block);
        }
    }

    @Override
    public final void unblocked(Blocking call, boolean normally) {
        Block block = call instanceof Blocking.Wait wait ? wait.elements().block() : null;
        end(call instanceof Blocking.Collective collective ? collective : null, block, Stretch.NO_PEER);
        if (!normally && threads.current().isMain) {
            waits.mainWaitFailed(call.operation());
        }
    }

    @Override
    public final void awaited(Nonblocking collective, boolean normally) {
        Span read = collective.read();
        Span written = collective.written();
        if (read != null) {
            operand(read.block());
        }
        if (written != null) {
            operand(written.block());
        }
        end(null, null, Stretch.NO_PEER);
    }

    @Override
    public final void locked(Block lock) {
        ThreadRecord thread = threads.current();
        thread.lockedAlone = thread.locksHeld++ == 0;
        if (thread.lockedAlone) {
            thread.lockedAtNanos = System.nanoTime();
        }
    }

    @Override
    public final void unlocking(Block lock) {
        ThreadRecord thread = threads.current();
        if (--thread.locksHeld == 0 && !clock.isPaused()) {
            waits.heldLock(lock.id(), thread.lockedAlone, System.nanoTime() - thread.lockedAtNanos);
        }
    }

    @Override
    public final Phase phase(String name) {
        return phases.begin(threads.currentDrawn(), name);
    }

    @Override
    public final synchronized void pcontrol(int level) {
        clock.setPaused(level == 0, System.nanoTime());
        traffic.setPaused(level == 0);
    }

    /** For one PE of each JVM, every few hundredths of a second. */
    public final void lookAtJvm() {
        jvm.look();
    }

    /** Pauses for good, after a last look at the JVM. */
    protected final void stopRecording() {
        jvm.lookIfStarted();
        pcontrol(0);
    }

    /** What has been recorded so far. Phases and waits that have not ended count up to now. */
    public final PeProfile snapshot(PeProfile.State state, JobClock jobClock) {
        JvmActivity.Totals ofJvm = jvm.totals();
        long now = System.nanoTime();
        List<ThreadRecord> listed = threads.listed();
        WaitBooks.Totals waited = waits.totals(listed, now);
        PhaseTimes.Totals phased = phases.totals(listed, now);
        List<Track> tracks = new ArrayList<>(phased.tracks());
        tracks.addAll(waited.tracks());
        tracks.addAll(ofJvm.tracks());
        List<String> names = arrays.names();
        return new PeProfile(
                state,
                host.hostName(host.myPe()),
                Machine.onlineCpus(),
                traffic.totals(names.size(), host::transport),
                threadTimes(1, clock.at(now), waited.main(), true),
                threadTimes(threads.otherThreads(), threads.otherNanos(now), waited.others(), false),
                waited.barriers(),
                waited.locks(),
                phased.phases(),
                usages(names),
                ofJvm.collections(),
                ofJvm.compilationNanos(),
                waited.openWait(),
                timeline(tracks, now, jobClock));
    }

    private ThreadTimes threadTimes(long count, long nanos, WaitBooks.Waits waited, boolean main) {
        return new ThreadTimes(count, nanos, waited.operations(), waited.sites(), traffic.smallTransfers(main));
    }

    private Map<String, Usage> usages(List<String> names) {
        Map<String, Usage> usages = new TreeMap<>();
        for (int array = NamedArrays.UNNAMED + 1; array < names.size(); array++) {
            Usage usage = new Usage();
            waits.addWaitsOn(array, usage);
            traffic.addTrafficOf(array, usage.traffic);
            usages.put(names.get(array), usage);
        }
        return usages;
    }

    private PeTimeline timeline(List<Track> tracks, long now, JobClock jobClock) {
        long end = now;
        for (Track track : tracks) {
            for (Stretch stretch : track.stretches()) {
                end = Math.max(end, stretch.end); // the program has run on since this snapshot began
                stretch.start = jobClock.toJobTime(stretch.start);
                stretch.end = jobClock.toJobTime(stretch.end);
                stretch.nanos = Math.min(stretch.nanos, stretch.end - stretch.start);
            }
        }
        return new PeTimeline(jobClock.toJobTime(startNanos), jobClock.toJobTime(end), jobClock.errorNanos(), tracks);
    }

    private void begin(String operation, boolean collective) {
        if (!clock.isPaused()) {
            threads.currentDrawn().stopwatch.start(operation, collective);
        }
    }

    private void end(Blocking.@Nullable Collective collective, @Nullable Block block, int peer) {
        ThreadRecord thread = threads.current();
        if (thread.stopwatch.isRunning()) {
            long now = System.nanoTime();
            waits.end(thread, now, collective, block == null ? thread.operand : arrays.numberOf(block), peer);
            threads.countTime(thread, now);
        }
        thread.operand = NamedArrays.UNNAMED;
    }

    private final class PhaseMeters implements PhaseTimes.Meters {
        @Override
        public long now() {
            return System.nanoTime();
        }

        @Override
        public long recordedAt(long now) {
            return clock.at(now);
        }

        @Override
        public TrafficSums trafficSoFar(ThreadRecord thread) {
            return traffic.soFar(thread);
        }

        @Override
        public void phaseEnded(ThreadRecord thread, long now) {
            threads.countTime(thread, now);
        }
    }
}
