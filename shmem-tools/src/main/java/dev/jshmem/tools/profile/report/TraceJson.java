package dev.jshmem.tools.profile.report;

import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Track;
import java.util.ArrayList;
import java.util.List;

/**
 * The timeline in the Trace Event format, which Perfetto opens. A PE is a process, and each of its tracks a thread.
 *
 * <p>The events of one thread must not overlap in that format. So merged stretches, which may, are laid one after another,
 * each as long as its events together.
 */
final class TraceJson {
    private static final int VERSION = 1;

    /** Readers parse microseconds as doubles, and their rounding must not make neighbours overlap. */
    private static final long GAP_NANOS = 2;

    private final JobProfile job;
    private final JsonWriter json = new JsonWriter();

    // As on Linux, no id is 0, no thread has that of another process, and no two threads have the same.
    private int pid;
    private int tid;

    private TraceJson(JobProfile job) {
        this.job = job;
        tid = job.pes.size();
    }

    static String of(JobProfile job) {
        return new TraceJson(job).write();
    }

    private String write() {
        json.open('{').name("traceEvents").open('[');
        for (int pe = 0; pe < job.pes.size(); pe++) {
            if (job.hasTimeline(pe)) {
                process(pe, job.pes.get(pe));
            }
        }
        json.close(']').field("displayTimeUnit", "ns");
        json.name("otherData").open('{').field("format", "jshmem-trace").field("version", VERSION);
        json.field("program", job.program);
        if (job.isPartial()) {
            json.field("partial", job.endedBecause + " " + String.join(" ", PartialNotes.of(job)));
        }
        return json.close('}').close('}').toString();
    }

    private void process(int pe, PeProfile profile) {
        pid = pe + 1;
        String name =
                "PE " + pe + " on " + profile.host() + (profile.state() == PeProfile.State.STALE ? " (stale)" : "");
        metadata("process_name", pid).field("name", name).close('}').close('}');
        metadata("process_sort_index", pid).field("sort_index", pe).close('}').close('}');
        List<Track> tracks = new ArrayList<>(profile.timeline().tracks());
        tracks.sort((a, b) -> Integer.compare(place(a), place(b)));
        for (Track track : tracks) {
            tid++;
            metadata("thread_name", tid).field("name", name(track)).close('}').close('}');
            metadata("thread_sort_index", tid)
                    .field("sort_index", tid)
                    .close('}')
                    .close('}');
            long free = 0;
            for (Stretch stretch : track.stretches()) {
                long start = Math.max(free, stretch.start - job.startNanos);
                event(track, stretch, start);
                free = start + stretch.nanos + GAP_NANOS;
            }
        }
    }

    /** By thread, its phases from the outermost and then its waits; and then the JVM's. */
    private static int place(Track track) {
        return switch (track.content()) {
            case PHASES -> 10 * track.thread() + track.depth();
            case WAITS -> 10 * track.thread() + 9;
            case COLLECTIONS -> 98;
            case COMPILATION -> 99;
        };
    }

    private static String name(Track track) {
        String thread = track.thread() == 0 ? "" : " of other thread " + track.thread();
        return switch (track.content()) {
            case PHASES -> "phases" + thread + (track.depth() > 1 ? " at depth " + track.depth() : "");
            case WAITS -> "waits" + thread;
            case COLLECTIONS -> "garbage collection";
            case COMPILATION -> "compilation";
        };
    }

    /** Leaves the event and its arguments open. */
    private JsonWriter metadata(String name, int thread) {
        json.open('{').field("ph", "M").field("name", name).field("pid", pid).field("tid", thread);
        return json.name("args").open('{');
    }

    private void event(Track track, Stretch stretch, long start) {
        json.open('{')
                .field("ph", "X")
                .field("name", stretch.name)
                .field("cat", track.content().label());
        json.field("pid", pid).field("tid", tid);
        json.name("ts").thousandths(start).name("dur").thousandths(stretch.nanos);
        json.name("args").open('{');
        if (stretch.count > 1) {
            json.field("merged", stretch.count);
        }
        if (!stretch.site.isEmpty()) {
            json.field("site", SiteKeys.site(stretch.site));
        }
        int awaited = job.imbalance.awaitedPe(stretch);
        if (awaited != Stretch.NO_PEER) {
            json.field("awaitedPe", awaited);
        }
        json.close('}').close('}');
    }
}
