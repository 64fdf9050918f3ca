package dev.jshmem.spml.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Runs actions when the program closes an arena, before the memory is freed. The JDK runs a scope's cleanup actions
 * newest first, so this one runs before those that free the memory that was allocated earlier.
 *
 * <p>A cleanup action cannot be taken back. So each scope gets one, with a set that can change.
 */
final class CloseWatch implements Consumer<MemorySegment> {
    private static final Map<MemorySegment.Scope, CloseWatch> BY_SCOPE = new WeakHashMap<>();

    private final Set<Runnable> actions = ConcurrentHashMap.newKeySet();

    private CloseWatch() {}

    /** @throws IllegalStateException if the scope has been closed */
    @SuppressWarnings({"restricted", "ReturnValueIgnored"})
    static CloseWatch of(MemorySegment.Scope scope) {
        synchronized (BY_SCOPE) {
            CloseWatch watch = BY_SCOPE.get(scope);
            if (watch == null) {
                watch = new CloseWatch();
                MemorySegment.NULL.reinterpret(new ScopeAsArena(scope), watch);
                BY_SCOPE.put(scope, watch);
            }
            return watch;
        }
    }

    void add(Runnable action) {
        actions.add(action);
    }

    void remove(Runnable action) {
        actions.remove(action);
    }

    @Override
    public void accept(MemorySegment unused) {
        for (Runnable action : actions) {
            action.run();
        }
    }

    /** The JDK adds a cleanup action only through an arena, of which it asks nothing but the scope. */
    private record ScopeAsArena(MemorySegment.Scope scope) implements Arena {
        @Override
        public MemorySegment allocate(long byteSize, long byteAlignment) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {
            throw new UnsupportedOperationException();
        }
    }
}
