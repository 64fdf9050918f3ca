package dev.jshmem.btl.tcp.socket;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where a PE listens. */
public record TcpEndpoint(Subnet subnet, int port) {
    private static final int MAX_ENCODED_BYTES = 20;

    public static byte[] encode(List<TcpEndpoint> endpoints) {
        ByteBuffer encoded = ByteBuffer.allocate(endpoints.size() * MAX_ENCODED_BYTES);
        for (TcpEndpoint endpoint : endpoints) {
            byte[] address = endpoint.subnet.address();
            encoded.put((byte) address.length).put(address);
            encoded.put((byte) endpoint.subnet.prefixBits()).putChar((char) endpoint.port);
        }
        return Arrays.copyOf(encoded.array(), encoded.position());
    }

    public static List<TcpEndpoint> decode(byte[] bytes) {
        List<TcpEndpoint> endpoints = new ArrayList<>();
        for (ByteBuffer encoded = ByteBuffer.wrap(bytes); encoded.hasRemaining(); ) {
            byte[] address = new byte[encoded.get()];
            encoded.get(address);
            endpoints.add(new TcpEndpoint(new Subnet(address, encoded.get() & 0xff), encoded.getChar()));
        }
        return endpoints;
    }

    /**
     * A peer's endpoints, the likeliest first: those on a subnet of ours, then the others, and last those whose address
     * this host has too, as with a container bridge.
     */
    public static List<TcpEndpoint> inDialingOrder(List<TcpEndpoint> theirs, List<TcpEndpoint> ours) {
        List<TcpEndpoint> near = new ArrayList<>();
        List<TcpEndpoint> far = new ArrayList<>();
        List<TcpEndpoint> ambiguous = new ArrayList<>();
        for (TcpEndpoint endpoint : theirs) {
            boolean isNear = false;
            boolean isOurs = false;
            for (TcpEndpoint own : ours) {
                isNear |= own.subnet.contains(endpoint.subnet);
                isOurs |= own.subnet.hasAddressOf(endpoint.subnet);
            }
            (isOurs ? ambiguous : isNear ? near : far).add(endpoint);
        }
        near.addAll(far);
        near.addAll(ambiguous);
        return near;
    }

    @Override
    public String toString() {
        return (subnet.isIpv4() ? subnet.toString() : "[" + subnet + "]") + ":" + port;
    }
}
