package dev.jshmem.global;

import dev.jshmem.HeapExhaustedException;
import dev.jshmem.SymmetricArray;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a global array, whatever its element type: its shape, its lifetime, and the checks on every access.
 *
 * @param <A> the symmetric array's type
 * @param <J> the Java array's type
 */
final class SpreadArray<A extends SymmetricArray<A>, J> {
    final TypedCalls<A, J> calls;
    final Member member;
    final Distribution distribution;

    /** Each member's part, at its start. It has the length of the longest part. */
    final A storage;

    final A local;

    /** The same on all members, and different for each array. */
    private final long id;

    private SpreadArray(TypedCalls<A, J> calls, Member member, Distribution distribution) {
        this.calls = calls;
        this.member = member;
        this.distribution = distribution;
        id = member.team.broadcastLong(ThreadLocalRandom.current().nextLong(), 0);
        // An empty symmetric array would be allocated and freed without the barrier that callers rely on.
        storage = calls.allocate(member.team, Math.max(1, distribution.longestPart()));
        local = storage.slice(0, distribution.length(member.number));
    }

    /** Collective. */
    static <A extends SymmetricArray<A>, J> SpreadArray<A, J> allocate(
            String operation, TypedCalls<A, J> calls, Member member, Distribution distribution) {
        checkFits(operation, member, distribution);
        member.checkAgreement(
                operation, distribution.fingerprint(), distribution, "Pass the same distribution on every member.");
        try {
            return new SpreadArray<>(calls, member, distribution);
        } catch (HeapExhaustedException e) {
            throw Member.renamed(operation, e);
        }
    }

    static void checkFits(String operation, Member member, Distribution distribution) {
        if (distribution.pes != member.team.nPes()) {
            throw new IllegalArgumentException(member.message(
                    operation,
                    "the distribution " + distribution + " is for " + distribution.pes + " PEs, and the team has "
                            + member.team.nPes() + ". Make it with team.nPes()."));
        }
    }

    /** Begins a collective on this array, with a check that all members make that call on the same one. */
    void enter(String operation) {
        checkTeamOpen(operation);
        member.checkAgreement(operation, id, this, "Make the same call on the same array on every member.");
    }

    /** Also checks that the array is live. */
    void checkTeamOpen(String operation) {
        checkLive(operation);
        try {
            member.team.nPes();
        } catch (IllegalStateException _) {
            throw member.state(
                    operation,
                    "the global array's team has been closed, so only local(), one-sided calls, existing plans and"
                            + " free() work. Close the team after this call.");
        }
    }

    void checkLive(String operation) {
        if (!storage.isAccessible(0)) {
            throw member.state(
                    operation, "the global array has been freed, or the job finalized. Use it only before then.");
        }
    }

    void checkRange(String operation, long index, long count) {
        checkLive(operation);
        member.checkRange(operation, "the global array", index, count, distribution.length);
    }

    void checkJavaRange(String operation, @Nullable J data, int offset, long count) {
        member.checkRange(
                operation, "the Java array", offset, count, calls.length(nonNull(operation, "the Java array", data)));
    }

    <T> T nonNull(String operation, String what, @Nullable T javaArray) {
        if (javaArray == null) {
            throw nullArray(operation, what);
        }
        return javaArray;
    }

    private NullPointerException nullArray(String operation, String what) {
        return new NullPointerException(member.message(operation, what + " is null. Pass one, even if it is empty."));
    }

    void checkIndices(String operation, long[] indices) {
        nonNull(operation, "the array of indices", indices);
        for (int i = 0; i < indices.length; i++) {
            if (!distribution.contains(indices[i])) {
                throw outside(operation + ": indices[" + i + "]", indices[i]);
            }
        }
    }

    IndexOutOfBoundsException outside(String operation, long index) {
        checkLive(operation);
        return member.outside(operation, "the global array", index, 1, distribution.length);
    }

    @Override
    public String toString() {
        return "the global " + calls.layout().carrier() + "s in " + distribution;
    }
}
