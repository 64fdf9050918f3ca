package dev.jshmem.tools.profile.data;

import java.util.ArrayList;
import java.util.List;

/**
 * One PE's time in barriers and the other collectives that wait for every member.
 *
 * @param samples of the same barriers on all members
 */
public record BarrierTimes(long count, long nanos, List<Sample> samples) {
    static final BarrierTimes NONE = new BarrierTimes(0, 0, List.of());

    /**
     * One member's time in one barrier.
     *
     * @param barrier the same on every member
     * @param site one of the {@link SiteKeys} on at most one of the members, and otherwise empty
     */
    public record Sample(long barrier, int members, long nanos, String site) {}

    void write(ProfileWriter out) {
        out.number(count).number(nanos).number(samples.size());
        for (Sample sample : samples) {
            out.number(sample.barrier)
                    .number(sample.members)
                    .number(sample.nanos)
                    .text(sample.site);
        }
    }

    static BarrierTimes read(ProfileReader in) {
        BarrierTimes times = new BarrierTimes(in.number(), in.number(), new ArrayList<>());
        for (int left = in.length(); left > 0; left--) {
            times.samples.add(new Sample(in.number(), in.smallNumber(), in.number(), in.text()));
        }
        return times;
    }
}
