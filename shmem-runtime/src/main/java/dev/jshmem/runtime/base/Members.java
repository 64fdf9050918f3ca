package dev.jshmem.runtime.base;

import dev.jshmem.Team;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;

/** Who belongs to a team, how they are numbered, and whether this PE still has the team open. */
public final class Members {
    /** The runtime's teams implement this, so that packages below them can take a {@link Team} as an argument. */
    public interface Holder {
        Members members();
    }

    public final PeState pe;
    /** Each member's number in the world. Nobody may change it. */
    public final int[] worldPes;
    /** This PE's number in the team. */
    public final int me;
    /** The same on every member, and unique in the job. */
    public final long id;
    /** False for the world and the shared team, which last as long as the job. */
    public final boolean closable;

    private final String name;
    /** The inverse of {@link #worldPes}, with -1 for the PEs outside. */
    private final int[] memberOfPe;

    private volatile boolean open = true;

    /** {@code worldPes} must include this PE. */
    public Members(PeState pe, int[] worldPes, String name, long id, boolean closable) {
        this.pe = pe;
        this.worldPes = worldPes;
        this.name = name;
        this.id = id;
        this.closable = closable;
        memberOfPe = invert(worldPes, pe.jobSize);
        me = memberOf(pe.number).orElseThrow();
    }

    /** Checks that a team is this PE's and open, and returns its members. */
    public static Members of(PeState pe, String operation, Team team) {
        if (!(Objects.requireNonNull(team, "team") instanceof Holder holder)
                || !holder.members().pe.equals(pe)) {
            throw pe.mistakes.foreign(operation, "team");
        }
        holder.members().checkOpen(operation);
        return holder.members();
    }

    public int size() {
        return worldPes.length;
    }

    /** Checks a member's number, and returns its number in the world. */
    public int worldPe(String operation, int member) {
        if (member < 0 || member >= worldPes.length) {
            throw pe.mistakes.noSuchPe(operation, member, worldPes.length);
        }
        return worldPes[member];
    }

    /** A PE's number in this team, if it is a member. */
    public OptionalInt memberOf(int worldPe) {
        return includes(worldPe) ? OptionalInt.of(indexOf(worldPe)) : OptionalInt.empty();
    }

    /** A PE's number in this team, or -1. */
    public int indexOf(int worldPe) {
        return memberOfPe[worldPe];
    }

    public boolean includes(int worldPe) {
        return memberOfPe[worldPe] >= 0;
    }

    /** The world number of a member of {@code others} that is not in this team, or -1 if there is none. */
    public int firstOutsider(Members others) {
        if (worldPes.length < memberOfPe.length) {
            for (int worldPe : others.worldPes) {
                if (!includes(worldPe)) {
                    return worldPe;
                }
            }
        }
        return -1;
    }

    public boolean isOpen() {
        return open;
    }

    public void checkOpen(String operation) {
        if (!open) {
            pe.checkOpen(operation);
            throw pe.mistakes.state(operation, "the team has been closed. Use an open one.");
        }
    }

    /** As {@link #checkOpen(String)}, but lets the calls through that outlive the team. */
    public void checkOpen(Call call) {
        if (!open) {
            pe.checkOpen(call.method());
            if (!call.outlivesTeam()) {
                checkOpen(call.method());
            }
        }
    }

    public void end() {
        open = false;
    }

    /** The name that messages give the team, such as "the world team". */
    @Override
    public String toString() {
        return name;
    }

    /** The world's numbering is its own inverse, so a large job's PEs do not each keep a second copy. */
    private static int[] invert(int[] worldPes, int jobSize) {
        int[] inverse = new int[jobSize];
        Arrays.fill(inverse, -1);
        for (int member = 0; member < worldPes.length; member++) {
            inverse[worldPes[member]] = member;
        }
        return Arrays.equals(inverse, worldPes) ? worldPes : inverse;
    }
}
