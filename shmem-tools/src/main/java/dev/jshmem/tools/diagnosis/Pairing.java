package dev.jshmem.tools.diagnosis;

/**
 * Which hosts are measured together. The rounds are those of a round-robin tournament, in which a host has one partner
 * at a time. Of a long tournament only a few rounds are played, spread evenly, so the partners are both near and far.
 */
final class Pairing {
    static final int MAX_ROUNDS = 7;
    static final int NO_PARTNER = -1;

    private final int hosts;

    /** The rounds of the whole tournament. It is odd, and a host of this number stays out of the rotation. */
    private final int cycle;

    Pairing(int hosts) {
        this.hosts = hosts;
        cycle = (hosts - 1) | 1;
    }

    int rounds() {
        return hosts == 1 ? 0 : Math.min(cycle, MAX_ROUNDS);
    }

    /** Two hosts meet in the round that is the sum of their numbers. One that would meet itself takes the last host. */
    int partner(int host, int round) {
        int sum = (int) ((long) round * cycle / rounds());
        if (host == cycle) {
            return (sum % 2 == 0 ? sum : sum + cycle) / 2;
        }
        int partner = Math.floorMod(sum - host, cycle);
        if (partner != host) {
            return partner;
        }
        return cycle < hosts ? cycle : NO_PARTNER;
    }
}
