package dev.jshmem.tools.profile.report;

import dev.jshmem.tool.Traffic;
import dev.jshmem.tools.profile.data.Grid;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.ProfiledJob;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.TrafficSums;
import dev.jshmem.tools.profile.data.Usage;
import java.util.BitSet;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The data file, which docs/profiling.md describes. A change that could break a reader needs a new version. */
@SuppressWarnings("EnumOrdinal") // the kinds of TrafficSums
final class ProfileJson {
    private static final int VERSION = 1;

    private final JobProfile job;
    private final JsonWriter json;

    private ProfileJson(JobProfile job) {
        this.job = job;
        json = beginning(job.identity);
    }

    static String of(JobProfile job) {
        return new ProfileJson(job).write();
    }

    /** How the file of one run begins, and no other's. */
    static JsonWriter beginning(ProfiledJob job) {
        return new JsonWriter()
                .open('{')
                .field("format", "jshmem-profile")
                .field("version", VERSION)
                .field("run", job.id());
    }

    private String write() {
        json.field("program", job.program).field("endedAtMillis", System.currentTimeMillis());
        if (job.isPartial()) {
            partial();
        }
        findings();
        pes();
        matrix();
        sizes();
        protocols();
        waits();
        smallTransfers();
        phases();
        arrays();
        Imbalance.Lateness all = job.imbalance.overall;
        json.name("imbalance").open('{').field("compared", all.compared).field("nanos", all.nanos);
        json.field("lateNanos", all.lateNanos).close('}');
        TimelineJson.write(job, json.name("timeline"));
        return json.close('}').toString();
    }

    private void partial() {
        json.name("partial").open('{').field("reason", job.endedBecause);
        numbers("missing", job.pesIn(PeProfile.State.MISSING));
        numbers("stale", job.pesIn(PeProfile.State.STALE));
        json.name("notes").open('[');
        PartialNotes.of(job).forEach(json::value);
        json.close(']').close('}');
    }

    private void numbers(String name, BitSet pes) {
        json.name(name).open('[');
        pes.stream().forEach(json::value);
        json.close(']');
    }

    private void findings() {
        json.name("findings").open('[');
        for (Finding finding : job.findings) {
            json.open('{').field("kind", finding.kind()).field("site", finding.site());
            json.field("text", finding.text()).field("advice", finding.advice()).close('}');
        }
        json.close(']');
    }

    private void pes() {
        json.name("pes").open('[');
        for (int pe = 0; pe < job.pes.size(); pe++) {
            PeProfile profile = job.pes.get(pe);
            Tally caused = job.imbalance.overall.causedBy(pe);
            json.open('{')
                    .field("host", profile.host())
                    .field("recordedNanos", profile.main().nanos());
            json.field(
                    "waitNanos", profile.main().waitNanos() + profile.others().waitNanos());
            json.field("barriers", profile.barriers().count())
                    .field("barrierNanos", profile.barriers().nanos());
            json.field("timesLast", caused.count).field("causedNanos", caused.sum);
            traffic(profile.traffic().sums());
            json.name("otherThreads").open('{').field("count", profile.others().threads());
            json.field("nanos", profile.others().nanos())
                    .field("waitNanos", profile.others().waitNanos())
                    .close('}');
            json.field("locks", profile.locks().held.count).field("lockNanos", profile.locks().held.sum);
            json.field("collections", profile.collections().count).field("collectionNanos", profile.collections().sum);
            json.field("compilationNanos", profile.compilationNanos()).close('}');
        }
        json.close(']');
    }

