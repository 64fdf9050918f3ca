package dev.jshmem.bootstrap.pmix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds libpmix and calls its functions. */
@SuppressWarnings("restricted")
public final class PmixLibrary {
    private static final String SONAME = "libpmix.so.2";
    private static final int MAX_WRAPPERS = 8;
    private static final int ARGUMENTS = 5;

    /**
     * One handle serves every function, since each signature costs start-up time. All take integers and pointers in
     * registers, and ignore the registers that they have no parameter for.
     */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup symbols;

    private PmixLibrary(SymbolLookup library) {
        symbols = library.or(Linker.nativeLinker().defaultLookup());
    }

    /** Whether the system's search path has the library. */
    public static boolean isInstalled() {
        return open(SONAME).isPresent();
    }

    static PmixLibrary load() throws IOException {
        String chosen = chosenPath();
        List<String> candidates = new ArrayList<>();
        if (chosen.isEmpty()) {
            launchersOwn().ifPresent(candidates::add);
        }
        candidates.add(chosen.isEmpty() ? SONAME : chosen);
        for (String candidate : candidates) {
            Optional<SymbolLookup> library = open(candidate);
            if (library.isPresent()) {
                return new PmixLibrary(library.get());
            }
        }
        throw new IOException("it speaks PMIx, but " + String.join(" or ", candidates) + " cannot be loaded as libpmix."
                + " Install it (libpmix2 on Debian, pmix on Red Hat), or give its path in "
                + Parameters.ENVIRONMENT_PREFIX + Parameter.PMIX_LIBRARY.key() + ". srun --mpi=pmi2 needs no library.");
    }

    long call(String function, long... arguments) {
        MemorySegment address = symbols.findOrThrow(function);
        long[] a = Arrays.copyOf(arguments, ARGUMENTS);
        try {
            return (long) CALL.invokeExact(address, a[0], a[1], a[2], a[3], a[4]);
        } catch (Throwable impossible) {
            throw new LinkageError(function, impossible);
        }
    }

    /** Calls a function that returns a status. */
    void require(String function, long... arguments) throws IOException {
        int status = (int) call(function, arguments);
        if (status != 0) {
            MemorySegment name = MemorySegment.ofAddress(call("PMIx_Error_string", status));
            throw new IOException(
                    function + " returned " + name.reinterpret(Long.MAX_VALUE).getString(0));
        }
    }

    private static String chosenPath() {
        try {
            return Parameters.resolve(Map.of()).text(Parameter.PMIX_LIBRARY);
        } catch (IllegalArgumentException malformed) {
            return ""; // init reports it once the PE has joined, when it can name the PE and end the job
        }
    }

    private static Optional<SymbolLookup> open(String name) {
        try {
            SymbolLookup library = SymbolLookup.libraryLookup(name, Arena.global());
            return library.find("PMIx_Init").isPresent() ? Optional.of(library) : Optional.empty();
        } catch (IllegalArgumentException missing) {
            return Optional.empty();
        }
    }

    /** The copy that the launcher's daemon has loaded: it matches the server, and is often on no search path. */
    private static Optional<String> launchersOwn() {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        for (int depth = 0; depth < MAX_WRAPPERS && ancestor.isPresent(); depth++) {
            try {
                for (String mapping :
                        Files.readAllLines(Path.of("/proc/" + ancestor.get().pid() + "/maps"), ISO_8859_1)) {
                    if (mapping.contains("/" + SONAME)) {
                        return Optional.of(mapping.substring(mapping.indexOf('/')));
                    }
                }
            } catch (IOException anotherUsers) {
                break;
            }
            ancestor = ancestor.get().parent();
        }
        return Optional.empty();
    }
}
