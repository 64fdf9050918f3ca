package dev.jshmem.knem;

import static dev.jshmem.linux.KernelConstants.AT_FDCWD;

import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The real device. */
final class KernelDriver implements KnemDriver {

    @Override
    public int open(int flags) {
        try (Arena arena = Arena.ofConfined()) {
            return (int) Syscall.OPENAT.call(AT_FDCWD, arena.allocateFrom(PATH).address(), flags);
        }
    }

    @Override
    public long ioctl(int descriptor, long number, long address, MemorySegment held) {
        return Syscall.IOCTL.callHolding(held, descriptor, number, address, 0, 0);
    }

    @Override
    public void close(int descriptor) {
        Syscall.CLOSE.call(descriptor, 0, 0);
    }

    @Override
    public String toString() {
        return PATH;
    }
}
