package dev.jshmem.benchmarks.micro;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** A team that numbers the PEs as the world does, and where the rows of {@link ShmemBench} get their memory. */
record TeamMemory(Team team, AlignedLongs longs, LongFunction<SymmetricBytes> bytes, Supplier<SymmetricLock> lock) {
    interface AlignedLongs {
        SymmetricLongs allocate(long length, long alignment);
    }

    /** The rows also run on release 0.1.0, as a baseline. A method reference would name an interface that it lacks. */
    static TeamMemory ofWorld(Shmem shmem) {
        return new TeamMemory(
                shmem.world(),
                (length, alignment) -> shmem.allocateLongs(length, alignment),
                length -> shmem.allocateBytes(length),
                () -> shmem.allocateLock());
    }

    static TeamMemory of(Team team) {
        return new TeamMemory(team, team::allocateLongs, team::allocateBytes, team::allocateLock);
    }
}
