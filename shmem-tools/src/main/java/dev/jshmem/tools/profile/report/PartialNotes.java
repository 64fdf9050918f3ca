package dev.jshmem.tools.profile.report;

import dev.jshmem.bootstrap.watch.PeSets;
import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.SiteKeys;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sentences that say what a partial profile lacks, and where its PEs were waiting at its end. */
final class PartialNotes {
    private static final int MAX_PLACES = 4;

    private PartialNotes() {}

    static List<String> of(JobProfile job) {
        List<String> notes = new ArrayList<>();
        BitSet missing = job.pesIn(PeProfile.State.MISSING);
        if (!missing.isEmpty()) {
            notes.add("There is no record of " + PeSets.name(missing) + ".");
        }
        BitSet stale = job.pesIn(PeProfile.State.STALE);
        if (!stale.isEmpty()) {
            long until = stale.stream()
                    .mapToLong(pe -> job.pes.get(pe).timeline().end())
                    .max()
                    .orElseThrow();
            notes.add("The record of " + PeSets.name(stale) + " is stale: it was last saved "
                    + Wording.time(until - job.startNanos) + " into the run.");
        }
        Map<String, BitSet> places = new LinkedHashMap<>();
        for (int pe = 0; pe < job.pes.size(); pe++) {
            PeProfile profile = job.pes.get(pe);
            if (profile.state() == PeProfile.State.ENDED && !profile.openWait().isEmpty()) {
                places.computeIfAbsent(profile.openWait(), _ -> new BitSet()).set(pe);
            }
        }
        places.entrySet().stream()
                .limit(MAX_PLACES)
                .forEach(place -> notes.add(PeSets.name(place.getValue())
                        + (place.getValue().cardinality() == 1 ? " was" : " were") + " waiting in "
                        + SiteKeys.operation(place.getKey()) + " at " + SiteKeys.line(place.getKey()) + "."));
        return notes;
    }
}