    private void traffic(TrafficSums sums) {
        for (int kind = 0; kind < TrafficSums.NAMES.size(); kind++) {
            json.name(TrafficSums.NAMES.get(kind)).open('{').field("operations", sums.operations(kind));
            json.field("bytes", sums.bytes(kind)).close('}');
        }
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

    private void sizes() {
        json.name("sizes").open('{');
        for (Traffic kind : Traffic.values()) {
            name(kind).open('[');
            for (int size = 0; size < Grid.SIZE_CLASSES; size++) {
                long operations = job.sizes[kind.ordinal() * Grid.SIZE_CLASSES + size];
                if (operations > 0) {
                    json.open('{').field("fromBytes", 1L << size >>> 1);
                    json.field("operations", operations).close('}');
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
            times("calls", entry.getValue()).close('}');
        }
        json.close('}').name("sites").open('[');
        for (Map.Entry<String, Tally> entry : job.sites) {
            site(entry.getKey());
            Imbalance.Lateness lateness = job.imbalance.at(entry.getKey());
            if (lateness != null) {
                // Little time at a line is a matter of chance, since short waits are sampled.
                int cause = entry.getValue().sum < Findings.MIN_NANOS
                        ? LineWaits.NOBODY
                        : new LineWaits(job, entry.getKey()).cause();
                int last = cause == LineWaits.NOBODY ? lateness.worstPe() : cause;
                json.name("last").open('{').field("pe", last);
                json.field("times", lateness.causedBy(last).count)
                        .field("compared", lateness.compared)
                        .close('}');
            }
            times("samples", entry.getValue()).close('}');
        }
        json.close(']');
    }

    private void smallTransfers() {
        json.name("smallTransfers").open('[');
        for (int kind = 0; kind < job.smallTransfers.size(); kind++) {
            for (Map.Entry<String, Tally> entry : job.smallTransfers.get(kind).entrySet()) {
                site(entry.getKey()).field("kind", TrafficSums.NAMES.get(kind));
                json.field("operations", entry.getValue().count)
                        .field("largestBytes", entry.getValue().most)
                        .close('}');
            }
        }
        json.close(']');
    }

    private JsonWriter site(String key) {
        return json.open('{').field("operation", SiteKeys.operation(key)).field("site", SiteKeys.site(key));
    }

    private void phases() {
        json.name("phases").open('[');
        for (Map.Entry<String, Usage> entry : job.phases.entrySet()) {
            Usage phase = entry.getValue();
            json.open('{').field("name", entry.getKey()).field("waitNanos", phase.waits.sum);
            times("calls", phase.time).field("otherThreadNanos", phase.otherThreadNanos);
            traffic(phase.traffic);
            int busiest = job.busiestPe(entry.getKey());
            json.field("busiestPe", busiest)
                    .field("busiestNanos", job.phaseOn(busiest, entry.getKey()).workNanos());
            byGroup("workNanosByGroup", entry.getKey(), Usage::workNanos);
            byGroup("waitNanosByGroup", entry.getKey(), usage -> usage.waits.sum);
            json.close('}');
        }
        json.close(']');
    }

    private void byGroup(String name, String phase, ToLongFunction<Usage> measure) {
        long[] sums = new long[job.grid.side()];
        for (int pe = 0; pe < job.pes.size(); pe++) {
            sums[pe / job.grid.groupSize()] += measure.applyAsLong(job.phaseOn(pe, phase));
        }
        json.name(name).open('[');
        for (long sum : sums) {
            json.value(sum);
        }
        json.close(']');
    }

    private void arrays() {
        json.name("arrays").open('[');
        for (Map.Entry<String, Usage> entry : job.busiestArrays()) {
            Usage array = entry.getValue();
            json.open('{').field("name", entry.getKey());
            times("calls", array.waits)
                    .field("collectiveCalls", array.time.count)
                    .field("collectiveNanos", array.time.sum);
            traffic(array.traffic);
            json.close('}');
        }
        json.close(']');
    }

    private JsonWriter times(String countName, Tally tally) {
        return json.field(countName, tally.count).field("nanos", tally.sum).field("longestNanos", tally.most);
    }

    private JsonWriter name(Traffic kind) {
        return json.name(TrafficSums.NAMES.get(kind.ordinal()));
    }
}
