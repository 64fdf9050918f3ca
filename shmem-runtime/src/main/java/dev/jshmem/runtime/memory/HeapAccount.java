package dev.jshmem.runtime.memory;

import java.util.concurrent.atomic.AtomicLong;

/** What the allocations of all of a PE's teams have in common. Any thread may use it. */
final class HeapAccount {
    /** The usable bytes of a fixed heap. Padding and the library's own blocks do not count against them. */
    final long limit;

    private final AtomicLong used = new AtomicLong();
    private final AtomicLong serials = new AtomicLong();

    HeapAccount(long limit) {
        this.limit = limit;
    }

    boolean isLimited() {
        return limit != Allocations.NO_LIMIT;
    }

    long used() {
        return used.get();
    }

    /** Counts more bytes as used, unless they would pass the limit. */
    boolean tryTake(long bytes) {
        long before;
        do {
            before = used.get();
            if (isLimited() && bytes > limit - before) {
                return false;
            }
        } while (!used.compareAndSet(before, before + bytes));
        return true;
    }

    void giveBack(long bytes) {
        used.addAndGet(-bytes);
    }

    /** For a block of a team that this PE is the first member of. */
    long nextSerial() {
        return serials.getAndIncrement();
    }
}
