package dev.jshmem.btl.nic;

import dev.jshmem.Protection;
import dev.jshmem.btl.RegistrationCache;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Machine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Registers the program's memory, and falls back when {@code ulimit -l} is low. For any number of threads. */
public final class LockedMemory implements RegistrationCache.Registrar<Nic.MemoryRegion> {
    private static final int MAX_CACHE_ENTRIES = 256;
    private static final int RESERVE_PIECE_BYTES = 64 << 10;

    public final RegistrationCache<Nic.MemoryRegion> cache;
    public final Nic device;

    private final int me;
    private final AtomicLong refusals = new AtomicLong();
    private final Deque<Nic.MemoryRegion> reserve = new ArrayDeque<>();

    public LockedMemory(int me, Nic device, long cacheBytes) {
        this.me = me;
        this.device = device;
        cache = new RegistrationCache<>(this, cacheBytes, MAX_CACHE_ENTRIES);
    }

    /** With a limit of 0 the kernel may say EPERM. */
    public static boolean isLacking(ErrnoException failure) {
        return failure.errno() == Errno.ENOMEM || failure.errno() == Errno.EPERM;
    }

    /** The failure, with the remedy if it is one of locked memory. */
    public static String explain(ErrnoException failure) {
        return failure.getMessage() + (isLacking(failure) ? ". " + remedy() : "");
    }

    /**
     * Reserves locked memory for later connections, by registering a range once more. Their queues count against the
     * limit too, and they have no fallback, as a transfer has. The reserve is freed in pieces, so that the heap cannot
     * take what one connection leaves over.
     */
    public synchronized void setAside(long address, long bytes) {
        try {
            for (long done = 0; done < bytes; done += RESERVE_PIECE_BYTES) {
                reserve.add(device.registerLocal(address + done, Math.min(RESERVE_PIECE_BYTES, bytes - done), false));
            }
        } catch (ErrnoException e) {
            // The limit is spent already, so the heap cannot take it either.
        }
    }

    /** Frees some locked memory for a connection. False if there is none left to free. */
    public synchronized boolean makeRoom() {
        if (cache.evictOne()) {
            return true;
        }
        Nic.MemoryRegion spare = reserve.poll();
        if (spare != null) {
            device.deregister(spare);
        }
        return spare != null;
    }

    /** Registers memory that peers may access with exactly this protection, or returns null. */
    public Nic.@Nullable MemoryRegion expose(long address, long bytes, Protection protection) {
        try {
            return registerOrEvict(address, bytes, protection, true);
        } catch (ErrnoException e) {
            return null;
        }
    }

    /** For the cache: a local buffer, to which peers have no access. */
    @Override
    public Nic.MemoryRegion register(long address, long bytes, Protection protection) {
        return registerOrEvict(address, bytes, protection, false);
    }

    private Nic.MemoryRegion registerOrEvict(long address, long bytes, Protection protection, boolean remote) {
        while (true) {
            try {
                return remote
                        ? device.registerRemote(address, bytes, protection)
                        : device.registerLocal(address, bytes, protection.allows(Protection.WRITE));
            } catch (ErrnoException e) {
                if (!isLacking(e)) {
                    throw e;
                } else if (!cache.evictOne()) {
                    refused(bytes);
                    throw e;
                }
            }
        }
    }

    @Override
    public void deregister(Nic.MemoryRegion region) {
        device.deregister(region);
    }

    public void addCounters(String prefix, Map<String, Long> counters) {
        cache.addCounters(prefix + "cache.", counters);
        counters.put(prefix + "memlock.refusals", refusals.get());
    }

    private void refused(long bytes) {
        if (refusals.getAndIncrement() == 0) {
            System.err.println(
                    "PE " + me + ": warning: " + bytes + " bytes cannot be registered for RDMA, so such memory"
                            + " is copied through buffers, which is slower. " + remedy() + ".");
        }
    }

    public static String remedy() {
        long limit = Machine.limit(Machine.RLIMIT_MEMLOCK);
        return limit == Long.MAX_VALUE
                ? "ulimit -l is unlimited, so the host or the adapter is short of memory"
                : "Raise ulimit -l, which is " + limit / 1024 + " KiB, to unlimited";
    }
}
