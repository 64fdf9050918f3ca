package dev.jshmem.tools.profile.data;

import java.util.Map;

/**
 * All that one PE has recorded. Its size has a bound, whatever the job's size and length.
 *
 * @param hostCpus how many CPUs its host has
 * @param locks how often and for how long its threads have held one
 * @param collections the JVM's pauses for garbage. Of an embedded job, only PE 0 has those and the compiler's time
 * @param openWait one of the {@link SiteKeys} if the main thread is waiting, or its last wait has failed. Otherwise empty
 */
@SuppressWarnings("EnumOrdinal") // a file with another order has another version
public record PeProfile(
        State state,
        String host,
        int hostCpus,
        PeTraffic traffic,
        ThreadTimes main,
        ThreadTimes others,
        BarrierTimes barriers,
        LockTimes locks,
        Map<String, Usage> phases,
        Map<String, Usage> arrays,
        Tally collections,
        long compilationNanos,
        String openWait,
        PeTimeline timeline) {
    /** How much of the PE's run the record covers. */
    public enum State {
        /** All, to its finalize. */
        FINALIZED,
        /** All, to the moment at which its job was ended. */
        ENDED,
        /** It died later, with no time to save more. */
        STALE,
        MISSING
    }

    public static PeProfile missing(Grid grid) {
        return new PeProfile(
                State.MISSING,
                "",
                0,
                PeTraffic.none(grid),
                ThreadTimes.NONE,
                ThreadTimes.NONE,
                BarrierTimes.NONE,
                new LockTimes(),
                Map.of(),
                Map.of(),
                new Tally(),
                0,
                "",
                PeTimeline.NONE);
    }

    public static PeProfile read(ProfileReader in) {
        return new PeProfile(
                State.values()[in.smallNumber()],
                in.text(),
                in.smallNumber(),
                PeTraffic.read(in),
                ThreadTimes.read(in),
                ThreadTimes.read(in),
                BarrierTimes.read(in),
                LockTimes.read(in),
                Usage.read(in),
                Usage.read(in),
                in.tally(),
                in.number(),
                in.text(),
                PeTimeline.read(in));
    }

    public ProfileWriter write(ProfileWriter out) {
        out.number(state.ordinal()).text(host).number(hostCpus);
        traffic.write(out);
        main.write(out);
        others.write(out);
        barriers.write(out);
        locks.write(out);
        Usage.write(out, phases);
        Usage.write(out, arrays);
        out.tally(collections);
        out.number(compilationNanos).text(openWait);
        timeline.write(out);
        return out;
    }
}
