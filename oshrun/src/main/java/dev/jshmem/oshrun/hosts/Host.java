package dev.jshmem.oshrun.hosts;

import java.util.Locale;

/**
 * One entry of {@code --host}, of a hostfile or of a scheduler's allocation.
 *
 * @param spelling the name or address as written, which only Slurm tells from {@link #name()}
 * @param counted whether the entry states its slots
 * @param user the account to log in to, or empty
 * @param port the port of its ssh server, or 0
 */
public record Host(String spelling, int slots, int maxSlots, boolean counted, String user, int port) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    /** How an entry starts that stands for the job's host with a given index, as in {@code +n0}. */
    static final String RELATIVE = "+n";

    public Host(String spelling, int slots) {
        this(spelling, slots, UNLIMITED, true, "", 0);
    }

    public String name() {
        return spelling.toLowerCase(Locale.ROOT);
    }

    public boolean isIpv6() {
        return spelling.contains(":");
    }

    /** The index in a name such as {@code +n0}, or -1. */
    public int relativeIndex() {
        return spelling.startsWith(RELATIVE) ? Integer.parseInt(spelling.substring(RELATIVE.length())) : -1;
    }

    public Host named(String other) {
        return new Host(other, slots, maxSlots, counted, user, port);
    }

    public Host withSlots(int newSlots, int newMaxSlots) {
        return new Host(spelling, newSlots, newMaxSlots, counted, user, port);
    }

    /** This entry and a later one for the same host, as one. */
    public Host plus(Host later) {
        return new Host(
                spelling,
                sum(slots, later.slots),
                sum(maxSlots, later.maxSlots),
                counted || later.counted,
                user.isEmpty() ? later.user : user,
                port == 0 ? later.port : port);
    }

    /** Stops at {@link #UNLIMITED}. */
    public static int sum(int a, int b) {
        return (int) Math.min((long) a + b, UNLIMITED);
    }
}
