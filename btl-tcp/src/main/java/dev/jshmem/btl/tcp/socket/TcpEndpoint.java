package dev.jshmem.btl.tcp.socket;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where a PE listens.
 *
 * @param megabits the speed of the link there, a second
 */
public record TcpEndpoint(Subnet subnet, int port, int megabits) {
    /** For a link that is software alone, such as a tunnel, or is down. */
    public static final int NO_SPEED = 0;

    /** For an adapter that gives no figure, as those of virtual machines do. It ranks just above gigabit Ethernet. */
    public static final int UNREPORTED_SPEED = 1100;

    // An endpoint is two bytes for its family and its speed, then the address, the prefix's length and the port.
    private static final int FIXED_BYTES = 5;
    private static final int IPV6_FLAG = 0x8000;
    private static final int SPEED_UNIT_MEGABITS = 100;
    private static final int IPV6_BYTES = 16;

    /** Rounds the speed as the encoding does, so that a PE and its peers see the same. */
    public TcpEndpoint {
        megabits = Math.min(Math.ceilDiv(megabits, SPEED_UNIT_MEGABITS), IPV6_FLAG - 1) * SPEED_UNIT_MEGABITS;
    }

    public static int encodedBytes(Subnet subnet) {
        return FIXED_BYTES + subnet.address().length;
    }

    public static byte[] encode(List<TcpEndpoint> endpoints) {
        ByteBuffer encoded = ByteBuffer.allocate(endpoints.size() * (FIXED_BYTES + IPV6_BYTES));
        for (TcpEndpoint endpoint : endpoints) {
            Subnet subnet = endpoint.subnet;
            encoded.putChar((char) ((subnet.isIpv4() ? 0 : IPV6_FLAG) | endpoint.megabits / SPEED_UNIT_MEGABITS));
            encoded.put(subnet.address()).put((byte) subnet.prefixBits()).putChar((char) endpoint.port);
        }
        return Arrays.copyOf(encoded.array(), encoded.position());
    }

    public static List<TcpEndpoint> decode(byte[] bytes) {
        List<TcpEndpoint> endpoints = new ArrayList<>();
        for (ByteBuffer encoded = ByteBuffer.wrap(bytes); encoded.hasRemaining(); ) {
            int head = encoded.getChar();
            byte[] address = new byte[head < IPV6_FLAG ? Subnet.IPV4_BYTES : IPV6_BYTES];
            encoded.get(address);
            Subnet subnet = new Subnet(address, encoded.get() & 0xff);
            endpoints.add(new TcpEndpoint(subnet, encoded.getChar(), head % IPV6_FLAG * SPEED_UNIT_MEGABITS));
        }
        return endpoints;
    }

    /** Nothing if the speed is not known, and else such as {@code " at 25 Gb/s"}. */
    public static String describeSpeed(int megabits) {
        if (megabits == NO_SPEED || megabits == UNREPORTED_SPEED) {
            return "";
        }
        return " at " + (megabits % 1000 == 0 ? megabits / 1000 + " Gb/s" : megabits + " Mb/s");
    }

    @Override
    public String toString() {
        return (subnet.isIpv4() ? subnet.toString() : "[" + subnet + "]") + ":" + port + describeSpeed(megabits);
    }
}
