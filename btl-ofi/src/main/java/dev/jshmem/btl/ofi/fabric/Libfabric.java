package dev.jshmem.btl.ofi.fabric;

import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The calls into the library, and nothing else. All arguments are integers or pointers, and errors are negative. */
public interface Libfabric {
    /** Takes the library's place when {@code btl_ofi_device} has its name. Tests provide one as a service. */
    interface StandIn {
        String name();

        Libfabric load();
    }

    /**
     * Loads the installed library, once for the process.
     *
     * @param jobName the same on all PEs, and different from that of any other job
     */
    static Libfabric load(String jobName, int size) throws UnusableDeviceException {
        return InstalledLibfabric.load(jobName, size);
    }

    /** A function that the library exports. */
    MemorySegment find(String function);

    /** A function ignores the arguments that it does not take. Nothing is allocated. */
    long call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g, long h, long i);

    /** As {@link #call}, for set-up. */
    default long callWith(MemorySegment function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 9);
        return call(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
    }

    /** Throws unless the status is 0. It is an {@code int}, so the upper half of its register means nothing. */
    default void check(String call, long status) {
        if ((int) status != 0) {
            int error = Math.abs((int) status);
            throw new ErrnoException(call, error, explain(error));
        }
    }

    /** Such as "Connection refused (111)". */
    default String explain(int error) {
        return Memory.ALL.getString(callWith(find("fi_strerror"), error)) + " (" + error
                + (error == Errno.EMFILE ? "; raise ulimit -n)" : ")");
    }
}
