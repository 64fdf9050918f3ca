package dev.jshmem.global;

import dev.jshmem.Cmp;
import dev.jshmem.ShmemException;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricLongs;
import java.time.Duration;

/**
 * The words by which the members of a plan tell their neighbours how far they are. Rounds count from 1.
 *
 * <pre>
 * | member 0: word 0 1 2 3, unused | member 1: ... |     one cache line each, which only that member writes
 * </pre>
 *
 * <p>A member sets word {@code round % 4} at each neighbour to the round's number, once in each round. Signals may overtake
 * each other, but a neighbour has seen all except the last two. So no word is written while its former value is still
 * under way or unread. That also holds for {@link #CLOSED}, which takes the place of the next round's number.
 */
final class RoundSignals {
    private static final int WORDS = 4;
    private static final int LINE_LENGTH = 8;
    private static final long CLOSED = Long.MAX_VALUE;

    /** An exception that closed a neighbour's plan has this long to end the job, and be reported as the cause. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    final SymmetricLongs words;

    private final Member member;
    private volatile boolean abandoned;

    /** Collective. */
    RoundSignals(Member member) {
        this.member = member;
        words = member.team.allocateLongs((long) member.team.nPes() * LINE_LENGTH);
        // The public API does not show that a neighbour has finalized, so the report of a long wait gives this hint.
        words.named("a gather plan's signals, " + LINE_LENGTH
                + " from each member, which must run each round or close the plan");
    }

    /** The index of the word that this member sets at its neighbours. */
    long ownWord(long round) {
        return word(member.number, round);
    }

    void send(long round, int pe) {
        words.signal(ownWord(round), round, SignalOp.SET, pe);
    }

    void sendClosed(long unsentRound, int pe) {
        words.signal(ownWord(unsentRound), CLOSED, SignalOp.SET, pe);
    }

    void await(String operation, long round, int pe, int worldPe) {
        if (words.waitUntil(word(pe, round), Cmp.GE, round) == CLOSED) {
            throw abandoned(operation, round, pe, worldPe);
        }
    }

    boolean wasAbandoned() {
        return abandoned;
    }

    private ShmemException abandoned(String operation, long round, int pe, int worldPe) {
        abandoned = true;
        words.waitUntil(word(pe, round), Cmp.NE, CLOSED, GRACE); // it throws if the job fails, and else times out
        return new ShmemException(member.message(
                operation,
                "PE " + worldPe + " has closed the plan without its share of round " + round
                        + ". Let every member run the same number of rounds, or look for an exception on PE " + worldPe
                        + "."));
    }

    private static long word(int pe, long round) {
        return (long) pe * LINE_LENGTH + (round & (WORDS - 1));
    }
}
