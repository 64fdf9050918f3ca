package dev.jshmem.btl.verbs.device;

import dev.jshmem.Protection;
import dev.jshmem.btl.nic.Nic;
import dev.jshmem.btl.nic.NicEvents;
import dev.jshmem.linux.ErrnoException;

/**
 * One open port, with a protection domain, a completion queue and a shared receive queue. A call that the device refuses throws {@link ErrnoException}.
 *
 * <p>Opcodes, flags and rights are those of {@link Abi}. Any thread may register, deregister and wake, even after the
 * close. Each other method, and each queue pair, is for one thread at a time.
 */
public interface Device extends Nic, NicEvents {
    /** Requests that one queue pair holds. A slot is free again only when a completion at or after it has been polled. */
    int QUEUE_DEPTH = 64;

    /** The room in the completion queue besides that for the shared receives. With the fewest of those, it has 4095. */
    int COMPLETIONS = 4095 - SharedReceives.LEAST;

    /** A reliable connection's end, which receives into the shared queue. */
    interface Reliable {
        int number();

        int maxInlineBytes();

        /** Makes it ready to receive and to send. Both directions count packets from {@code firstPacket}. */
        void connect(PortAddress peer, int peerNumber, int firstPacket);

        void post(long id, int opcode, int flags, long address, int bytes, int localKey, long remote, int remoteKey);

        /** When this returns, the device no longer touches the memory of its requests. */
        void destroy();
    }

    /** An unreliable queue pair that reaches any other with the same key. */
    interface Datagrams {
        /** What a received datagram starts with: room for the global routing header. */
        int HEADER_BYTES = 40;

        int number();

        void postReceive(long id, long address, int bytes, int localKey);

        /** Always signalled. */
        void send(long id, PortAddress to, int toNumber, long address, int bytes, int localKey);
    }

    /** Such as "mlx5_0:1". */
    String name();

    PortAddress address();

    Adapter adapter();

    /** Whether the PE would have this port too if the host's PEs were not spread over its ports. */
    boolean isFirstPort();

    /** How many receives may be posted at once. */
    int sharedReceives();

    MemoryRegion register(long address, long bytes, int access);

    @Override
    default MemoryRegion registerBuffers(long address, long bytes) {
        return registerLocal(address, bytes, true);
    }

    @Override
    default MemoryRegion registerLocal(long address, long bytes, boolean writable) {
        return register(address, bytes, writable ? Abi.IBV_ACCESS_LOCAL_WRITE : 0);
    }

    /**
     * The device demands local write access with remote write access. Relaxed ordering is never asked for, as a SEND could
     * then overtake a WRITE.
     */
    @Override
    default MemoryRegion registerRemote(long address, long bytes, Protection protection) {
        int access = (protection.allows(Protection.READ) ? Abi.IBV_ACCESS_REMOTE_READ : 0)
                | (protection.allows(Protection.WRITE) ? Abi.IBV_ACCESS_REMOTE_WRITE | Abi.IBV_ACCESS_LOCAL_WRITE : 0);
        return register(address, bytes, access);
    }

    Reliable createReliable();

    Datagrams createDatagrams(int key);

    void postReceive(long id, long address, int bytes, int localKey);

    /** Fills an array of {@code ibv_wc}, and returns how many there were. */
    int poll(long completions, int most);

    /** Destroys all that was made through it. */
    void close();
}
