package dev.jshmem.benchmarks.micro;

import static dev.jshmem.benchmarks.micro.OneSidedLoops.TABLE_WORDS;
import static dev.jshmem.benchmarks.micro.OneSidedLoops.WINDOW;
import static dev.jshmem.benchmarks.micro.ShmemBench.MIB;
import static dev.jshmem.benchmarks.micro.ShmemBench.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.pcj.PCJ;
import org.pcj.PcjFuture;
import org.pcj.ReduceOperation;
import org.pcj.Storage;

/** The loops of {@link OneSidedLoops} and {@link CollectiveLoops} in PCJ. Waiting for the futures stands for a quiet. */
final class PcjLoops implements Crew {
    /** PCJ finds the fields below by these names. */
    @Storage(PcjLoops.class)
    enum Shared {
        control,
        word,
        source,
        flag,
        table,
        block,
        message
    }

    int[] control = new int[2];
    long word;
    long source = PCJ.myId() + 1L;
    long flag;
    long[] table = new long[TABLE_WORDS];
    byte[] block = {};
    byte[] message = {};

    private final int me = PCJ.myId();
    private final int peer = 1 - me;
    private final List<PcjFuture<Void>> pending = new ArrayList<>();
    private long random = 0x9E3779B97F4A7C15L * (me + 1);
    private long sequence;
    private int lastPut;
    private int slot;
    private int root;

    PcjLoops() {
        PCJ.registerStorage(Shared.class, this);
        PCJ.barrier();
    }

    @Override
    public int myPe() {
        return me;
    }

    @Override
    public int nPes() {
        return PCJ.threadCount();
    }

    @Override
    public void barrier() {
        PCJ.barrier();
    }

    @Override
    public int agree(int value) {
        slot ^= 1;
        if (me == 0) {
            control[slot] = value;
            PCJ.put(value, peer, Shared.control, slot);
        }
        PCJ.barrier();
        return control[slot];
    }

    void barriers(int n) {
        for (int i = 0; i < n; i++) {
            PCJ.barrier();
        }
    }

    void putQuiet(int n) {
        for (long i = 0; i < n; i++) {
            PCJ.put(i, peer, Shared.word);
        }
    }

    void get(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            sum += PCJ.<Long>get(peer, Shared.source);
        }
        check("get", n * (peer + 1L), sum);
    }

    void pingPong(int n) {
        for (int i = 0; i < n; i++) {
            long next = ++sequence;
            if (me == 0) {
                pending.add(PCJ.asyncPut(next, peer, Shared.flag));
            }
            PCJ.waitFor(Shared.flag);
            check("pingpong", next, flag);
            if (me == 1) {
                pending.add(PCJ.asyncPut(next, peer, Shared.flag));
            }
        }
        quiet();
    }

    void putRate(int n) {
        for (int window = 0; window < n; window++) {
            for (long i = 0; i < WINDOW; i++) {
                lastPut = (lastPut + 9) & (MIB / Long.BYTES - 1);
                pending.add(PCJ.asyncPut(i, peer, Shared.table, lastPut));
            }
            quiet();
        }
    }

    Loop putBandwidth(int bytes) {
        byte[] buffer = pattern(bytes);
        Loop loop = n -> {
            for (int i = 1; i <= n; i++) {
                pending.add(PCJ.asyncPut(buffer, peer, Shared.block));
                if (i % 64 == 0) {
                    quiet();
                }
            }
            quiet();
        };
        return loop.verifiedBy(() -> {
            if (me == 1) {
                check("put_bw's first wrong byte", -1, Arrays.mismatch(buffer, block));
            }
        });
    }

    Loop getBandwidth(int bytes) {
        block = pattern(bytes);
        return n -> {
            for (int i = 0; i < n; i++) {
                check("get_bw", block[bytes - 1], PCJ.<byte[]>get(peer, Shared.block)[bytes - 1]);
            }
        };
    }

    /** The root alternates. A broadcast also reaches its root, so both wait for it. */
    Loop broadcast(int bytes) {
        byte[] buffer = pattern(bytes);
        Loop loop = n -> {
            for (int i = 0; i < n; i++) {
                root ^= 1;
                if (root == me) {
                    pending.add(PCJ.asyncBroadcast(buffer, Shared.message));
                }
                PCJ.waitFor(Shared.message);
            }
            quiet();
        };
        return loop.verifiedBy(() -> check("broadcast's first wrong byte", -1, Arrays.mismatch(buffer, message)));
    }

    void gups(ReduceOperation<Long> op, int n) {
        for (int window = 0; window < n; window++) {
            for (int i = 0; i < WINDOW; i++) {
                random = OneSidedLoops.nextRandom(random);
                int index = (int) (random & (TABLE_WORDS - 1));
                pending.add(PCJ.asyncAccumulate(op, random, (int) (random >>> 63), Shared.table, index));
            }
            quiet();
        }
        PCJ.barrier();
    }

    private void quiet() {
        pending.forEach(PcjFuture::get);
        pending.clear();
    }

    private static byte[] pattern(int bytes) {
        byte[] buffer = new byte[bytes];
        Arrays.fill(buffer, (byte) Integer.numberOfTrailingZeros(bytes));
        return buffer;
    }
}
