package dev.jshmem.oshrun.hosts;

import dev.jshmem.mca.TextFile;
import dev.jshmem.oshrun.base.Numbers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Cores as Open MPI's rankfiles and {@code --cpu-set} name them: {@code 0-3,8} of the host, or {@code 1:0-3} of a socket.
 * A {@code *} stands for all, and {@code ;} joins such groups. The numbers count the units that the job may use, from 0.
 */
public record CpuList(String text, List<Group> groups) {
    public static final CpuList NONE = new CpuList("", List.of());

    private static final int MAX_NUMBER = 8191;

    /**
     * One group.
     *
     * @param perSocket whether cores count within each socket, and not within the host
     * @param sockets empty for all
     * @param cores empty for all
     */
    public record Group(boolean perSocket, BitSet sockets, BitSet cores) {}

    /** Throws IllegalArgumentException with a message that can follow a colon. */
    public static CpuList parse(String text) {
        List<Group> groups = new ArrayList<>();
        for (String group : text.replace(" ", "").split(";", -1)) {
            int colon = group.indexOf(':');
            try {
                groups.add(new Group(
                        colon >= 0,
                        numbers(colon < 0 ? "*" : group.substring(0, colon)),
                        numbers(group.substring(colon + 1))));
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException(
                        TextFile.quoted(text) + " is not a list of cores. Write them as in 0-3,8, or as SOCKET:CORES"
                                + ", with numbers up to " + MAX_NUMBER,
                        e);
            }
        }
        return new CpuList(text.replace(" ", ""), List.copyOf(groups));
    }

    public boolean isEmpty() {
        return groups.isEmpty();
    }

    private static BitSet numbers(String list) {
        return list.equals("*") ? new BitSet() : Numbers.ranges(list, MAX_NUMBER);
    }
}
