package dev.jshmem.tools.profile.report;

import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.SiteKeys;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Tally;
import dev.jshmem.tools.profile.data.Track;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compares the PEs' time at one line of a barrier. The PE that waits least there is the one that the others wait for.
 * These times include every long wait, while the barriers that {@link Imbalance} compares may miss the rare ones.
 */
final class LineWaits {
    static final int NOBODY = -1;

    /** A PE that waits less than this part of what the others do is the one to look at. */
    private static final double MAX_SHARE_OF_CAUSE = 0.5;

    /** So is one that waits less than they do by this part of its time, as when a busy host makes all of them wait. */
    private static final double MIN_LEAD = 0.15;

    /** The most waits that are laid beside another PE's, which keeps a large job's report quick. */
    private static final int MAX_COMPARED = 64;

    private final JobProfile job;
    private final String key;
    private final long[] nanos;

    /** The PE that waits most. */
    private final int most;

    /** The PEs whose times can be compared. */
    private final int[] members;

    LineWaits(JobProfile job, String key) {
        this.job = job;
        this.key = key;
        nanos = job.pes.stream()
                .mapToLong(pe -> ofMainThread(pe, key) + Tally.sumOf(pe.others().sites(), key))
                .toArray();
        most = IntStream.range(0, nanos.length)
                .reduce((a, b) -> nanos[b] > nanos[a] ? b : a)
                .orElseThrow();
        members = IntStream.range(0, nanos.length).filter(this::isMember).toArray();
    }

    /**
     * A main thread's time at a line, without a wait that the job's end cut short: that may be only the effect of a
     * failure. It is taken to be the line's longest.
     */
    static long ofMainThread(PeProfile pe, String key) {
        Tally waits = pe.main().sites().getOrDefault(key, new Tally());
        return waits.sum - (pe.openWait().equals(key) ? waits.most : 0);
    }

    /** The PE that waits far less than the others, or {@link #NOBODY}. */
    int cause() {
        if (members.length < 2 || !job.imbalance.waitsForAll(SiteKeys.operation(key))) {
            return NOBODY;
        }
        int least = IntStream.of(members)
                .reduce((a, b) -> nanos[b] < nanos[a] ? b : a)
                .orElseThrow();
        boolean standsOut = nanos[least] < MAX_SHARE_OF_CAUSE * meanWithout(least)
                || leadOver(least) > MIN_LEAD * job.pes.get(least).main().nanos();
        return standsOut ? least : NOBODY;
    }

    /** How much longer than this PE the others wait, on average. It is negative if they wait less. */
    long leadOver(int pe) {
        return meanWithout(pe) - nanos[pe];
    }

    /** The same, of all the others together. */
    long causedBy(int pe) {
        return leadOver(pe) * (members.length - 1);
    }

    /**
     * Whether a PE's phase may be what the others wait for at this line. It is not if the timeline shows that the PE is
     * in that phase at other times, but hardly between the previous barrier and this one.
     */
    boolean mayFollow(String phase, int pe) {
        List<Stretch> inPhase = job.pes.get(pe).timeline().tracks().stream()
                .filter(track -> track.content() == Track.Content.PHASES && track.thread() == 0)
                .flatMap(track -> track.stretches().stream())
                .filter(stretch -> stretch.name.equals(phase))
                .toList();
        long previous = job.pes.get(most).timeline().start();
        long waited = 0;
        long before = 0;
        for (Stretch wait : waits(most)) {
            if (wait.site.equals(key)) {
                waited += wait.nanos;
                before += timeBetween(inPhase, Math.min(previous, wait.start), wait.end);
            }
            previous = job.imbalance.waitsForAll(wait.name) ? wait.end : previous;
        }
        return inPhase.isEmpty() || 4 * before >= waited;
    }

    private long meanWithout(int pe) {
        return (long) IntStream.of(members)
                .filter(other -> other != pe)
                .mapToLong(other -> nanos[other])
                .average()
                .orElse((double) nanos[pe]);
    }

    private boolean isMember(int pe) {
        PeProfile profile = job.pes.get(pe);
        PeProfile waiter = job.pes.get(most);
        if (profile.state() != waiter.state()) {
            return false; // a record that ends early has less waiting in it
        }
        if (nanos[pe] > 0 || profile.openWait().equals(key)) {
            return true;
        }
        // Short waits may leave no trace at a line. But neither does a PE that is in another team, has paused its
        // profile, or joins the barrier from another line.
        Imbalance.Lateness sampled = job.imbalance.at(key);
        boolean takesPart = (sampled != null && sampled.members.get(pe))
                || profile.barriers().count() == waiter.barriers().count();
        return takesPart && !waitsMeanwhile(pe);
    }

    /** Whether the timeline shows a PE waiting for most of the time in which another waits at this line. */
    private boolean waitsMeanwhile(int pe) {
        List<Stretch> own = waits(pe);
        long all = 0;
        long meanwhile = 0;
        List<Stretch> longest = waits(most).stream()
                .filter(wait -> wait.site.equals(key))
                .sorted((a, b) -> Long.compare(b.nanos, a.nanos))
                .limit(MAX_COMPARED)
                .toList();
        for (Stretch wait : longest) {
            all += wait.end - wait.start;
            meanwhile += timeBetween(own, wait.start, wait.end);
        }
        return 2 * meanwhile > all;
    }

    /** Those of the main thread. */
    private List<Stretch> waits(int pe) {
        return job.pes.get(pe).timeline().tracks().stream()
                .filter(track -> track.content() == Track.Content.WAITS && track.thread() == 0)
                .findFirst()
                .map(Track::stretches)
                .orElse(List.of());
    }

    /** The events of a merged stretch are taken to be spread evenly over it. */
    private static long timeBetween(List<Stretch> stretches, long start, long end) {
        double sum = 0;
        for (Stretch stretch : stretches) {
            if (stretch.start >= end) {
                break;
            }
            long overlap = Math.min(end, stretch.end) - Math.max(start, stretch.start);
            sum += overlap > 0 ? (double) overlap * stretch.nanos / (stretch.end - stretch.start) : 0;
        }
        return (long) sum;
    }
}
