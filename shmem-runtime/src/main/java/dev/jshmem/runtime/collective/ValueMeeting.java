package dev.jshmem.runtime.collective;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.ShmemException;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.runtime.element.ElementType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The meeting of a collective on values, at which the members learn whether one of them has failed, whether their
 * codecs and roots agree, and how large the largest parcel is.
 *
 * <p>The root and the shape are no part of the signature, since a member whose own are invalid has none to compare, and
 * must not end the job. Instead each word of the meeting is reduced to its maximum. To compare a number, a member gives
 * it and its complement, each with its own number in the low bits. That yields the largest and the smallest, and who
 * has them.
 */
public final class ValueMeeting {
    /** The root of a member that has no valid one, or of a call that has none. */
    public static final int NO_ROOT = -1;

    private static final int SIZE = 0;
    private static final int FIRST_FAILED = 1;
    private static final int ROOTS = 2;
    private static final int SHAPES = 4;
    private static final int WORDS = 6;

    private static final int MEMBER_BITS = 24;
    private static final long ABSENT = Long.MIN_VALUE;
    private static final int MAX_REASON_BYTES = 1000;

    private final Collectives collectives;
    private final TeamChannel team;
    private final Members members;
    private final Call call;
    private final long[] words = new long[WORDS];

    public ValueMeeting(Collectives collectives, Members members, Call call) {
        this.collectives = collectives;
        this.members = members;
        this.call = call;
        team = collectives.channel();
        team.sign(Signature.what(call), 0, 0);
    }

    /**
     * Meets, and returns the largest {@code size}. A member that brings a {@code failure} also returns, to throw it.
     *
     * @throws ShmemException if only other members have failed
     */
    public int meet(@Nullable RuntimeCodec<?> codec, int root, int size, @Nullable Throwable failure) {
        Arrays.fill(words, ABSENT);
        words[SIZE] = size;
        if (failure != null) {
            words[FIRST_FAILED] = -team.me;
        }
        if (root != NO_ROOT) {
            offer(ROOTS, root);
        }
        if (codec != null) {
            offer(SHAPES, codec.shape() >>> (MEMBER_BITS + 1));
        }
        collectives.combineArray(Call.REDUCE, Reduction.MAX, ElementType.LONG, words, (long) WORDS * Long.BYTES, 0);
        if (differ(ROOTS)) {
            throw mismatch(pe(ROOTS + 1) + " passed root " + ~number(ROOTS + 1) + " on " + members + ", but "
                    + pe(ROOTS) + " passed root " + number(ROOTS)
                    + ". The calls differ in the root. Pass the same on all members.");
        }
        if (differ(SHAPES)) {
            throw mismatch("the codecs of " + pe(SHAPES + 1) + " and " + pe(SHAPES) + " on " + members
                    + " differ in shape. This PE's is " + codec
                    + ". Pass codecs with the same types in the same order on all members.");
        }
        if (words[FIRST_FAILED] != ABSENT) {
            shareFailure((int) -words[FIRST_FAILED], failure);
        }
        return (int) words[SIZE];
    }

    private void offer(int pair, long number) {
        words[pair] = number << MEMBER_BITS | team.me;
        words[pair + 1] = ~number << MEMBER_BITS | team.me;
    }

    private boolean differ(int pair) {
        return words[pair] != ABSENT && number(pair) != ~number(pair + 1);
    }

    private long number(int word) {
        return words[word] >> MEMBER_BITS;
    }

    private String pe(int word) {
        return "PE " + members.worldPes[(int) words[word] & ((1 << MEMBER_BITS) - 1)];
    }

    /** The job ends only once all have left the meeting, so that each gets this exception and not the job's failure. */
    private CollectiveMismatchException mismatch(String problem) {
        String message = members.pe.mistakes.message(call.method(), problem);
        CollectiveMismatchException mismatch = new CollectiveMismatchException(message);
        try {
            collectives.meet();
            team.health.fail(members.pe.number, message);
        } catch (PeFailedException _) {
            // A quicker member has ended the job.
        }
        return mismatch;
    }

    private void shareFailure(int failed, @Nullable Throwable own) {
        byte[] reason = Arrays.copyOf((own == null ? "" : describe(own)).getBytes(UTF_8), MAX_REASON_BYTES);
        collectives.combineArray(Call.BROADCAST, Reduction.OR, ElementType.BYTE, reason, reason.length, failed);
        if (own == null) {
            throw new ShmemException(members.pe.mistakes.message(
                    call.method(),
                    "the call on " + members + " has no result, because PE " + members.worldPes[failed] + " threw "
                            + new String(reason, UTF_8).trim()));
        }
    }

    /** An exception's text is the program's code too, and the others wait for it. */
    private static String describe(Throwable failure) {
        try {
            return String.valueOf(failure.toString());
        } catch (RuntimeException | Error _) {
            return failure.getClass().getName();
        }
    }
}
