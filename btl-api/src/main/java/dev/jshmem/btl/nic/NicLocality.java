package dev.jshmem.btl.nic;

import dev.jshmem.btl.OfferContext;
import dev.jshmem.linux.Machine;
import java.io.File;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Where a PE runs, which decides the adapter that it takes.
 *
 * @param sysfs where sysfs is mounted
 * @param cpus those that the PE may run on
 * @param localRank the PE's place among those of its host
 */
public record NicLocality(String sysfs, BitSet cpus, int localRank) {
    private static final int UNKNOWN_DISTANCE = Integer.MAX_VALUE;

    /** Open MPI's and Hydra's come first, since their PEs inherit Slurm's from a daemon that srun started. */
    private static final List<String> LOCAL_RANK_VARIABLES =
            List.of("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID");

    public static NicLocality of(OfferContext context) {
        int rank = context.oneHost() ? context.pe() : localRank(context.pe(), System.getenv());
        return new NicLocality("/sys", Machine.allowedCpus(), rank);
    }

    /** A PE's place on its host, if the launcher tells. It only spreads the load, so the PE's number will do otherwise. */
    public static int localRank(int pe, Map<String, String> environment) {
        for (String variable : LOCAL_RANK_VARIABLES) {
            String value = environment.getOrDefault(variable, "");
            if (value.matches("[0-9]{1,9}")) {
                return Integer.parseInt(value);
            }
        }
        return pe;
    }

    /** Those that cost least, in their order. The list is not empty. */
    public static <T> List<T> least(List<T> all, ToIntFunction<T> cost) {
        int lowest = cost.applyAsInt(Collections.min(all, Comparator.comparingInt(cost)));
        return all.stream().filter(each -> cost.applyAsInt(each) == lowest).toList();
    }

    /**
     * One of the nearest adapters. The PEs of a host take turns among them.
     *
     * @param slot gives the directory of an adapter's PCI slot, below sysfs
     */
    public <T> T nearest(List<T> adapters, Function<T, String> slot) {
        List<T> nearest = least(adapters, adapter -> distance(slot.apply(adapter)));
        return nearest.get(turn(nearest.size()));
    }

    /**
     * The sum of the rank's digits in base {@code adapters}. A plain remainder would give all PEs of a socket one adapter
     * if ranks alternate between two sockets with two adapters each.
     */
    private int turn(int adapters) {
        int sum = 0;
        for (int rest = localRank; rest > 0 && adapters > 1; rest /= adapters) {
            sum += rest % adapters;
        }
        return sum % adapters;
    }

    /** The least NUMA distance from the slot's node to a node that has one of the CPUs. */
    private int distance(String slot) {
        // A slot that belongs to no node has -1 here, and a software device has no slot.
        String node = Machine.read(sysfs + "/" + slot + "/numa_node").strip();
        String row = Machine.read(nodes() + "node" + node + "/distance").strip();
        if (row.isEmpty()) {
            return UNKNOWN_DISTANCE;
        }
        String[] distances = row.split(" ", -1);
        List<Integer> numbers = nodeNumbers();
        int least = UNKNOWN_DISTANCE;
        for (int i = 0; i < Math.min(distances.length, numbers.size()); i++) {
            if (hasOneOfTheCpus(numbers.get(i))) {
                least = Math.min(least, Integer.parseInt(distances[i]));
            }
        }
        return least;
    }

    /** In the order of a row of distances. There may be gaps. */
    private List<Integer> nodeNumbers() {
        String[] names = new File(nodes()).list((_, name) -> name.startsWith("node"));
        return Arrays.stream(names == null ? new String[0] : names)
                .map(name -> Integer.valueOf(name.substring("node".length())))
                .sorted()
                .toList();
    }

    private boolean hasOneOfTheCpus(int node) {
        String digits =
                Machine.read(nodes() + "node" + node + "/cpumap").strip().replace(",", "");
        return cpus.stream().anyMatch(new BigInteger("0" + digits, 16)::testBit);
    }

    private String nodes() {
        return sysfs + "/devices/system/node/";
    }
}
