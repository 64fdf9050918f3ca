package dev.jshmem.global;

import dev.jshmem.Codec;
import dev.jshmem.CollectiveMismatchException;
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

    Member(Team team) {
        this.team = team;
        number = team.myPe();
        worldPe = team.worldPe(number);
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

    /** Collective. Unless all pass one fingerprint, all throw, and say what they and the first member passed. */
    void checkAgreement(String operation, long fingerprint, Object argument, String remedy) {
        long call = Fingerprints.of(Fingerprints.of(operation), fingerprint);
        if (!agreesOn(call)) {
            String own = operation + " for " + argument;
            String first = firstFault(own).orElseThrow().text();
            Fault other =
                    firstFault(team.broadcastLong(call, 0) == call ? null : own).orElseThrow();
            throw new CollectiveMismatchException(message(
                    operation,
                    "PE " + team.worldPe(0) + " called " + first + ", but PE " + other.pe() + " called " + other.text()
                            + ". " + remedy));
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
