package dev.jshmem.knem.model;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jshmem.knem.Cma;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * The model's regions in this process. A cookie is the process id and the address of a slot, so other processes read the
 * slot, and then the data, by cross-memory attach. The lowest free slot is taken, so cookies are reused at once.
 */
final class Regions {
    static final long PID = Machine.pid();
    static final int READ = 1;
    static final int WRITE = 2;

    private static final long PAGE = Mapping.PAGE_BYTES;
    private static final int MADV_POPULATE_READ = 22;
    private static final int MADV_POPULATE_WRITE = 23;
    private static final long PAGEMAP_EXCLUSIVE_OR_SHARED = (1L << 56) | (1L << 61);

    private static final int SLOTS = 8192;
    private static final int SLOT_SHIFT = 7;
    private static final int PID_SHIFT = 41;
    private static final long LIVE = 0x6b6e656d6c697665L;

    // The longs of a slot, by offset.
    private static final int BASE = 8;
    private static final int LENGTH = 16;
    private static final int PROTECTION = 24;
    private static final int ZERO_PAGES = 32;
    private static final int SLOT_BYTES = 40;

    private static final long TABLE =
            Arena.global().allocate((long) SLOTS << SLOT_SHIFT, 1 << SLOT_SHIFT).address();
    private static final Owner[] OWNERS = new Owner[SLOTS];

    /** A slot's descriptor, and the memory that the slot points to. */
    private record Owner(int descriptor, List<MemorySegment> kept) {}

    /**
     * Memory that a copy reads or writes.
     *
     * @param zeroPages the address of one byte for each page, which is set if it is pinned to the zero page; or 0
     */
    record Region(long pid, long base, long length, int protection, long zeroPages) {
        int read(long offset, MemorySegment to, long bytes) {
            int errno = Cma.read(pid, base + offset, to, 0, bytes);
            if (errno != 0 || zeroPages == 0) {
                return errno;
            }
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment map = arena.allocate(pages(base, length));
                errno = Cma.read(pid, zeroPages, map, 0, map.byteSize());
                for (long done = 0; done < bytes; ) {
                    long address = base + offset + done;
                    long run = Math.min(bytes - done, PAGE - address % PAGE);
                    if (map.get(JAVA_BYTE, address / PAGE - base / PAGE) != 0) {
                        to.asSlice(done, run).fill((byte) 0);
                    }
                    done += run;
                }
                return errno;
            }
        }
    }

    private Regions() {}

    static synchronized long create(int descriptor, long base, long length, int protection) {
        boolean writable = (protection & WRITE) != 0;
        long start = base & -PAGE;
        int advice = writable ? MADV_POPULATE_WRITE : MADV_POPULATE_READ; // faults as pinning does
        if (length > 0 && Syscall.MADVISE.call(start, base + length - start, advice) < 0) {
            throw new ErrnoException("pin", Errno.EFAULT);
        }
        for (int slot = 0; slot < SLOTS; slot++) {
            if (OWNERS[slot] == null) {
                MemorySegment zeroPages = writable || length == 0 ? MemorySegment.NULL : zeroPages(base, length);
                OWNERS[slot] = new Owner(descriptor, new ArrayList<>(List.of(zeroPages)));
                Memory.setLong(address(slot) + BASE, base);
                Memory.setLong(address(slot) + LENGTH, length);
                Memory.setLong(address(slot) + PROTECTION, protection);
                Memory.setLong(address(slot) + ZERO_PAGES, zeroPages.address());
                Memory.setLongRelease(address(slot), LIVE);
                return cookie(slot);
            }
        }
        throw new ErrnoException("create", Errno.ENOMEM);
    }

    static synchronized void destroy(int descriptor, long cookie) {
        long slot = cookie - cookie(0);
        if (slot < 0 || slot >= SLOTS || OWNERS[(int) slot] == null || OWNERS[(int) slot].descriptor != descriptor) {
            throw new ErrnoException("destroy", Errno.EINVAL);
        }
        Memory.setLongRelease(address((int) slot), 0);
        OWNERS[(int) slot] = null;
    }

    static synchronized List<Long> cookiesOf(int descriptor) {
        List<Long> cookies = new ArrayList<>();
        for (int slot = 0; slot < SLOTS; slot++) {
            if (OWNERS[slot] != null && OWNERS[slot].descriptor == descriptor) {
                cookies.add(cookie(slot));
            }
        }
        return cookies;
    }

    static Region find(long cookie, int access) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment slot = arena.allocate(SLOT_BYTES, Long.BYTES);
            long pid = cookie >>> PID_SHIFT;
            int errno = Cma.read(pid, (cookie & ((1L << PID_SHIFT) - 1)) << SLOT_SHIFT, slot, 0, SLOT_BYTES);
            if (errno != 0 || slot.get(JAVA_LONG, 0) != LIVE) {
                throw new ErrnoException("find", errno == Errno.EPERM ? errno : Errno.EINVAL);
            }
            int protection = (int) slot.get(JAVA_LONG, PROTECTION);
            if ((protection & access) != access) {
                throw new ErrnoException("find", Errno.EACCES);
            }
            return new Region(
                    pid,
                    slot.get(JAVA_LONG, BASE),
                    slot.get(JAVA_LONG, LENGTH),
                    protection,
                    slot.get(JAVA_LONG, ZERO_PAGES));
        }
    }

    /** Moves the regions within a range to copies of their pages. */
    static synchronized void keepOldPages(long start, long bytes) {
        for (int slot = 0; slot < SLOTS; slot++) {
            Region region = OWNERS[slot] == null ? null : find(cookie(slot), 0);
            if (region != null && region.base >= start && region.base + region.length <= start + bytes) {
                MemorySegment old = Arena.ofAuto().allocate(region.length);
                region.read(0, old, region.length);
                OWNERS[slot].kept.add(old);
                Memory.setLong(address(slot) + BASE, old.address());
                Memory.setLong(address(slot) + ZERO_PAGES, 0);
            }
        }
    }

    /** A present page that is neither the process's own nor a file's or shared is the zero page. */
    private static MemorySegment zeroPages(long base, long length) {
        byte[] entries = new byte[pages(base, length) * Long.BYTES];
        try (RandomAccessFile pagemap = new RandomAccessFile("/proc/self/pagemap", "r")) {
            pagemap.seek(base / PAGE * Long.BYTES);
            pagemap.readFully(entries);
        } catch (IOException e) {
            throw new AssertionError("the knem model needs /proc/self/pagemap", e);
        }
        ByteBuffer flags = ByteBuffer.wrap(entries).order(ByteOrder.nativeOrder());
        MemorySegment map = Arena.ofAuto().allocate(pages(base, length));
        boolean any = false;
        for (long page = 0; page < map.byteSize(); page++) {
            if ((flags.getLong() & PAGEMAP_EXCLUSIVE_OR_SHARED) == 0) {
                map.set(JAVA_BYTE, page, (byte) 1);
                any = true;
            }
        }
        return any ? map : MemorySegment.NULL;
    }

    private static int pages(long base, long length) {
        return (int) ((base + length - 1) / PAGE - base / PAGE + 1);
    }

    private static long address(int slot) {
        return TABLE + ((long) slot << SLOT_SHIFT);
    }

    private static long cookie(int slot) {
        return (PID << PID_SHIFT) | (address(slot) >>> SLOT_SHIFT);
    }
}
