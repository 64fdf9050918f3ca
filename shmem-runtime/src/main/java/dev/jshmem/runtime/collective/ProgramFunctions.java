package dev.jshmem.runtime.collective;

import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.PeState;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the program's code for a collective on values, and keeps it from calling any collective. Such code runs on some
 * members and not on others, which are already waiting for this one, so its collective could wait for ever.
 */
public final class ProgramFunctions {
    private static final ThreadLocal<@Nullable Call> RUNNING_FOR = new ThreadLocal<>();

    private ProgramFunctions() {}

    public static <T> T run(PeState pe, Call call, Supplier<T> code) {
        if (!pe.hasRunFunctions) { // other threads read its cache line
            pe.hasRunFunctions = true;
        }
        Call outer = RUNNING_FOR.get();
        RUNNING_FOR.set(call);
        try {
            return code.get();
        } finally {
            RUNNING_FOR.set(outer);
        }
    }

    static void checkNotInside(PeState pe, String operation) {
        Call outer = RUNNING_FOR.get();
        if (outer != null) {
            throw pe.mistakes.state(
                    operation,
                    "a codec, an iterable or a function that was passed to " + outer.method()
                            + " cannot call a collective. Call it before or after.");
        }
    }
}
