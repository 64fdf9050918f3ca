package dev.jshmem.tools.profile;

import dev.jshmem.tool.Traffic;
import java.util.Locale;
import java.util.Map;

/** The data file, which docs/profiling.md describes. A change that could break a reader needs a new version. */
final class ProfileJson {
    private static final int VERSION = 1;

    private final JobProfile job;
    private final JsonWriter json = new JsonWriter();

    private ProfileJson(JobProfile job) {
        this.job = job;
    }

    static String of(JobProfile job) {
        return new ProfileJson(job).write();
    }

    private String write() {
        json.open('{').field("format", "jshmem-profile").field("version", VERSION);
        json.field("program", job.program).field("endedAtMillis", System.currentTimeMillis());
        pes();
        matrix();
        sizes();
        protocols();
        waits();
        phases();
        arrays();
        json.name("imbalance").open('{');
        json.field("compared", job.imbalance.compared).field("nanos", job.imbalance.nanos);
        json.field("lateNanos", job.imbalance.lateNanos).close('}');
        return json.close('}').toString();
    }

    private void pes() {
        json.name("pes").open('[');
        for (int pe = 0; pe < job.pes.size(); pe++) {
            PeProfile profile = job.pes.get(pe);
            json.open('{').field("host", job.hosts.get(pe)).field("recordedNanos", profile.recordedNanos());
            json.field("waitNanos", Tally.total(profile.operations()).sum);
            json.field("barriers", profile.barriers()).field("barrierNanos", profile.barrierNanos());
            json.field("timesLast", job.imbalance.timesLast[pe]).field("causedNanos", job.imbalance.causedNanos[pe]);
            for (Traffic kind : Traffic.values()) {
                name(kind).open('{').field("operations", job.sum(profile.row(), kind, Grid.OPERATIONS));
                json.field("bytes", job.sum(profile.row(), kind, Grid.BYTES)).close('}');
            }
            json.close('}');
        }
        json.close(']');
    }

    private void matrix() {
        json.name("matrix").open('{').field("groupSize", job.grid.groupSize());
        for (Traffic kind : Traffic.values()) {
            name(kind).open('{');
            cells("operations", kind, Grid.OPERATIONS);
            cells("bytes", kind, Grid.BYTES);
            json.close('}');
        }
        json.close('}');
    }

    private void cells(String name, Traffic kind, int measure) {
        json.name(name).open('[');
        for (long[] row : job.rows) {
            json.open('[');
            for (int column = 0; column < job.rows.length; column++) {
                json.value(row[job.grid.index(kind, column, measure)]);
            }
            json.close(']');
        }
        json.close(']');
    }

    @SuppressWarnings("EnumOrdinal")
    private void sizes() {
        json.name("sizes").open('{');
        for (Traffic kind : Traffic.values()) {
            name(kind).open('[');
            for (int size = 0; size < TrafficCounts.SIZE_CLASSES; size++) {
                long operations = job.sizes[kind.ordinal() * TrafficCounts.SIZE_CLASSES + size];
                if (operations > 0) {
                    json.open('{')
                            .field("fromBytes", 1L << size >>> 1)
                            .field("operations", operations)
                            .close('}');
                }
            }
            json.close(']');
        }
        json.close('}');
    }

    private void protocols() {
        json.name("protocols").open('{');
        for (Map.Entry<String, Tally> entry : Tally.largestFirst(job.protocols)) {
            json.name(entry.getKey()).open('{').field("operations", entry.getValue().count);
            json.field("bytes", entry.getValue().sum).close('}');
        }
        json.close('}');
    }

    private void waits() {
        json.name("waits").open('{');
        for (Map.Entry<String, Tally> entry : Tally.largestFirst(job.operations)) {
            json.name(entry.getKey()).open('{');
            times("calls", entry.getValue());
        }
        json.close('}').name("sites").open('[');
        for (Map.Entry<String, Tally> entry : job.sites) {
            json.open('{').field("operation", WaitTimes.operationOf(entry.getKey()));
            json.field("site", WaitTimes.siteOf(entry.getKey()));
            times("samples", entry.getValue());
        }
        json.close(']');
    }

    private void phases() {
        json.name("phases").open('[');
        for (Map.Entry<String, Tally> entry : job.phases.entrySet()) {
            json.open('{').field("name", entry.getKey());
            json.field("waitNanos", Tally.of(job.phaseWaits, entry.getKey()).sum);
            times("calls", entry.getValue());
        }
        json.close(']');
    }

    private void arrays() {
        json.name("arrays").open('[');
        for (Map.Entry<String, Tally> entry : Tally.largestFirst(job.arrays)) {
            json.open('{').field("name", entry.getKey());
            times("calls", entry.getValue());
        }
        json.close(']');
    }

    private void times(String countName, Tally tally) {
        json.field(countName, tally.count)
                .field("nanos", tally.sum)
                .field("longestNanos", tally.most)
                .close('}');
    }

    private JsonWriter name(Traffic kind) {
        return json.name(kind.name().toLowerCase(Locale.ROOT));
    }
}
