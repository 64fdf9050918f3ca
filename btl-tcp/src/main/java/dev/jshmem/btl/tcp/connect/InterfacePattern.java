package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.tcp.socket.Subnet;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of {@code btl_tcp_if_include} or {@code btl_tcp_if_exclude}: an interface's name, or else a subnet. */
public record InterfacePattern(String text, @Nullable Subnet subnet) {
    static List<InterfacePattern> parseAll(Parameter parameter, Parameters parameters) {
        List<InterfacePattern> patterns = new ArrayList<>();
        for (String text : parameters.list(parameter)) {
            try {
                patterns.add(new InterfacePattern(text, subnet(text)));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        parameter.key() + " has '" + text
                                + "'. Write interfaces and subnets, as in eth0,10.1.0.0/16,fd00::/64.",
                        e);
            }
        }
        return patterns;
    }

    boolean matches(Interfaces.Address address) {
        return subnet == null ? text.equals(address.interfaceName()) : subnet.contains(address.subnet());
    }

    @Override
    public String toString() {
        return text;
    }

    private static @Nullable Subnet subnet(String text) {
        int slash = text.indexOf('/');
        if (slash < 0) {
            return null;
        }
        byte[] address = InetAddress.ofLiteral(text.substring(0, slash)).getAddress();
        int bits = Integer.parseInt(text.substring(slash + 1));
        if (bits < 0 || bits > address.length * Byte.SIZE) {
            throw new IllegalArgumentException("a prefix of " + bits + " bits");
        }
        return new Subnet(address, bits);
    }
}
