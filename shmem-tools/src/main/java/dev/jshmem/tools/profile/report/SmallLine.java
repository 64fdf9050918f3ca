package dev.jshmem.tools.profile.report;

import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.ThreadTimes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The small transfers of one kind that a line makes one at a time, on all PEs.
 *
 * @param key one of the {@link SiteKeys}
 * @param transfers see {@link ThreadTimes#smallTransfers}
 * @param nanos their estimated time, with the line's waits
 */
record SmallLine(int kind, String key, Tally transfers, long nanos) {
    /** The elements of a gather or a scatter are small too, but they go in batches already. */
    private static final Pattern UNBATCHED = Pattern.compile("(put|get|atomic).*");

    /** The longest first. */
    static List<SmallLine> of(JobProfile job) {
        List<SmallLine> lines = new ArrayList<>();
        for (int kind = 0; kind < ThreadTimes.ONE_SIDED_KINDS; kind++) {
            for (Map.Entry<String, Tally> site : job.smallTransfers.get(kind).entrySet()) {
                String key = site.getKey();
                if (SiteKeys.isTraced(key)
                        && UNBATCHED.matcher(SiteKeys.operation(key)).matches()) {
                    long nanos = site.getValue().sum;
                    for (PeProfile pe : job.pes) {
                        nanos += Tally.sumOf(pe.main().sites(), key)
                                + Tally.sumOf(pe.others().sites(), key);
                    }
                    lines.add(new SmallLine(kind, key, site.getValue(), nanos));
                }
            }
        }
        lines.sort((a, b) -> Long.compare(b.nanos, a.nanos));
        return lines;
    }

    /** Such as "Solver.step". */
    String method() {
        String site = SiteKeys.site(key);
        int open = site.indexOf('(');
        return open < 0 ? site : site.substring(0, open);
    }
}
