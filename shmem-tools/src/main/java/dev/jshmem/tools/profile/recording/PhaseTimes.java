package dev.jshmem.tools.profile.recording;

import dev.jshmem.Phase;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Track;
import dev.jshmem.tools.profile.data.TrafficSums;
import dev.jshmem.tools.profile.data.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The time, the waits and the traffic of one PE's threads in each phase. A phase includes its inner ones. */
final class PhaseTimes {
    /** Between the names in a phase's path. */
    private static final String SEPARATOR = " > ";

    /** A phase that is nested more deeply counts only as part of those around it. */
    private static final int MAX_DEPTH = 8;

    /** What a phase takes its measures from. */
    interface Meters {
        long now();

        /** On the {@link RecordedClock}. */
        long recordedAt(long now);

        /** Returns a new copy. */
        TrafficSums trafficSoFar(ThreadRecord thread);

        void phaseEnded(ThreadRecord thread, long now);
    }

    /** By path, with the phases that are still open. */
    record Totals(Map<String, Usage> phases, List<Track> tracks) {}

    /** A place in the tree of phases. It saves joining the names each time that a phase begins. */
    private record Node(String path, Usage usage, Map<String, Node> inner) {}

    private final Meters meters;
    private final TrackSet tracks;
    private final Map<String, Usage> usages = new HashMap<>();
    private final Node root = new Node("", new Usage(), new HashMap<>());
    private final Stretch event = new Stretch();
    private int nodes;

    PhaseTimes(Meters meters, TrackSet tracks) {
        this.meters = meters;
        this.tracks = tracks;
    }

    synchronized Phase begin(ThreadRecord thread, String name) {
        Open outer = thread.innermost;
        if (outer != null && outer.depth == MAX_DEPTH) {
            return () -> {};
        }
        Open phase = new Open(thread, outer, node(outer == null ? root : outer.node, name));
        thread.innermost = phase;
        return phase;
    }

    synchronized Totals totals(List<ThreadRecord> threads, long now) {
        Map<String, Usage> phases = new TreeMap<>();
        for (Map.Entry<String, Usage> entry : usages.entrySet()) {
            Usage copy = new Usage();
            copy.add(entry.getValue());
            phases.put(entry.getKey(), copy);
        }
        List<Track> copy = tracks.copy();
        for (ThreadRecord thread : threads) {
            long waitStart = thread.stopwatch.startNanos;
            long waiting = waitStart == Stopwatch.STOPPED ? 0 : Math.max(0, now - waitStart);
            for (Open phase = thread.innermost; phase != null; phase = phase.outer) {
                long end = Math.max(now, phase.startNanos);
                if (phase.addTo(Usage.of(phases, phase.node.path, Usage.FURTHER_PHASES), end, waiting) > 0) {
                    tracks.addOpen(
                            copy, thread.track, phase.depth, new Stretch().set(phase.node.path, phase.startNanos, end));
                }
            }
        }
        return new Totals(phases, copy);
    }

    private Node node(Node outer, String name) {
        Node node = outer.inner.get(name);
        if (node != null) {
            return node;
        }
        boolean further = nodes == Usage.MAX_NAMES;
        String path = further ? Usage.FURTHER_PHASES : outer.path.isEmpty() ? name : outer.path + SEPARATOR + name;
        node = new Node(path, Usage.of(usages, path, Usage.FURTHER_PHASES), new HashMap<>());
        if (!further) {
            outer.inner.put(name, node);
            nodes++;
        }
        return node;
    }

    final class Open implements Phase {
        private final ThreadRecord thread;
        private final @Nullable Open outer;
        private final Node node;
        private final int depth;
        private final long waitedBefore;
        private final TrafficSums trafficBefore;
        private final long startNanos;
        private final long recordedBefore;
        private boolean ended;

        private Open(ThreadRecord thread, @Nullable Open outer, Node node) {
            this.thread = thread;
            this.outer = outer;
            this.node = node;
            depth = outer == null ? 1 : outer.depth + 1;
            waitedBefore = thread.waitedNanos;
            trafficBefore = meters.trafficSoFar(thread);
            startNanos = meters.now();
            recordedBefore = meters.recordedAt(startNanos);
        }

        @Override
        public void close() {
            synchronized (PhaseTimes.this) {
                long now = meters.now();
                for (Open phase = thread.innermost; !ended && phase != null; phase = thread.innermost) {
                    phase.end(now);
                }
            }
        }

        private void end(long now) {
            if (addTo(node.usage, now, 0) > 0) {
                tracks.add(thread.track, depth, event.set(node.path, startNanos, now));
            }
            meters.phaseEnded(thread, now);
            ended = true;
            thread.innermost = outer;
        }

        /** Returns its time up to now. {@code waitingNanos} is the time so far of a wait that has not ended. */
        private long addTo(Usage usage, long now, long waitingNanos) {
            long nanos = Math.max(0, meters.recordedAt(now) - recordedBefore);
            usage.time.add(nanos);
            usage.otherThreadNanos += thread.isMain ? 0 : nanos;
            usage.waits.add(Math.min(nanos, thread.waitedNanos - waitedBefore + waitingNanos));
            usage.traffic.add(meters.trafficSoFar(thread));
            usage.traffic.subtract(trafficBefore);
            return nanos;
        }
    }
}
