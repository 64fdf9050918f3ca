package dev.jshmem.btl.verbs.device;

import dev.jshmem.btl.nic.LockedMemory;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Mapping;
import java.lang.foreign.Arena;

/** Tells an adapter that has no queue pair left from a lack of locked memory. Drivers report both as ENOMEM. */
public final class QueuePairShortage {
    public static final String REMEDY = "Run fewer PEs on each host, with more threads in each, or use more adapters";

    /** More than the queues of one queue pair take. */
    private static final int QUEUE_BYTES = 64 << 10;

    private QueuePairShortage() {}

    /** Why a queue pair could not be made, and the remedy. */
    public static String explain(ErrnoException failure, Device device) {
        // Some drivers say EAGAIN or ENOSPC, and Soft-RoCE says EINVAL.
        boolean exhausted = switch (failure.errno()) {
            case Errno.ENOMEM, Errno.EAGAIN, Errno.ENOSPC, Errno.EINVAL ->
                failure.getMessage().startsWith("ibv_create_qp") && canLockMore(device);
            default -> false;
        };
        Adapter adapter = device.adapter();
        return exhausted
                ? adapter.name() + " has no queue pair left (" + failure.getMessage() + "). It has "
                        + adapter.maxQueuePairs() + " for all processes, and a PE takes one for each peer that it"
                        + " talks to. " + REMEDY
                : LockedMemory.explain(failure);
    }

    private static boolean canLockMore(Device device) {
        try (Arena arena = Arena.ofConfined()) {
            device.deregister(device.register(
                    arena.allocate(QUEUE_BYTES, Mapping.PAGE_BYTES).address(),
                    QUEUE_BYTES,
                    Abi.IBV_ACCESS_LOCAL_WRITE));
            return true;
        } catch (ErrnoException e) {
            return false;
        }
    }
}
