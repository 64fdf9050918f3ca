package dev.jshmem.btl.rdma;

/** What {@link Rdma} needs of a transport besides its adapter. Any thread may call it, under no lock of the transport. */
public interface RdmaNetwork {
    /** It starts to connect if it must. */
    RdmaPath pathTo(int pe);

    /** Whether the thread that posts a request moves the data, so that a caller with other work should not post. */
    default boolean postsMoveData() {
        return false;
    }

    /** Whether a peer's access to deregistered memory fails cleanly. If not, memory that can be closed stays unregistered. */
    default boolean refusesClosedKeys() {
        return true;
    }

    /** Returns when no peer's transfer can touch memory that has been deregistered. Hardware sees to that by itself. */
    default void awaitTransfersOfPeers() {}
}
