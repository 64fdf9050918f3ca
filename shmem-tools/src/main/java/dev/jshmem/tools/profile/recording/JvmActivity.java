package dev.jshmem.tools.profile.recording;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.Track;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's pauses for garbage and its compilation, found by reading its counters now and then. Flight Recorder would
 * tell more, but takes longer to start than many jobs run.
 */
final class JvmActivity {
    /** A copy. */
    record Totals(Tally collections, long compilationNanos, List<Track> tracks) {}

    private static final long NANOS_PER_MILLI = 1_000_000;

    /** One collector, and its counters at the last look. */
    private static final class Collector {
        final GarbageCollectorMXBean bean;
        long count;
        long millis;

        Collector(GarbageCollectorMXBean bean) {
            this.bean = bean;
            count = bean.getCollectionCount();
            millis = bean.getCollectionTime();
        }
    }

    private final TrackSet pauseTrack;
    private final TrackSet compilationTrack;
    private final RecordedClock clock;
    private final Tally collections = new Tally();
    private final List<Collector> collectors = new ArrayList<>();
    private @Nullable CompilationMXBean compiler;
    private boolean started;
    private long compilerMillis;
    private long compilationNanos;

    /** When the JVM started, by {@link System#nanoTime}. The times of collections count from there. */
    private long jvmStartNanos;

    private long lookedAtNanos;
    private long pauseEndNanos;
    private long compilationEndNanos;

    JvmActivity(int pe, int pes, RecordedClock clock) {
        pauseTrack = new TrackSet(Track.Content.COLLECTIONS, pe, pes);
        compilationTrack = new TrackSet(Track.Content.COMPILATION, pe, pes);
        this.clock = clock;
    }

    /** Records what has happened since the last call. The first only finds the counters, which takes milliseconds. */
    synchronized void look() {
        if (!started) {
            start();
            return;
        }
        long now = System.nanoTime();
        lookAtCollectors(now);
        lookAtCompiler(now);
        lookedAtNanos = now;
    }

    synchronized void lookIfStarted() {
        if (started) {
            look();
        }
    }

    synchronized Totals totals() {
        lookIfStarted();
        List<Track> tracks = pauseTrack.copy();
        tracks.addAll(compilationTrack.copy());
        return new Totals(collections.copy(), compilationNanos, tracks);
    }

    private void start() {
        for (var bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            // ZGC and Shenandoah report their concurrent work as "Cycles", beside their "Pauses".
            if (bean instanceof GarbageCollectorMXBean detailed
                    && !bean.getName().endsWith("Cycles")) {
                collectors.add(new Collector(detailed));
            }
        }
        compiler = ManagementFactory.getCompilationMXBean();
        compilerMillis = compiler == null ? 0 : compiler.getTotalCompilationTime();
        long startMillis = ManagementFactory.getRuntimeMXBean().getStartTime();
        lookedAtNanos = System.nanoTime();
        jvmStartNanos = lookedAtNanos - (System.currentTimeMillis() - startMillis) * NANOS_PER_MILLI;
        pauseEndNanos = lookedAtNanos;
        compilationEndNanos = lookedAtNanos;
        started = true;
    }

    /** A collector knows when its last pause was. Those before it lie somewhere since the last look. */
    private void lookAtCollectors(long now) {
        List<Stretch> pauses = new ArrayList<>();
        for (Collector collector : collectors) {
            long count = collector.bean.getCollectionCount() - collector.count;
            if (count > 0) {
                long nanos = (collector.bean.getCollectionTime() - collector.millis) * NANOS_PER_MILLI;
                collector.count += count;
                collector.millis += nanos / NANOS_PER_MILLI;
                GcInfo last = collector.bean.getLastGcInfo();
                long end = last == null ? now : jvmStartNanos + last.getEndTime() * NANOS_PER_MILLI;
                end = Math.clamp(end, lookedAtNanos, now);
                Stretch pause = new Stretch()
                        .set(
                                collector.bean.getName(),
                                count == 1 ? end - nanos : Math.min(end - nanos, lookedAtNanos),
                                end);
                pause.count = count;
                pause.nanos = nanos;
                pauses.add(pause);
            }
        }
        if (!pauses.isEmpty() && !clock.isPaused()) {
            pauses.sort((a, b) -> Long.compare(a.end, b.end));
            for (Stretch pause : pauses) {
                collections.add(pause.count, pause.nanos, pause.nanos / pause.count);
                pauseEndNanos = addAfter(pauseTrack, pause, pauseEndNanos);
            }
        }
    }

    /** The counter grows as each compilation ends, so the time lies before now, and may reach back past the last look. */
    private void lookAtCompiler(long now) {
        long millis = compiler == null ? 0 : compiler.getTotalCompilationTime() - compilerMillis;
        compilerMillis += millis;
        if (millis > 0 && !clock.isPaused()) {
            long nanos = millis * NANOS_PER_MILLI;
            compilationNanos += nanos;
            Stretch work = new Stretch().set("JIT compilation", Math.min(now - nanos, lookedAtNanos), now);
            work.nanos = nanos;
            compilationEndNanos = addAfter(compilationTrack, work, compilationEndNanos);
        }
    }

    /** Cuts an event so that it follows the last one of its track, and returns its end. */
    private static long addAfter(TrackSet track, Stretch event, long lastEnd) {
        event.start = Math.max(event.start, lastEnd);
        event.end = Math.max(event.end, event.start);
        event.nanos = Math.min(event.nanos, event.end - event.start);
        track.add(0, 0, event);
        return event.end;
    }
}
