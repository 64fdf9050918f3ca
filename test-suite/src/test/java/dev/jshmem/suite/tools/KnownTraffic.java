package dev.jshmem.suite.tools;

import static dev.jshmem.tool.Traffic.ATOMIC;
import static dev.jshmem.tool.Traffic.COLLECTIVE;
import static dev.jshmem.tool.Traffic.GET;
import static dev.jshmem.tool.Traffic.PUT;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jshmem.Context;
import dev.jshmem.Mailbox;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.tool.Traffic;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Queue;
import java.util.stream.IntStream;

/** A program for three PEs that makes every kind of operation, and notes beside each what it moves. It has no races. */
final class KnownTraffic {
    record Message(Traffic kind, int from, int to, long bytes) {}

    private final Shmem shmem;
    private final Queue<Message> ledger;
    private final int me;
    private final int right;
    private final int left;
    private final SymmetricLongs data;
    private final SymmetricLongs own;
    private final SymmetricLongs flag;

    KnownTraffic(Shmem shmem, Queue<Message> ledger) {
        this.shmem = shmem;
        this.ledger = ledger;
        me = shmem.myPe();
        right = (me + 1) % 3;
        left = (me + 2) % 3;
        data = shmem.allocateLongs(100_000);
        own = shmem.allocateLongs(30);
        flag = shmem.allocateLongs(1);
    }

    void run() {
        for (Type type : Type.values()) {
            elements(type);
        }
        bulk();
        atomics();
        indexed();
        onATeam();
        collectives();
        mailbox();
        uncounted();
    }

    /** More often on a higher PE, so that no two cells of the matrix are alike. */
    private void toRight(Traffic kind, long bytes, Runnable operation) {
        for (int i = 0; i <= me; i++) {
            operation.run();
            shmem.quiet();
            note(kind, right, bytes);
        }
    }

    private void note(Traffic kind, int to, long bytes) {
        ledger.add(new Message(kind, me, to, bytes));
    }

    private void elements(Type type) {
        Object array = Api.call(Memory.HEAP, "allocate", shmem, type, 2);
        toRight(PUT, type.width, () -> Api.call(array, "put", 0, type.box(0), right));
        for (int target : new int[] {left, me}) {
            Api.call(array, "get", 1, target);
            note(GET, target, type.width);
        }
    }

    private void bulk() {
        long[] buffer = new long[100_000];
        MemorySegment segment = MemorySegment.ofArray(new long[5]);
        toRight(PUT, 0, () -> data.put(0, new long[0], right));
        toRight(PUT, 8, () -> data.put(0, new long[1], right));
        toRight(PUT, 800_000, () -> data.put(0, buffer, right));
        toRight(PUT, 24, () -> data.putNbi(0, buffer, 1, 3, right));
        toRight(PUT, 40, () -> data.put(0, segment, right));
        toRight(PUT, 240, () -> data.putNbi(0, own, right));
        toRight(PUT, 56, () -> data.putStrided(0, 3, buffer, 2, 7, right));
        toRight(PUT, 96, () -> data.putBlocks(0, 9, buffer, 4, 4, 3, right));
        toRight(GET, 800_000, () -> data.getInto(0, buffer, right));
        toRight(GET, 40, () -> data.getIntoNbi(0, segment, right));
        toRight(GET, 240, () -> data.getInto(0, own, right));
        toRight(GET, 16, () -> data.getStridedInto(0, 5, buffer, 1, 2, right));
        toRight(GET, 128, () -> data.getBlocksInto(0, 8, buffer, 8, 8, 2, right));
        toRight(PUT, 40, () -> data.putSignal(0, segment, flag, 0, 1, SignalOp.ADD, right));
        toRight(PUT, 240, () -> data.putSignalNbi(0, own, flag, 0, 1, SignalOp.SET, right));
        IntStream.range(0, 2 * (me + 1)).forEach(_ -> note(ATOMIC, right, 8));
    }

    private void atomics() {
        SymmetricInts ints = shmem.allocateInts(1);
        SymmetricDoubles doubles = shmem.allocateDoubles(1);
        long[] result = new long[1];
        toRight(ATOMIC, 8, () -> data.atomicFetch(0, right));
        toRight(ATOMIC, 8, () -> data.atomicSet(0, 1, right));
        toRight(ATOMIC, 8, () -> data.atomicCompareSwap(0, 1, 2, right));
        toRight(ATOMIC, 8, () -> data.atomicXor(0, 1, right));
        toRight(ATOMIC, 8, () -> data.atomicFetchAddNbi(0, 1, result, 0, right));
        toRight(ATOMIC, 8, () -> flag.signal(0, 1, SignalOp.ADD, right));
        toRight(ATOMIC, 4, () -> ints.atomicInc(0, right));
        toRight(ATOMIC, 4, () -> ints.atomicFetchMax(0, 5, right));
        toRight(ATOMIC, 8, () -> doubles.atomicAdd(0, 0.5, right));
    }

    private void indexed() {
        SymmetricLongs table = shmem.allocateLongs(9);
        long[] indices = {me, me + 3, me + 6};
        int[] pes = {left, me, left};
        table.gather(indices, new long[3], pes);
        table.scatter(indices, new long[3], pes);
        shmem.quiet();
        table.scatterAdd(indices, new long[3], pes);
        for (Traffic kind : new Traffic[] {GET, PUT, ATOMIC}) {
            Arrays.stream(pes).forEach(target -> note(kind, target, 8));
        }
    }

    /** A team's numbers are not the world's. */
    private void onATeam() {
        shmem.barrierAll();
        try (Team reversed = shmem.world().splitStrided(2, -1, 3).orElseThrow();
                Context context = reversed.createContext()) {
            data.with(context).put(me, 1, 0);
            note(PUT, 2, 8);
            data.with(context).getInto(10, new long[2], 2);
            note(GET, 0, 16);
        }
    }

    private void collectives() {
        Team world = shmem.world();
        shmem.barrierAll();
        world.broadcast(data, own, 1);
        toAllFrom(1, 240);
        world.broadcast(new int[5], 2);
        toAllFrom(2, 20);
        world.broadcastLong(1, 0);
        toAllFrom(0, 8);
        world.fcollect(data, own);
        toAllFrom(me, 240);
        world.allGatherLong(1);
        toAllFrom(me, 8);
        world.collect(data, own.slice(0, me));
        toAllFrom(me, 8L * me);
        world.alltoall(data, own);
        toAllFrom(me, 80);
        world.alltoallStrided(data, own, 3, 2, 4);
        toAllFrom(me, 32);
        world.alltoallv(data, own, new long[] {me, me + 3, me + 6});
        IntStream.range(0, 3).forEach(member -> note(COLLECTIVE, member, 8L * (me + 3 * member)));
    }

    private void toAllFrom(int sender, long bytes) {
        for (int member = 0; me == sender && member < 3; member++) {
            note(COLLECTIVE, member, bytes);
        }
    }

    private void mailbox() {
        try (Mailbox mailbox = shmem.world().createMailbox((_, _) -> {})) {
            for (int messages : new int[] {5000 + me, 3}) {
                IntStream.range(0, messages).forEach(value -> mailbox.send(value, right));
                mailbox.finish();
                note(COLLECTIVE, right, 8L * messages);
            }
        }
    }

    /** Local accesses, the library's own traffic, and a call that is refused. */
    private void uncounted() {
        own.setLocal(0, own.getLocal(1));
        shmem.world().reduce(Reduction.SUM, own, own);
        shmem.allocateLock().withLock(() -> {});
        assertThrows(IndexOutOfBoundsException.class, () -> data.put(-1, 1, right));
    }
}
