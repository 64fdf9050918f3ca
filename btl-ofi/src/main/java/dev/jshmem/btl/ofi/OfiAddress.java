package dev.jshmem.btl.ofi;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_VIRT_ADDR;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.btl.ofi.fabric.FabricEndpoint;
import dev.jshmem.btl.ofi.fabric.FabricPort;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What a PE tells all others of its endpoint.
 *
 * @param kind a hash of all else that two endpoints must have in common
 * @param adapter a hash of the adapter's name
 * @param first whether the PE would have this adapter too if the host's PEs were not spread over its adapters
 */
@SuppressWarnings("ArrayRecordComponent") // addresses are never compared
record OfiAddress(int kind, int adapter, int maxMessageBytes, boolean first, String provider, byte[] name) {
    private static final int FIXED_BYTES = 3 * Integer.BYTES + 2;

    static OfiAddress of(FabricEndpoint endpoint, boolean first) {
        FabricPort port = endpoint.port;
        int kind = List.of(port.protocol(), port.addressFormat(), port.demands(FI_MR_VIRT_ADDR))
                .hashCode();
        return new OfiAddress(
                kind, port.domain().hashCode(), port.maxMessageBytes(), first, port.provider(), endpoint.name);
    }

    static OfiAddress decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        return new OfiAddress(
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.get() != 0,
                new String(take(in, in.get()), UTF_8),
                take(in, in.remaining()));
    }

    byte[] encode() {
        byte[] text = provider.getBytes(UTF_8);
        return ByteBuffer.allocate(FIXED_BYTES + text.length + name.length)
                .putInt(kind)
                .putInt(adapter)
                .putInt(maxMessageBytes)
                .put((byte) (first ? 1 : 0))
                .put((byte) text.length)
                .put(text)
                .put(name)
                .array();
    }

    boolean matches(OfiAddress other) {
        return kind == other.kind && provider.equals(other.provider);
    }

    private static byte[] take(ByteBuffer in, int count) {
        byte[] bytes = new byte[count];
        in.get(bytes);
        return bytes;
    }
}
