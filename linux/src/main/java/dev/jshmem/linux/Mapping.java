package dev.jshmem.linux;

import java.util.ArrayDeque;

/** A shared mapping of a file descriptor. */
public final class Mapping {
    private static final long SMALLEST_PAGE_BYTES = 4096;

    /** A kernel for AArch64 may have pages of 4, 16 or 64 KiB. */
    public static final long PAGE_BYTES = Platform.IS_AARCH64 ? Syscall.pageBytes() : SMALLEST_PAGE_BYTES;

    /** Where pages have 4 KiB. With larger pages it is only an alignment. */
    public static final long HUGE_PAGE_BYTES = 2 << 20;

    /** A multiple of every page size that Linux uses, so ranges that are multiples of it suit any kernel. */
    public static final long GRANULE_BYTES = 64 << 10;

    private static final int PROT_NONE = 0;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int MAP_FIXED = 0x10;
    private static final int MAP_PRIVATE_ANONYMOUS_NORESERVE = 0x2 | 0x20 | 0x4000;
    private static final int MADV_REMOVE = 9;
    private static final int MADV_DONTFORK = 10;
    private static final int MADV_DONTDUMP = 16;
    private static final int MADV_POPULATE_WRITE = 23;
    private static final int MADV_COLLAPSE = 25;
    private static final int NO_SUCH_ADVICE = -1;

    private static final long MAX_RETIRED_BYTES = 8L << 40;
    private static final int MAX_RETIRED = 2048;
    private static final ArrayDeque<Mapping> RETIRED = new ArrayDeque<>();

    private final long address;
    private final long bytes;

    private Mapping(long address, long bytes) {
        this.address = address;
        this.bytes = bytes;
    }

    /** Maps a whole descriptor for reading and writing, at a multiple of {@code alignment}. */
    public static Mapping of(int descriptor, long bytes, long alignment) {
        long reserved = Syscall.MMAP.check(
                Syscall.MMAP.call(0, bytes + alignment, PROT_NONE, MAP_PRIVATE_ANONYMOUS_NORESERVE, -1, 0));
        long address = Memory.alignUp(reserved, alignment);
        long result = Syscall.MMAP.call(address, bytes, PROT_READ_WRITE, MAP_SHARED | MAP_FIXED, descriptor, 0);
        if (result < 0) {
            Syscall.MUNMAP.call(reserved, bytes + alignment, 0);
            Syscall.MMAP.check(result);
        }
        Syscall.MUNMAP.call(reserved, address - reserved, 0);
        Syscall.MUNMAP.call(address + bytes, reserved + alignment - address, 0);
        // A core dump would fill the whole sparse range, and a child process has no use for it.
        Syscall.MADVISE.call(address, bytes, MADV_DONTDUMP);
        Syscall.MADVISE.call(address, bytes, MADV_DONTFORK);
        return new Mapping(address, bytes);
    }

    public long address() {
        return address;
    }

    /** Gives a range its pages now, on the caller's NUMA node. Returns false if the kernel has none to give. */
    public static boolean populate(long address, long bytes) {
        for (long done = 0; done < bytes; done += Memory.PIECE_BYTES) {
            long piece = Math.min(Memory.PIECE_BYTES, bytes - done);
            long result = Syscall.MADVISE.call(address + done, piece, MADV_POPULATE_WRITE);
            if (result == -Errno.EINVAL) { // before Linux 5.14
                for (long page = 0; page < piece; page += PAGE_BYTES) {
                    Memory.getAndAdd(Long.BYTES, address + done + page, 0);
                }
            } else if (result < 0) {
                return false;
            }
        }
        return true;
    }

    /**
     * Tries to back one aligned {@link #HUGE_PAGE_BYTES} range with a huge page, keeping its contents. An empty range
     * cannot be collapsed and a full one is slow to, so one page is seeded first.
     *
     * <p>With larger pages a huge page is larger than the range. The kernel may then do nothing and report success.
     */
    public static boolean makeHuge(long address) {
        return PAGE_BYTES == SMALLEST_PAGE_BYTES
                && populate(address, PAGE_BYTES)
                && Syscall.MADVISE.call(address, HUGE_PAGE_BYTES, MADV_COLLAPSE) == 0;
    }

    /** Returns a range's pages to the kernel. It stays mapped, in every process, and reads as zeros. */
    public static void discard(long address, long bytes) {
        // An emulator such as qemu-user reports success for advice that it ignores, so also for advice that is none.
        if (Syscall.MADVISE.call(address, bytes, MADV_REMOVE) < 0
                || Syscall.MADVISE.call(address, bytes, NO_SUCH_ADVICE) == 0) {
            Memory.zero(address, bytes);
        }
    }

    /**
     * Lets go of the memory but keeps the addresses valid for a while, so that a thread that races with the end of a
     * job reads zeros and does not crash the JVM.
     */
    public void retire() {
        Syscall.MMAP.call(address, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS_NORESERVE | MAP_FIXED, -1, 0);
        synchronized (RETIRED) {
            RETIRED.add(this);
        }
    }

    /** Unmaps the oldest retired ranges: all of them if address space is {@code scarce}. */
    public static void reclaimRetired(boolean scarce) {
        synchronized (RETIRED) {
            long total = 0;
            for (Mapping mapping : RETIRED) {
                total += mapping.bytes;
            }
            while (total > (scarce ? 0 : MAX_RETIRED_BYTES) || RETIRED.size() > MAX_RETIRED) {
                Mapping oldest = RETIRED.remove();
                Syscall.MUNMAP.call(oldest.address, oldest.bytes, 0);
                total -= oldest.bytes;
            }
        }
    }
}
