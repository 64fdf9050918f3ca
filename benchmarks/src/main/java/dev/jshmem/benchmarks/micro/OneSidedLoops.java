package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.ShmemBench.ALIGNMENT;
import static dev.jshmem.benchmarks.micro.ShmemBench.MIB;
import static dev.jshmem.benchmarks.micro.ShmemBench.check;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jshmem.Cmp;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The loops of puts, gets and atomics between two PEs. Each has its own method, so that their profiles stay apart. */
final class OneSidedLoops {
    /** Operations between two quiets. */
    static final int WINDOW = 1024;

    static final int TABLE_BYTES = 64 * MIB;
    static final int TABLE_WORDS = TABLE_BYTES / Long.BYTES;
    private static final int SWAPPED_WORD = 16;

    private final Shmem shmem;
    private final int me;
    private final int peer;
    private final SymmetricLongs flag;
    private final SymmetricLongs counter;
    private final SymmetricLongs source;
    private final SymmetricLongs destination;
    private final SymmetricLongs table;
    private final MemorySegment local = Arena.global().allocate(TABLE_BYTES, 4096);
    private long sequence;
    private long lastPut;
    private long swapped;
    private long random;

    OneSidedLoops(Shmem shmem, TeamMemory memory) {
        this.shmem = shmem;
        me = shmem.myPe();
        peer = 1 - me;
        flag = memory.longs().allocate(16, ALIGNMENT);
        counter = memory.longs().allocate(32, ALIGNMENT);
        source = memory.longs().allocate(MIB / Long.BYTES, ALIGNMENT);
        destination = memory.longs().allocate(MIB / Long.BYTES, ALIGNMENT);
        table = memory.longs().allocate(TABLE_WORDS, ALIGNMENT);
        random = 0x9E3779B97F4A7C15L * (me + 1);
        source.fill(me + 1L);
        table.fill(1);
        shmem.barrierAll();
        table.getInto(0, local, peer); // Takes the page faults now.
        check("get", 1, local.getAtIndex(JAVA_LONG, TABLE_WORDS - 1));
        shmem.barrierAll();
    }

    void putQuiet(int n) {
        for (int i = 0; i < n; i++) {
            destination.put(0, i, peer);
            shmem.quiet();
        }
        check("put_quiet", n - 1L, destination.get(0, peer));
    }

    void get(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            sum += source.get(0, peer);
        }
        check("get", n * (peer + 1L), sum);
    }

    void pingPong(int n) {
        long seen = 0;
        for (int i = 0; i < n; i++) {
            long next = ++sequence;
            if (me == 0) {
                flag.put(0, next, peer);
            }
            seen = flag.waitUntil(0, Cmp.EQ, next);
            if (me == 1) {
                flag.put(0, next, peer);
            }
        }
        check("pingpong", sequence, seen);
    }

    /** A stride of 9 words puts each store on another cache line. */
    void putRate(int n) {
        long at = lastPut;
        for (int window = 0; window < n; window++) {
            for (int i = 0; i < WINDOW; i++) {
                at = (at + 9) & (MIB / Long.BYTES - 1);
                table.put(at, i, peer);
            }
            shmem.quiet();
        }
        lastPut = at;
        check("put_rate", WINDOW - 1, table.get(at, peer));
    }

    void fetchAdd(int n) {
        long first = counter.atomicFetchAdd(0, 1, peer);
        long last = first;
        for (int i = 1; i < n; i++) {
            last = counter.atomicFetchAdd(0, 1, peer);
        }
        check("fetch_add", first + n - 1, last);
    }

    /** Every swap succeeds. */
    void compareSwap(int n) {
        long value = swapped;
        for (int i = 0; i < n; i++) {
            value = counter.atomicCompareSwap(SWAPPED_WORD, value, value + 1, peer) + 1;
        }
        check("compare_swap", swapped + n, value);
        swapped = value;
    }

    /** One quiet for 64 puts, always to the same target. */
    Loop putBandwidth(int bytes) {
        MemorySegment buffer = local.asSlice(0, bytes).fill((byte) (Integer.numberOfTrailingZeros(bytes) + 64));
        Loop loop = n -> {
            for (int i = 1; i <= n; i++) {
                table.put(0, buffer, peer);
                if (i % 64 == 0) {
                    shmem.quiet();
                }
            }
            shmem.quiet();
        };
        return loop.verifiedBy(() -> {
            if (me == 1) {
                check(
                        "put_bw's first wrong byte",
                        -1,
                        table.segment().asSlice(0, bytes).mismatch(buffer));
            }
        });
    }

    Loop getBandwidth(int bytes) {
        // Only PE 0 gets. Its buffer starts out unlike any put's pattern and unlike the table's first contents.
        MemorySegment buffer = local.asSlice(0, bytes).fill((byte) -1);
        Loop loop = n -> {
            for (int i = 0; i < n; i++) {
                table.getInto(0, buffer, peer);
            }
        };
        return loop.verifiedBy(() -> {
            if (me == 0) {
                long words = bytes / Long.BYTES;
                for (long word = words - 1; word >= 0; word -= 509) {
                    check("get_bw", table.get(word, peer), buffer.getAtIndex(JAVA_LONG, word));
                }
            }
        });
    }

    /** Both PEs update random words of both tables. */
    void gupsAdd(int n) {
        long x = random;
        for (int window = 0; window < n; window++) {
            for (int i = 0; i < WINDOW; i++) {
                x = nextRandom(x);
                table.atomicAdd(x & (TABLE_WORDS - 1), x, (int) (x >>> 63));
            }
            shmem.quiet();
        }
        random = x;
        shmem.barrierAll();
    }

    void gupsXor(int n) {
        long x = random;
        for (int window = 0; window < n; window++) {
            for (int i = 0; i < WINDOW; i++) {
                x = nextRandom(x);
                table.atomicXor(x & (TABLE_WORDS - 1), x, (int) (x >>> 63));
            }
            shmem.quiet();
        }
        random = x;
        shmem.barrierAll();
    }

    /**
     * Checks that no update was lost: folded by {@code op}, the tables must have changed by the fold of all the random
     * numbers that the PEs drew.
     */
    Loop checkedUpdates(Reduction op, Loop updates) {
        long seed = random;
        long before = foldTable(op);
        shmem.barrierAll();
        return updates.verifiedBy(() -> {
            long expected = before;
            for (long x = seed; x != random; ) {
                x = nextRandom(x);
                expected = op == Reduction.SUM ? expected + x : expected ^ x;
            }
            check("gups", shmem.world().reduceLong(op, expected), shmem.world().reduceLong(op, foldTable(op)));
        });
    }

    private long foldTable(Reduction op) {
        MemorySegment words = table.segment();
        long fold = 0;
        for (int i = 0; i < TABLE_WORDS; i++) {
            long word = words.getAtIndex(JAVA_LONG, i);
            fold = op == Reduction.SUM ? fold + word : fold ^ word;
        }
        return fold;
    }

    static long nextRandom(long previous) {
        long x = previous ^ (previous << 13);
        x ^= x >>> 7;
        return x ^ (x << 17);
    }
}
