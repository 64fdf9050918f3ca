package dev.jshmem.runtime.mailbox;

import dev.jshmem.PeFailedException;
import dev.jshmem.runtime.base.Members;
import java.util.BitSet;

/**
 * The members that have left a mailbox, for a member that polls and has sent nothing. That one needs no finish, so the
 * others may leave. But its loop of polls must not wait for them for ever. One thread at a time.
 */
final class Departures {
    /** A look asks other members, so only some of the checks make one. */
    private static final int CHECKS_PER_LOOK = 8;

    // A program may poll a few times, or for a moment, after the others have left. Checks are at least 50 ms apart.
    private static final int VAIN_CHECKS = 60;
    private static final int VAIN_POLLS = 1000;

    private final Members team;
    private final PacketRings rings;
    private final BitSet left = new BitSet();
    private int checks;
    private long vainChecks;
    private long vainPolls;

    Departures(Members team, PacketRings rings) {
        this.team = team;
        this.rings = rings;
    }

    /** Fails the job if a member has left messages behind, which may be the ones that this member polls for. */
    void check() {
        if (++checks % CHECKS_PER_LOOK != 0 || includeAllOthers()) {
            return;
        }
        rings.findDepartures(left);
        for (int member = left.nextSetBit(0); member >= 0; member = left.nextSetBit(member + 1)) {
            if (rings.isUnfinished(member)) {
                throw failure(member, " with messages that no finish() has covered");
            }
        }
    }

    boolean includeAllOthers() {
        return !left.isEmpty() && left.cardinality() == team.size() - 1;
    }

    void countEmptyPoll() {
        vainPolls++;
    }

    /** Fails the job if the polls have gone on for long, although no message can come any more. */
    void checkPolls(boolean inVain) {
        if (!inVain) {
            vainChecks = 0;
            vainPolls = 0;
        } else if (++vainChecks > VAIN_CHECKS && vainPolls > VAIN_POLLS) {
            throw failure(left.nextSetBit(0), ", and no other member remains, so no message can come");
        }
    }

    private PeFailedException failure(int member, String detail) {
        int pe = team.worldPes[member];
        String message = team.pe.mistakes.message(
                "poll",
                "PE " + pe + " has left " + team + detail + ". Call finish() on every member before close() or"
                        + " finalize; look for an early return or an exception on PE " + pe + ".");
        team.pe.spml.health().fail(pe, message);
        return new PeFailedException(pe, message);
    }
}
