package dev.jshmem.tools.profile.report;

import dev.jshmem.tools.profile.data.PeProfile;
import java.util.function.ToLongFunction;

/**
 * How much of each PE's time one thing takes. What a main thread spends is a share of that thread's time, and what other
 * threads spend is a share of theirs. Missing PEs are left out.
 */
final class PeShares {
    private final double[] shares;
    private int counted;
    private double sum;
    private long nanos;

    /** The PEs with the highest and the lowest share. */
    int most = -1;

    int least = -1;

    PeShares(JobProfile job, ToLongFunction<PeProfile> mainNanos, ToLongFunction<PeProfile> otherNanos) {
        shares = new double[job.pes.size()];
        for (int pe = 0; pe < shares.length; pe++) {
            PeProfile profile = job.pes.get(pe);
            if (profile.state() != PeProfile.State.MISSING) {
                long ofMain = mainNanos.applyAsLong(profile);
                long ofOthers = otherNanos.applyAsLong(profile);
                // A thread that lives briefly must not count for much, though it spends all its time on this.
                long othersTime =
                        Math.max(profile.others().nanos(), profile.main().nanos());
                shares[pe] =
                        Math.max(Wording.share(ofMain, profile.main().nanos()), Wording.share(ofOthers, othersTime));
                counted++;
                sum += shares[pe];
                nanos += ofMain + ofOthers;
                most = most < 0 || shares[pe] > shares[most] ? pe : most;
                least = least < 0 || shares[pe] < shares[least] ? pe : least;
            }
        }
    }

    double of(int pe) {
        return shares[pe];
    }

    double mean() {
        return sum / counted;
    }

    double meanWithout(int pe) {
        return (sum - shares[pe]) / Math.max(1, counted - 1);
    }

    /** Of all PEs together. */
    long nanos() {
        return nanos;
    }

    long meanNanos() {
        return nanos / counted;
    }

    /** Such as "40% of the PEs' time", with the PE that has most if it stands out. */
    String describe() {
        String all = Wording.percent(mean()) + " of the PEs' time";
        return of(most) > 1.5 * mean() ? all + ", and " + Wording.percent(of(most)) + " of PE " + most + "'s" : all;
    }
}
