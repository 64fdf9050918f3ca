package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.linux.Machine;
import java.io.File;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** What sysfs says of a port: its speed, and how far its adapter is from a PE's CPUs. */
public final class PortTopology {
    private static final int UNKNOWN_DISTANCE = Integer.MAX_VALUE;

    private final String adapters;
    private final String nodes;
    private final BitSet cpus;

    /** The CPUs are those that the PE may run on. */
    public PortTopology(String sysfs, BitSet cpus) {
        adapters = sysfs + "/class/infiniband/";
        nodes = sysfs + "/devices/system/node/";
        this.cpus = cpus;
    }

    /** Whole gigabits a second, from a text such as "100 Gb/sec (4X EDR)", or 0. */
    int gigabits(Port port) {
        String rate = Machine.read(adapters + port.adapter().name() + "/ports/" + port.number() + "/rate");
        return rate.isEmpty() ? 0 : (int) Double.parseDouble(rate.split(" ", 2)[0]);
    }

    /** The least NUMA distance from the node of the adapter's PCI slot to a node that has one of the CPUs. */
    int distance(Port port) {
        // A slot that belongs to no node has -1 here, and a software device has no slot.
        String node = Machine.read(adapters + port.adapter().name() + "/device/numa_node")
                .strip();
        String row = Machine.read(nodes + "node" + node + "/distance").strip();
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
        String[] names = new File(nodes).list((_, name) -> name.startsWith("node"));
        return Arrays.stream(names == null ? new String[0] : names)
                .map(name -> Integer.valueOf(name.substring("node".length())))
                .sorted()
                .toList();
    }

    private boolean hasOneOfTheCpus(int node) {
        String digits = Machine.read(nodes + "node" + node + "/cpumap").strip().replace(",", "");
        return cpus.stream().anyMatch(new BigInteger("0" + digits, 16)::testBit);
    }
}
