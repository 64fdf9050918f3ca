package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.tcp.socket.Subnet;
import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Chooses the addresses on which a PE listens. */
public final class Interfaces {
    /** An address of this host, with its interface's speed as {@link TcpEndpoint} has it. */
    public record Address(String interfaceName, Subnet subnet, boolean isLoopback, boolean isRunning, int megabits) {
        @Override
        public String toString() {
            return interfaceName + " " + subnet + "/" + subnet.prefixBits() + TcpEndpoint.describeSpeed(megabits);
        }
    }

    private Interfaces() {}

    public static List<Address> loopback() {
        return List.of(
                new Address("lo", new Subnet(new byte[] {127, 0, 0, 1}, Byte.SIZE), true, true, TcpEndpoint.NO_SPEED));
    }

    public static List<Address> chosen(TcpSettings settings) {
        return choose(ofThisHost(), settings.include(), settings.exclude());
    }

    /** In the order of {@code include}. Without that, loopback counts only on a host that has nothing else running. */
    static List<Address> choose(List<Address> all, List<InterfacePattern> include, List<InterfacePattern> exclude) {
        List<Address> allowed = new ArrayList<>(all);
        if (include.isEmpty() && all.stream().anyMatch(address -> address.isRunning() && !address.isLoopback())) {
            allowed.removeIf(Address::isLoopback);
        }
        allowed.removeIf(address -> firstMatch(exclude, address) >= 0);
        if (!include.isEmpty()) {
            allowed.removeIf(address -> firstMatch(include, address) < 0);
            allowed.sort(Comparator.comparingInt(address -> firstMatch(include, address)));
        }
        if (allowed.isEmpty()) {
            throw new IllegalArgumentException("btl_tcp_if_include " + include + " and btl_tcp_if_exclude " + exclude
                    + " leave none of this host's addresses, which are " + all + ". Name one that the peers reach.");
        }
        return allowed;
    }

    private static int firstMatch(List<InterfacePattern> patterns, Address address) {
        for (int index = 0; index < patterns.size(); index++) {
            if (patterns.get(index).matches(address)) {
                return index;
            }
        }
        return -1;
    }

    /**
     * The fastest first, and then IPv4 first. An interface that is not running comes last, but stays: a container's new link takes up to a second
     * to say that it runs. A link-local IPv6 address is left out, since it means nothing without the dialer's
     * interface.
     */
    private static List<Address> ofThisHost() {
        List<Address> all = new ArrayList<>();
        try {
            List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
            devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
            for (NetworkInterface device : devices) {
                int megabits = device.getInterfaceAddresses().isEmpty()
                        ? TcpEndpoint.NO_SPEED
                        : LinkSpeeds.OF_THIS_HOST.megabits(device.getName(), device.getIndex());
                for (InterfaceAddress bound : device.getInterfaceAddresses()) {
                    Subnet subnet = new Subnet(bound.getAddress().getAddress(), bound.getNetworkPrefixLength());
                    if (subnet.isIpv4() || !bound.getAddress().isLinkLocalAddress()) {
                        all.add(new Address(
                                device.getName(),
                                subnet,
                                bound.getAddress().isLoopbackAddress(),
                                device.isUp(),
                                megabits));
                    }
                }
            }
        } catch (SocketException e) {
            throw new IllegalArgumentException(
                    "cannot list the network interfaces: " + e.getMessage() + ". Check 'ip address'.", e);
        }
        all.sort(Comparator.comparing((Address address) -> !address.isRunning())
                .thenComparingInt(address -> -address.megabits())
                .thenComparing(address -> !address.subnet().isIpv4()));
        return all;
    }
}
