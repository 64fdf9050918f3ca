package dev.jshmem.knem;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Cross-memory attach: {@code process_vm_readv} and {@code process_vm_writev}. The kernel knows no regions here. */
public final class Cma {
    private Cma() {}

    /** Copies from a process to a native segment, which stays open meanwhile. Returns 0 or the errno. */
    public static int read(long pid, long address, MemorySegment to, long offset, long bytes) {
        return copy(Syscall.PROCESS_VM_READV, pid, address, to, offset, bytes);
    }

    /** Copies from a native segment, which stays open meanwhile, to a process. Returns 0 or the errno. */
    public static int write(long pid, long address, MemorySegment from, long offset, long bytes) {
        return copy(Syscall.PROCESS_VM_WRITEV, pid, address, from, offset, bytes);
    }

    /** What to do about a copy that failed with this errno. */
    public static String remedy(int errno) {
        return switch (errno) {
            case Errno.EPERM ->
                "Run all PEs as one user, keep them dumpable and set kernel.yama.ptrace_scope to 1 or 0; in a container, add the capability SYS_PTRACE";
            case Errno.ENOSYS -> "Use a kernel with CONFIG_CROSS_MEMORY_ATTACH, and a seccomp profile that allows it";
            default -> "Run the PEs of a host in one PID namespace";
        };
    }

    private static int copy(Syscall call, long pid, long address, MemorySegment local, long offset, long bytes) {
        Objects.checkFromIndexSize(offset, bytes, local.byteSize());
        long scratch = Scratch.current().address();
        for (long done = 0; done < bytes; ) { // the kernel stops short at 2 GiB, and before a bad page
            long here =
                    Scratch.iovec(scratch + Scratch.CMA_LOCAL_OFFSET, local.address() + offset + done, bytes - done);
            long there = Scratch.iovec(scratch + Scratch.CMA_REMOTE_OFFSET, address + done, bytes - done);
            long copied = call.callHolding(local, pid, here, 1, there, 1);
            if (copied <= 0) {
                return copied == 0 ? Errno.EFAULT : (int) -copied;
            }
            done += copied;
        }
        return 0;
    }
}
