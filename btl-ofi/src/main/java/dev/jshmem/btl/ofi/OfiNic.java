package dev.jshmem.btl.ofi;

import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_MR_LOCAL;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_RECV;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_READ;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_REMOTE_WRITE;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_SEND;
import static dev.jshmem.btl.ofi.fabric.FabricAbi.FI_WRITE;

import dev.jshmem.Protection;
import dev.jshmem.btl.nic.DescriptorSleep;
import dev.jshmem.btl.nic.Nic;
import dev.jshmem.btl.ofi.fabric.FabricEndpoint;
import dev.jshmem.linux.TimerDescriptor;
import java.util.concurrent.atomic.AtomicBoolean;

/** An endpoint as the shared parts see it: the rights of each kind of memory, and the progress thread's sleep. */
final class OfiNic implements Nic {
    /** The longest that a request waits to be packed. */
    private static final long PACKING_NANOS = 800_000;

    private static final int TIMER = 0;

    private final FabricEndpoint endpoint;
    private final TimerDescriptor timer = new TimerDescriptor();
    private final DescriptorSleep sleep;
    private final AtomicBoolean timerRuns = new AtomicBoolean();

    OfiNic(FabricEndpoint endpoint) {
        this.endpoint = endpoint;
        try {
            sleep = new DescriptorSleep(timer.descriptor(), endpoint.waitDescriptor);
        } catch (RuntimeException e) {
            timer.close();
            throw e;
        }
    }

    @Override
    public MemoryRegion registerBuffers(long address, long bytes) {
        return endpoint.register(address, bytes, FI_SEND | FI_RECV | FI_WRITE | FI_READ);
    }

    @Override
    public MemoryRegion registerLocal(long address, long bytes, boolean writable) {
        return endpoint.register(address, bytes, localAccess(writable));
    }

    @Override
    public MemoryRegion registerRemote(long address, long bytes, Protection protection) {
        boolean writable = protection.allows(Protection.WRITE);
        long remote = (protection.allows(Protection.READ) ? FI_REMOTE_READ : 0) | (writable ? FI_REMOTE_WRITE : 0);
        return endpoint.register(address, bytes, remote | localAccess(writable));
    }

    @Override
    public void deregister(MemoryRegion region) {
        endpoint.deregister(region);
    }

    @Override
    public boolean needsLocalKeys() {
        return endpoint.port.demands(FI_MR_LOCAL);
    }

    /** Whether a completion can end a sleep. If not, the progress thread must nap. */
    boolean hasEvents() {
        return endpoint.waitDescriptor != FabricEndpoint.NO_DESCRIPTOR;
    }

    /** Nothing may come between {@code fi_trywait} and the sleep, so {@link #await} does the arming. */
    @Override
    public void arm() {}

    @Override
    public boolean await(long timeoutNanos, boolean forEvent) {
        boolean watches = forEvent && hasEvents() && !endpoint.queues.isClosed();
        if ((!watches || mayWait()) && sleep.await(timeoutNanos, watches ? 2 : 1) && sleep.isReady(TIMER)) {
            timer.acknowledge();
            timerRuns.set(false); // the round that follows sends all that was held back until now
        }
        return false;
    }

    @Override
    public void wake() {
        sleep.wake();
    }

    /** Ends a sleep in time to send what is being packed. It wakes nobody, and makes one system call in a period. */
    void startPackingTimer() {
        if (!timerRuns.get() && timerRuns.compareAndSet(false, true)) {
            timer.start(PACKING_NANOS);
        }
    }

    void close() {
        sleep.close();
        timer.close();
    }

    private boolean mayWait() {
        endpoint.lock.lock();
        try {
            return endpoint.queues.mayWait();
        } finally {
            endpoint.lock.unlock();
        }
    }

    /**
     * The names are those of the operations: a write reads its buffer. Not {@code FI_SEND}, with which rxm would let peers
     * read the memory.
     */
    private static long localAccess(boolean writable) {
        return FI_WRITE | (writable ? FI_READ : 0);
    }
}
