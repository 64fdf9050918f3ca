package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.nic.Struct;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.device.Abi;
import dev.jshmem.btl.verbs.device.PortAddress;
import dev.jshmem.btl.verbs.device.VerbsSettings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** An entry of a port's table of partition keys. */
record PartitionKey(int index, int value) {
    private static final PartitionKey OF_ROCE = new PartitionKey(0, 0xffff);

    /**
     * The entry at {@code wanted}, or else the first with full membership, or else the first. Limited members reach only
     * full ones.
     *
     * @throws UnusableDeviceException with a message that follows the port's name
     */
    static PartitionKey choose(Libibverbs verbs, long context, int number, Struct port, int wanted)
            throws UnusableDeviceException {
        if (wanted <= 0 && port.getInt("link_layer") == Abi.IBV_LINK_LAYER_ETHERNET) {
            return OF_ROCE;
        } else if (wanted != VerbsSettings.ANY) {
            PartitionKey key = read(verbs, context, number, wanted);
            if (key.isEmpty()) {
                throw UnusableDeviceException.broken(
                        "has no partition key at btl_verbs_pkey_index " + wanted + ". Leave that parameter out");
            }
            return key;
        }
        PartitionKey limited = null;
        for (int index = 0; index < port.getInt("pkey_tbl_len"); index++) {
            PartitionKey key = read(verbs, context, number, index);
            if (!key.isEmpty() && (key.value & PortAddress.FULL_MEMBER) != 0) {
                return key;
            } else if (!key.isEmpty() && limited == null) {
                limited = key;
            }
        }
        if (limited == null) {
            throw UnusableDeviceException.broken("is in no partition. Have the subnet manager give it a key");
        }
        return limited;
    }

    private static PartitionKey read(Libibverbs verbs, long context, int number, int index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocate(Short.BYTES, Short.BYTES);
            boolean exists = verbs.attempt("ibv_query_pkey", context, number, index, key.address()) == 0;
            return new PartitionKey(
                    index,
                    exists ? key.asByteBuffer().order(ByteOrder.BIG_ENDIAN).getChar() : 0);
        }
    }

    private boolean isEmpty() {
        return (value & PortAddress.PARTITION) == 0;
    }
}
