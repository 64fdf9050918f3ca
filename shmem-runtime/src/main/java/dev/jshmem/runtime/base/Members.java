package dev.jshmem.runtime.base;

import dev.jshmem.Team;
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
    private volatile boolean open = true;

    /** {@code worldPes} must include this PE. */
    public Members(PeState pe, int[] worldPes, String name, long id, boolean closable) {
        this.pe = pe;
        this.worldPes = worldPes;
        this.name = name;
        this.id = id;
        this.closable = closable;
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
        if (worldPe < worldPes.length && worldPes[worldPe] == worldPe) { // always so in the world team
            return OptionalInt.of(worldPe);
        }
        for (int member = 0; member < worldPes.length; member++) {
            if (worldPes[member] == worldPe) {
                return OptionalInt.of(member);
            }
        }
        return OptionalInt.empty();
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

    public void end() {
        open = false;
    }

    /** The name that messages give the team, such as "the world team". */
    @Override
    public String toString() {
        return name;
    }
}
