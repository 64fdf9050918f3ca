package dev.jshmem.btl.ofi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Calls into libfabric 1.x or 2.x. One signature serves every function, since linking more would slow the start. */
@SuppressWarnings("restricted")
final class InstalledLibfabric implements Libfabric {
    /** Its name in 2.x too. */
    private static final String NAME = "libfabric.so.1";

    /** The library reads the number of peers once, and a later job in this process may be larger than the first. */
    private static final int LEAST_PEERS = 64;

    private static final int RTLD_LAZY = 1;

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(9, JAVA_LONG).toArray(new MemoryLayout[0])));

    private static @Nullable InstalledLibfabric loaded;

    private final SymbolLookup symbols;

    private InstalledLibfabric(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    static synchronized Libfabric load(String jobName, int size) throws UnusableDeviceException {
        if (loaded == null) {
            InstalledLibfabric libc =
                    new InstalledLibfabric(Linker.nativeLinker().defaultLookup());
            libc.setVariables(jobName, size);
            SymbolLookup symbols;
            try (var _ = new SignalGuard()) {
                symbols = SymbolLookup.libraryLookup(NAME, Arena.global());
            } catch (IllegalArgumentException e) {
                throw UnusableDeviceException.absent(NAME + " cannot be loaded, so no provider was seen: "
                        + libc.loadFailure()
                        + ". Install libfabric (on Debian, libfabric1), or add its directory to LD_LIBRARY_PATH");
            }
            if (symbols.find("fi_getinfo").isEmpty()) {
                throw UnusableDeviceException.broken(
                        NAME
                                + " has no fi_getinfo, so no provider was seen. Look for another file of that name on LD_LIBRARY_PATH");
            }
            loaded = new InstalledLibfabric(symbols);
        }
        return loaded;
    }

    @Override
    public MemorySegment find(String function) {
        return symbols.findOrThrow(function);
    }

    @Override
    public long call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g, h, i);
        } catch (RuntimeException | Error thrown) {
            throw thrown;
        } catch (Throwable impossible) {
            throw new LinkageError(NAME, impossible);
        }
    }

    /** The JDK drops the loader's reason, so this tries again. */
    private String loadFailure() {
        MemorySegment open = find("dlopen");
        MemorySegment error = find("dlerror"); // first, since a look-up clears the error
        try (Arena arena = Arena.ofConfined()) {
            callWith(open, arena.allocateFrom(NAME).address(), RTLD_LAZY);
            long text = callWith(error);
            return text == 0 ? "the loader gives no reason" : Memory.ALL.getString(text);
        }
    }

    /** Providers read these as the library loads. A value that the user has set stays. */
    private void setVariables(String jobName, int size) {
        // The PSM libraries would take SIGSEGV, which the JVM needs for null checks, and bind the thread to one core.
        setDefault("IPATH_NO_BACKTRACE", "1");
        setDefault("HFI_NO_BACKTRACE", "1");
        setDefault("HFI_NO_CPUAFFINITY", "1");
        // EFA would open the shm provider, which takes signals too. Shared memory has its own transport.
        setDefault("FI_EFA_ENABLE_SHM_TRANSFER", "0");
        // The default monitor rewrites the code of munmap while other threads run it.
        setDefault("FI_MR_CACHE_MONITOR", "disabled");
        // If the user turns a monitor on, closing a region must still end all access to it.
        setDefault("FI_CXI_PROV_KEY_CACHE", "0");
        // psm2 connects within the first post to a peer, and aborts the process if that takes longer.
        setDefault("FI_PSM2_CONN_TIMEOUT", "60");
        // Queues are sized by it. The default is too small for a large job, and too large for some adapters.
        setDefault("FI_UNIVERSE_SIZE", Integer.toString(Math.max(LEAST_PEERS, size)));
        String job = UUID.nameUUIDFromBytes(jobName.getBytes(UTF_8)).toString();
        setDefault("FI_OPX_UUID", job);
        setDefault("FI_PSM2_UUID", job);
        setDefault("FI_PSM3_UUID", job);
    }

    private void setDefault(String variable, String value) {
        try (Arena arena = Arena.ofConfined()) {
            callWith(
                    find("setenv"),
                    arena.allocateFrom(variable).address(),
                    arena.allocateFrom(value).address(),
                    /* overwrite: */ 0);
        }
    }
}
