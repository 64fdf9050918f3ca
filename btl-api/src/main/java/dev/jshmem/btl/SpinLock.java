package dev.jshmem.btl;

import dev.jshmem.linux.Syscall;
import dev.jshmem.linux.Threads;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A lock for sections that never block. It costs one atomic instruction and allocates nothing, even under contention.
 * It yields through the kernel, so a virtual thread stays on its carrier whatever other lock it holds. Only after a long
 * wait does one give its carrier up, since the holder may be a virtual thread that met a monitor and now needs it. It
 * naps for that: after {@link Thread#yield()}, the carrier may run the same threads for ever and never the holder.
 */
public final class SpinLock {
    private static final int SPINS = 32;
    private static final int KERNEL_YIELDS = 256;

    // Naps grow, so that even thousands of waiters leave the carriers idle at times.
    private static final long MIN_NAP_NANOS = 50_000;
    private static final long MAX_NAP_NANOS = 50_000_000;

    private static final VarHandle HELD = findHeld();

    static {
        // The first call of each allocates, and an unlock that finds the Java heap full would leave its lock held.
        SpinLock first = new SpinLock();
        first.lock();
        first.unlock();
    }

    /** Not an {@code AtomicBoolean}: the atomic instruction waits for each load on the way to it. */
    private volatile boolean held;

    /** Makes a busy holder step aside, or a waiter that shares its core could find the lock taken at every turn. */
    private volatile boolean wanted;

    public SpinLock() {}

    public boolean tryLock() {
        return HELD.compareAndSet(this, false, true);
    }

    public void lock() {
        if (wanted || !tryLock()) {
            lockSlowly();
        }
    }

    public void unlock() {
        HELD.setRelease(this, false);
    }

    private void lockSlowly() {
        if (wanted) {
            yieldCore();
        }
        long napNanos = MIN_NAP_NANOS;
        for (long attempt = 0; held || !tryLock(); attempt++) {
            if (attempt < SPINS) {
                Thread.onSpinWait();
                continue;
            }
            wanted = true;
            if (attempt < SPINS + KERNEL_YIELDS || !Thread.currentThread().isVirtual()) {
                yieldCore();
            } else {
                Threads.nap(napNanos);
                boolean changedHands = !wanted; // then the holder runs, and steps aside only for a waiter that is awake
                attempt = changedHands ? SPINS : attempt;
                napNanos = changedHands ? MIN_NAP_NANOS : Math.min(2 * napNanos, MAX_NAP_NANOS);
            }
        }
        wanted = false;
    }

    /** For a platform thread both ways are the same system call, but only the JDK's never allocates. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void yieldCore() {
        if (Thread.currentThread().isVirtual()) {
            Syscall.SCHED_YIELD.call(0, 0, 0);
        } else {
            Thread.yield();
        }
    }

    private static VarHandle findHeld() {
        try {
            return MethodHandles.lookup().findVarHandle(SpinLock.class, "held", boolean.class);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("held", impossible);
        }
    }
}
