package dev.jshmem.btl.shm;

import dev.jshmem.btl.Availability;
import dev.jshmem.knem.Cma;
import dev.jshmem.knem.CopyUnavailableException;
import dev.jshmem.knem.Knem;
import dev.jshmem.knem.KnemDriver;
import dev.jshmem.knem.Yama;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Tries what this transport needs of the kernel, as far as one process can. */
final class ShmProbe {
    private ShmProbe() {}

    static Availability mapping(String name) {
        try {
            new SharedMemory("jshmem-probe", Mapping.HUGE_PAGE_BYTES, Mapping.HUGE_PAGE_BYTES).release();
            return Availability.working(name, "the PEs of a host map each other's heaps");
        } catch (ErrnoException e) {
            return Availability.unusable(
                    name, String.valueOf(e.getMessage()), "Allow memfd_create, and check ulimit -v and ulimit -f");
        }
    }

    static Availability knem() {
        return knem(KnemDriver.find(false));
    }

    static Availability knem(KnemDriver driver) {
        try (Knem knem = Knem.open(driver)) {
            return Availability.working(KnemCopy.NAME, knem + " copies exposed memory");
        } catch (CopyUnavailableException e) {
            return new Availability(KnemCopy.NAME, false, e.getMessage() + ".");
        }
    }

    static Availability cma() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocate(2 * Long.BYTES);
            int errno = Cma.read(Machine.pid(), words.address(), words, Long.BYTES, Long.BYTES);
            if (errno != 0) {
                return Availability.unusable(
                        CmaCopy.NAME, "a trial copy gave " + Errno.describe(errno), Cma.remedy(errno));
            }
        }
        return cmaBetweenPes(Yama.scope(), Machine.hasCapability(Machine.CAP_SYS_PTRACE));
    }

    /** A process may always read itself. Whether it may read a sibling is up to Yama. */
    static Availability cmaBetweenPes(int scope, boolean mayTraceAnyone) {
        return scope <= 1 || (scope == 2 && mayTraceAnyone)
                ? Availability.working(CmaCopy.NAME, "process_vm_readv copies exposed memory")
                : Availability.unusable(CmaCopy.NAME, "kernel.yama.ptrace_scope is " + scope, Cma.remedy(Errno.EPERM));
    }
}
