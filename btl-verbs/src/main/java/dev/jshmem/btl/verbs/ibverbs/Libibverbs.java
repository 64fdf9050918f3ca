package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.linux.ErrnoException;
import java.lang.foreign.MemorySegment;

/**
 * The functions of libibverbs, with C's arguments and structs. A model can stand in here, below all the code that chooses
 * ports, paths and keys.
 */
public interface Libibverbs {
    /** The newest function in use, from rdma-core 32. */
    String QUERY_GID = "_ibv_query_gid_ex";

    /** Takes the library's place when {@code btl_verbs_device} names it. JShmem ships none. */
    interface StandIn {
        String name();

        Libibverbs load();
    }

    /** The host has no working port at all. */
    static UnusableDeviceException noDevice(String why) {
        return UnusableDeviceException.absent("no RDMA device was found: " + why);
    }

    static Libibverbs load() throws UnusableDeviceException {
        return new InstalledLibibverbs();
    }

    /** Throws unless a function that returns an errno has succeeded. Some drivers negate it. */
    static void check(String function, int result) {
        if (result != 0) {
            throw new ErrnoException(function, Math.abs(result));
        }
    }

    /** For a function that returns a pointer, or NULL with errno set. */
    long create(String function, long... arguments);

    /** Returns the function's {@code int}, if it has one. */
    int attempt(String function, long... arguments);

    /** For a function that returns 0 or an errno. */
    default void require(String function, long... arguments) {
        check(function, attempt(function, arguments));
    }

    /** An exported function, for {@link #dataPath}. */
    MemorySegment find(String function);

    /** Calls a function by its pointer, such as one in the device's context. It allocates nothing. */
    int dataPath(MemorySegment function, long a, long b, long c);
}
