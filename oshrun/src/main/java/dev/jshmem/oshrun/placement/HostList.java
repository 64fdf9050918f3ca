package dev.jshmem.oshrun.placement;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.options.Host;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The hosts of a job in the order of their first mention. A repeated name, in any letter case, adds slots. */
public final class HostList {
    /** The PEs that one host runs. Their numbers are consecutive. */
    public record Share(Host host, int pes) {}

    private final Map<String, Host> hosts = new LinkedHashMap<>();

    HostList(List<Host> entries) {
        for (Host entry : entries) {
            add(entry);
        }
    }

    private void add(Host host) {
        Host earlier = hosts.get(host.name());
        hosts.put(
                host.name(),
                earlier == null
                        ? host
                        : new Host(
                                earlier.spelling(),
                                sum(earlier.slots(), host.slots()),
                                sum(earlier.maxSlots(), host.maxSlots())));
    }

    int slots() {
        int total = 0;
        for (Host host : hosts.values()) {
            total = sum(total, host.slots());
        }
        return total;
    }

    /** Fills the slots in order. PEs beyond them are dealt out in proportion to the slots, up to max_slots. */
    List<Share> place(int pes) throws LaunchException {
        List<Host> order = List.copyOf(hosts.values());
        int[] counts = new int[order.size()];
        int left = pes;
        for (int i = 0; i < counts.length; i++) {
            counts[i] = Math.min(left, order.get(i).slots());
            left -= counts[i];
        }
        for (; left > 0; left--) {
            int lightest = -1;
            for (int i = 0; i < counts.length; i++) {
                Host host = order.get(i);
                if (host.slots() > 0
                        && counts[i] < host.maxSlots()
                        && (lightest < 0
                                || (long) counts[i] * order.get(lightest).slots()
                                        < (long) counts[lightest] * host.slots())) {
                    lightest = i;
                }
            }
            if (lightest < 0) {
                throw LaunchException.usage("the hosts take at most " + (pes - left) + " PEs, not " + pes
                        + ". Lower -np, or raise max_slots.");
            }
            counts[lightest]++;
        }
        List<Share> shares = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) {
                shares.add(new Share(order.get(i), counts[i]));
            }
        }
        return shares;
    }

    /** Asks no name server, which could stall the launch. An alias counts as remote, and the launcher sorts it out. */
    static boolean isThisHost(String name) {
        String own = Machine.hostName();
        if (name.equalsIgnoreCase("localhost")
                || name.equalsIgnoreCase("localhost.localdomain")
                || name.equalsIgnoreCase(own)
                || name.equalsIgnoreCase(own.split("\\.", 2)[0])) {
            return true;
        }
        try {
            InetAddress address = InetAddress.ofLiteral(name);
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (IllegalArgumentException | SocketException notAnAddressHere) {
            return false;
        }
    }

    private static int sum(int a, int b) {
        return (int) Math.min((long) a + b, Host.UNLIMITED);
    }
}
