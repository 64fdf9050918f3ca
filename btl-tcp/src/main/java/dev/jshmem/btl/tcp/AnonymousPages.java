package dev.jshmem.btl.tcp;

import static dev.jshmem.linux.KernelConstants.MAP_PRIVATE_ANONYMOUS;
import static dev.jshmem.linux.KernelConstants.PROT_READ_WRITE;

import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A buffer that costs memory only as far as it has been written. It stays mapped while it is reachable, so a thread
 * that is still inside a call when the job ends cannot crash.
 */
final class AnonymousPages {
    private static final int MADV_DONTNEED = 4;
    private static final int MADV_NOHUGEPAGE = 15;

    private final MemorySegment memory;

    @SuppressWarnings("restricted")
    AnonymousPages(long bytes) {
        long address = Syscall.MMAP.check(Syscall.MMAP.call(0, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0));
        Syscall.MADVISE.call(address, bytes, MADV_NOHUGEPAGE); // neighbouring buffers merge into one mapping
        memory = Memory.ALL
                .asSlice(address, bytes)
                .reinterpret(Arena.ofAuto(), gone -> Syscall.MUNMAP.call(address, bytes, 0));
    }

    long address() {
        return memory.address();
    }

    /** Gives the memory back. It then reads as zeros. */
    void discard() {
        Syscall.MADVISE.call(memory.address(), memory.byteSize(), MADV_DONTNEED);
    }
}
