package dev.jshmem.tools.profile.report;

import dev.jshmem.tools.profile.data.PeTimeline;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Track;
import java.util.LinkedHashMap;
import java.util.Map;

/** The timeline's part of the data file. Its texts stand in a table, since they would otherwise make up most of it. */
final class TimelineJson {
    private final JobProfile job;
    private final JsonWriter json;
    private final Map<String, Integer> texts = new LinkedHashMap<>(Map.of("", 0));

    private TimelineJson(JobProfile job, JsonWriter json) {
        this.job = job;
        this.json = json;
    }

    static void write(JobProfile job, JsonWriter json) {
        new TimelineJson(job, json).write();
    }

    private void write() {
        json.open('{').field("nanos", job.endNanos - job.startNanos);
        json.field("jvms", job.identity.embedded() ? 1 : job.pes.size()).field("step", PeTimeline.step(job.pes.size()));
        json.name("rows").open('[');
        for (int pe = 0; pe < job.pes.size(); pe++) {
            if (job.hasTimeline(pe)) {
                row(pe, job.pes.get(pe).timeline());
            }
        }
        json.close(']').name("texts").open('[');
        for (String text : texts.keySet()) {
            json.value(text);
        }
        json.close(']').close('}');
    }

    private void row(int pe, PeTimeline timeline) {
        json.open('{').field("pe", pe).field("startNanos", timeline.start() - job.startNanos);
        json.field("endNanos", timeline.end() - job.startNanos).field("clockErrorNanos", timeline.clockErrorNanos());
        json.name("tracks").open('[');
        for (Track track : timeline.tracks()) {
            json.open('{').field("content", track.content().label());
            json.field("thread", track.thread()).field("depth", track.depth());
            json.name("stretches").open('[');
            for (Stretch stretch : track.stretches()) {
                stretch(stretch);
            }
            json.close(']').close('}');
        }
        json.close(']').close('}');
    }

    private void stretch(Stretch stretch) {
        json.open('[').value(stretch.start - job.startNanos).value(stretch.end - stretch.start);
        json.value(stretch.nanos).value(stretch.count).value(index(stretch.name));
        json.value(index(stretch.site.isEmpty() ? "" : SiteKeys.site(stretch.site)));
        json.value(job.imbalance.awaitedPe(stretch)).close(']');
    }

    private int index(String text) {
        Integer known = texts.putIfAbsent(text, texts.size());
        return known == null ? texts.size() - 1 : known;
    }
}
