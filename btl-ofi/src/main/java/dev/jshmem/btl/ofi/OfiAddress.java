package dev.jshmem.btl.ofi;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_VIRT_ADDR;

import dev.jshmem.btl.ofi.fabric.FabricEndpoint;
import dev.jshmem.btl.ofi.fabric.FabricPort;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * What a PE tells all others of its endpoint.
 *
 * @param fabric a hash of all that two endpoints must have in common
 * @param adapter a hash of the adapter's name
 * @param first whether the PE would have this adapter too if the host's PEs were not spread over its adapters
 */
@SuppressWarnings("ArrayRecordComponent") // addresses are never compared
record OfiAddress(int fabric, int adapter, int maxMessageBytes, boolean first, byte[] name) {
    private static final int NAME = 3 * Integer.BYTES + 1;

    static OfiAddress of(FabricEndpoint endpoint, boolean first) {
        FabricPort port = endpoint.port;
        int fabric = List.of(port.provider(), port.protocol(), port.addressFormat(), port.demands(FI_MR_VIRT_ADDR))
                .hashCode();
        return new OfiAddress(fabric, port.domain().hashCode(), port.maxMessageBytes(), first, endpoint.name);
    }

    static OfiAddress decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        return new OfiAddress(
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.get() != 0,
                Arrays.copyOfRange(encoded, NAME, encoded.length));
    }

    byte[] encode() {
        return ByteBuffer.allocate(NAME + name.length)
                .putInt(fabric)
                .putInt(adapter)
                .putInt(maxMessageBytes)
                .put((byte) (first ? 1 : 0))
                .put(name)
                .array();
    }
}
