package dev.jshmem.global;

import dev.jshmem.Codec;
import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.Team;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This PE in an array's team: how it words a mistake, and how it agrees with the others. */
final class Member {
    /** What went wrong on the first member on which something did. {@code pe} is its number in the world. */
    record Fault(int pe, String text) {}

    final Team team;

    // Kept, since an array outlives its team.
    final int number;
    final int worldPe;

    Member(String operation, Team team) {
        this.team = team;
        try {
            number = team.myPe();
        } catch (IllegalStateException closed) {
            throw new IllegalStateException(reworded(operation, closed), closed);
        }
        worldPe = team.worldPe(number);
    }

    static HeapExhaustedException renamed(String operation, HeapExhaustedException e) {
        return new HeapExhaustedException(reworded(operation, e));
    }

    /** A message of the form "PE 3: call: problem", with the program's operation in place of the call that it led to. */
    private static String reworded(String operation, RuntimeException e) {
        return String.valueOf(e.getMessage()).replaceFirst(": \\w+: ", ": " + operation + ": ");
    }

    String message(String operation, String problem) {
        return "PE " + worldPe + ": " + operation + ": " + problem;
    }

    IllegalStateException state(String operation, String problem) {
        return new IllegalStateException(message(operation, problem));
    }

    void checkRange(String operation, String side, long index, long count, long length) {
        if (index < 0 || count < 0 || count > length - index) {
            throw outside(operation, side, index, count, length);
        }
    }

    IndexOutOfBoundsException outside(String operation, String side, long index, long count, long length) {
        if (count < 0) {
            return new IndexOutOfBoundsException(message(operation, "the count is " + count + ". Pass 0 or more."));
        }
        String range = count == 1 ? "index " + index + " is" : count + " elements from index " + index + " are";
        return new IndexOutOfBoundsException(
                message(operation, range + " outside " + side + ", whose length is " + length + ". Keep within it."));
    }

    /** Collective. Whether all members passed the same number. */
    boolean agreesOn(long value) {
        long[] extremes = {value, ~value};
        team.reduce(Reduction.MAX, extremes);
        return extremes[0] == ~extremes[1];
    }

    /** Collective. Unless all pass one fingerprint, the job ends, and all throw and say what two members passed. */
    void checkAgreement(String operation, long fingerprint, Object argument, String remedy) {
        long call = Fingerprints.of(Fingerprints.of(operation), fingerprint);
        if (!agreesOnCall(operation, call)) {
            String own = operation + " for " + argument;
            Fault first = firstFault(own).orElseThrow();
            Fault other =
                    firstFault(team.broadcastLong(call, 0) == call ? null : own).orElseThrow();
            String difference = first.text().equals(other.text())
                    ? "it for a different one of the same type and shape"
                    : other.text();
            endJob();
            throw new CollectiveMismatchException(message(
                    operation,
                    "PE " + first.pe() + " called " + first.text() + ", but PE " + other.pe() + " called " + difference
                            + ". " + remedy));
        }
    }

    /** As the operation's first collective, this meets the program's mistakes. The team's messages know only a reduce. */
    private boolean agreesOnCall(String operation, long call) {
        try {
            return agreesOn(call);
        } catch (CollectiveMismatchException e) {
            throw new CollectiveMismatchException(message(
                    operation, "not every member made this call, which begins with a reduce. " + e.getMessage()));
        } catch (PeFailedException e) {
            throw new PeFailedException(
                    e.pe(), message(operation, "the job failed in this call's first reduce. " + e.getMessage()));
        } catch (IllegalStateException e) {
            throw new IllegalStateException(reworded(operation, e), e);
        }
    }

    /** Collective. A mismatch ends the job, and the public API's way to that is a real one: each names another root. */
    private void endJob() {
        try {
            team.broadcast(Codec.of(Integer.class), number, number);
        } catch (CollectiveMismatchException | PeFailedException _) {
            // The caller throws one that names the program's mistake.
        }
    }

    /** Collective. A member passes null if it has no fault. */
    Optional<Fault> firstFault(@Nullable String own) {
        int first = team.reduceInt(Reduction.MIN, own == null ? Integer.MAX_VALUE : number);
        return first == Integer.MAX_VALUE
                ? Optional.empty()
                : Optional.of(new Fault(team.worldPe(first), team.broadcast(Codec.of(String.class), own, first)));
    }
}
