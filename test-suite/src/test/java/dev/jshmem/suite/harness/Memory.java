package dev.jshmem.suite.harness;

import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricBytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where the contract's arrays get their memory. Each call is collective and acts as a barrier, as the heap's do. */
public enum Memory {
    HEAP,
    /** The program's own, starting at another place in a page on each PE. */
    EXPOSED {
        @Override
        public SymmetricArray<?> allocate(Shmem shmem, Type type, long length) {
            Arena arena = Arena.ofShared();
            long start = 0xdf0 + 8L * shmem.myPe();
            MemorySegment memory =
                    arena.allocate(start + length * type.width, 4096).asSlice(start);
            SymmetricBytes bytes = shmem.expose(memory, Protection.READ_WRITE);
            SymmetricArray<?> array = type.width == 1
                    ? bytes
                    : (SymmetricArray<?>) Api.call(bytes, type.allocator.replace("allocate", "as"));
            EXPOSURES.put(array, new Exposure(shmem, type, arena, bytes));
            return array;
        }

        @Override
        public SymmetricArray<?> reallocate(SymmetricArray<?> array, long length) {
            Exposure old = EXPOSURES.get(array);
            SymmetricArray<?> resized = allocate(old.shmem, old.type, length);
            MemorySegment.copy(
                    array.segment(), 0, resized.segment(), 0, Math.min(length, array.length()) * old.type.width);
            free(array);
            return resized;
        }

        @Override
        public void free(SymmetricArray<?> array) {
            Exposure exposure = EXPOSURES.remove(array);
            exposure.bytes.free();
            exposure.arena.close();
        }
    };

    private record Exposure(Shmem shmem, Type type, Arena arena, SymmetricBytes bytes) {}

    private static final Map<SymmetricArray<?>, Exposure> EXPOSURES = new ConcurrentHashMap<>();

    /** A zero-filled array of at least one element. */
    public SymmetricArray<?> allocate(Shmem shmem, Type type, long length) {
        return (SymmetricArray<?>) Api.call(shmem, type.allocator, length);
    }

    public SymmetricArray<?> reallocate(SymmetricArray<?> array, long length) {
        return array.reallocate(length);
    }

    public void free(SymmetricArray<?> array) {
        array.free();
    }
}
