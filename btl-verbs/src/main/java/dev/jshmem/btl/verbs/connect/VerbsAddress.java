package dev.jshmem.btl.verbs.connect;

import dev.jshmem.btl.verbs.device.Device;
import dev.jshmem.btl.verbs.device.PortAddress;
import java.nio.ByteBuffer;

/**
 * What a PE tells all others of its port.
 *
 * @param datagrams the number of the queue pair where it receives greetings
 * @param adapter the adapter's place in its host's list
 * @param firstPort as {@link Device#isFirstPort()}
 */
public record VerbsAddress(PortAddress port, int datagrams, int adapter, int maxQueuePairs, boolean firstPort) {
    private static final int BYTES = PortAddress.BYTES + 2 * Integer.BYTES + Character.BYTES + 1;

    public static VerbsAddress of(Device device, Device.Datagrams datagrams) {
        return new VerbsAddress(
                device.address(),
                datagrams.number(),
                device.adapter().number(),
                device.adapter().maxQueuePairs(),
                device.isFirstPort());
    }

    public static VerbsAddress decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        return new VerbsAddress(PortAddress.decode(in), in.getInt(), in.getChar(), in.getInt(), in.get() != 0);
    }

    public byte[] encode() {
        return port.encode(ByteBuffer.allocate(BYTES))
                .putInt(datagrams)
                .putChar((char) adapter)
                .putInt(maxQueuePairs)
                .put((byte) (firstPort ? 1 : 0))
                .array();
    }
}
