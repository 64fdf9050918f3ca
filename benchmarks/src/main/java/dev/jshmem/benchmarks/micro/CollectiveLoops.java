package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.ALIGNMENT;
import static dev.jshmem.benchmarks.micro.ShmemBench.MIB;
import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.util.function.LongUnaryOperator;

/** The loops that both of two PEs take part in. Each has its own method, so that their profiles stay apart. */
final class CollectiveLoops {
    private final Shmem shmem;
    private final TeamMemory memory;
    private final Team team;
    private final SymmetricLongs sources;
    private final SymmetricLongs destinations;
    private final SymmetricLock lock;
    private int root;

    CollectiveLoops(Shmem shmem, TeamMemory memory) {
        this.shmem = shmem;
        this.memory = memory;
        team = memory.team();
        sources = memory.longs().allocate(MIB / Long.BYTES, ALIGNMENT);
        destinations = memory.longs().allocate(MIB / Long.BYTES, ALIGNMENT);
        lock = memory.lock().get();
        sources.fill(shmem.myPe() + 1L);
    }

    static void barrier(Shmem shmem, int n) {
        for (int i = 0; i < n; i++) {
            shmem.barrierAll();
        }
    }

    Loop sumReduce(int bytes) {
        SymmetricLongs source = source(bytes);
        SymmetricLongs destination = destination(bytes);
        return expecting("sum_reduce", destination, _ -> 3, n -> {
            for (int i = 0; i < n; i++) {
                team.reduce(Reduction.SUM, destination, source);
            }
        });
    }

    Loop maxReduce(int bytes) {
        SymmetricLongs source = source(bytes);
        SymmetricLongs destination = destination(bytes);
        return expecting("max_reduce", destination, _ -> 2, n -> {
            for (int i = 0; i < n; i++) {
                team.reduce(Reduction.MAX, destination, source);
            }
        });
    }

    /** The root alternates, so that calls cannot pipeline. */
    Loop broadcast(int bytes) {
        SymmetricLongs source = source(bytes);
        SymmetricLongs destination = destination(bytes);
        return expecting("broadcast", destination, _ -> root + 1L, n -> {
            for (int i = 0; i < n; i++) {
                root ^= 1;
                team.broadcast(destination, source, root);
            }
        });
    }

    /** The size is each PE's contribution. */
    Loop fcollect(int bytes) {
        SymmetricLongs source = source(bytes);
        SymmetricLongs destination = destination(2 * bytes);
        return expecting("fcollect", destination, word -> word * Long.BYTES / bytes + 1, n -> {
            for (int i = 0; i < n; i++) {
                team.fcollect(destination, source);
            }
        });
    }

    /** The size is the block of one pair of PEs. */
    Loop alltoall(int bytes) {
        SymmetricLongs source = source(2 * bytes);
        SymmetricLongs destination = destination(2 * bytes);
        return expecting("alltoall", destination, word -> word * Long.BYTES / bytes + 1, n -> {
            for (int i = 0; i < n; i++) {
                team.alltoall(destination, source);
            }
        });
    }

    Loop allocateFree(int bytes) {
        return Loop.makingGarbage(n -> {
            for (int i = 0; i < n; i++) {
                memory.bytes().apply(bytes).free();
            }
        });
    }

    /** The barrier makes the time cover every PE's turns. */
    void lockContended(int n) {
        for (int i = 0; i < n; i++) {
            lock.lock();
            lock.unlock();
        }
        shmem.barrierAll();
    }

    private SymmetricLongs source(int bytes) {
        return sources.slice(0, bytes / Long.BYTES);
    }

    /** Cleared, so that an earlier row's result cannot pass for this one's. */
    private SymmetricLongs destination(int bytes) {
        destinations.fill(0);
        return destinations.slice(0, bytes / Long.BYTES);
    }

    private static Loop expecting(String what, SymmetricLongs destination, LongUnaryOperator valueAt, Loop loop) {
        return loop.verifiedBy(() -> {
            for (long word = 0; word < destination.length(); word++) {
                check(what, valueAt.applyAsLong(word), destination.getLocal(word));
            }
        });
    }
}
