package dev.jshmem.suite.tools;

import static dev.jshmem.Cmp.EQ;
import static dev.jshmem.Cmp.GE;
import static dev.jshmem.Reduction.SUM;
import static dev.jshmem.SignalOp.ADD;
import static dev.jshmem.SignalOp.SET;

import dev.jshmem.Context;
import dev.jshmem.Protection;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Small programs for three PEs, one to a method. Each races, and does not if {@link #mended} is set. */
final class Races {
    private final Shmem shmem;
    private final boolean mended;
    private final int me;
    private final Team world;
    private final SymmetricLongs a;
    private final SymmetricLongs b;
    private final SymmetricLongs flag;
    private final long[] buffer = new long[4];

    Races(Shmem shmem, boolean mended) {
        this.shmem = shmem;
        this.mended = mended;
        me = shmem.myPe();
        world = shmem.world();
        a = shmem.allocateLongs(300);
        b = shmem.allocateLongs(300);
        flag = shmem.allocateLongs(3);
    }

    private void on(int pe, Runnable... steps) {
        if (me == pe) {
            for (Runnable step : steps) {
                step.run();
            }
        }
    }

    private Runnable mend(Runnable missing) {
        return mended ? missing : () -> {};
    }

    /** The first on PE 0 and the second on PE 1, with a barrier between them only if mended. */
    private void apart(Runnable first, Runnable second) {
        on(0, first);
        mend(shmem::barrierAll).run();
        on(1, second);
    }

    private void raise(int pe) {
        flag.atomicSet(0, 1, pe);
    }

    private void await() {
        flag.waitUntil(0, EQ, 1);
    }

    private void read() {
        a.getLocal(0);
    }

    // Nothing between two PEs.

    void aPutAgainstAPut() {
        apart(() -> a.put(0, 1, 2), () -> a.put(0, 2, 2));
    }

    void aPutAgainstAGet() {
        apart(() -> a.put(0, 1, 2), () -> a.get(0, 2));
    }

    void aPutAgainstALoad() {
        apart(() -> a.put(0, 1, 1), () -> a.getLocal(0));
    }

    void aPutAgainstAStore() {
        apart(() -> a.put(0, 1, 1), () -> a.setLocal(0, 2));
    }

    void aGetAgainstAStore() {
        apart(() -> a.get(0, 1), () -> a.setLocal(0, 2));
    }

    void aGetAgainstAFill() {
        apart(() -> a.getInto(8, buffer, 1), () -> a.fill(1));
    }

    void bulkPutsThatOverlap() {
        apart(() -> a.put(0, buffer, 2), () -> a.put(3, buffer, 2));
    }

    void aPutAgainstACopyOut() {
        apart(() -> a.put(2, 1, 1), () -> a.copyTo(0, buffer, 0, 4));
    }

    void aGetAgainstACopyIn() {
        apart(() -> a.get(2, 1), () -> a.copyFrom(0, buffer, 0, 4));
    }

    void aPutAgainstTheSourceOfAPut() {
        apart(() -> a.put(0, 1, 1), () -> b.put(0, a, 2));
    }

    void anAtomicAgainstAPut() {
        apart(() -> a.atomicAdd(0, 1, 2), () -> a.put(0, 1, 2));
    }

    void anAtomicAgainstAGet() {
        apart(() -> a.atomicAdd(0, 1, 2), () -> a.get(0, 2));
    }

    void anAtomicAgainstALoad() {
        apart(() -> a.atomicFetchInc(0, 1), () -> a.getLocal(0));
    }

    void anAtomicFetchAgainstAStore() {
        apart(() -> a.atomicFetch(0, 1), () -> a.setLocal(0, 1));
    }

    // One PE against itself.

    void twoPutsToOnePlace() {
        on(0, () -> a.put(0, 1, 1), mend(shmem::fence), () -> a.put(0, 2, 1));
    }

    void aGetAfterAPutWithOnlyAFence() {
        on(0, () -> a.put(0, 1, 1), shmem::fence, mend(shmem::quiet), () -> a.get(0, 1));
    }

    void aLoadAfterAPutToOneself() {
        on(0, () -> a.put(0, 1, 0), mend(shmem::quiet), this::read);
    }

    void anAtomicAfterAPut() {
        on(0, () -> a.put(0, 1, 1), mend(shmem::fence), () -> a.atomicFetchAdd(0, 1, 1));
    }

    void aQuietOfAnotherTarget() {
        on(0, () -> a.put(0, 1, 1), () -> shmem.quiet(mended ? 1 : 2), () -> a.get(0, 1));
    }

    // Flags.

    void aPutFlagWithNoFence() {
        on(0, () -> a.put(0, 1, 1), mend(shmem::fence), () -> flag.put(0, 1, 1));
        on(1, this::await, this::read);
    }

    void anAtomicFlagWithNoFence() {
        on(0, () -> a.put(0, buffer, 1), mend(shmem::fence), () -> flag.atomicInc(0, 1));
        on(1, this::await, this::read);
    }

    void aTestedFlagWithNoFence() {
        on(0, () -> a.put(0, buffer, 1), mend(shmem::fence), () -> raise(1));
        while (me == 1 && flag.testAny(EQ, 1) < 0) {
            Thread.onSpinWait();
        }
        on(1, this::read);
    }

    void aFenceOrdersOneTargetOnly() {
        on(0, () -> a.put(0, 1, 2), shmem::fence, mend(shmem::quiet), () -> raise(1));
        on(1, this::await, () -> a.get(0, 2));
    }

    void aFenceOrdersOneContextOnly() {
        try (Context context = shmem.createContext()) {
            on(
                    0,
                    () -> a.with(context).put(0, 1, 1),
                    shmem::fence,
                    context::fence,
                    mend(context::quiet),
                    () -> raise(1));
            on(1, this::await, this::read);
        }
    }

    void aSignalCoversItsOwnPutOnly() {
        on(0, () -> a.put(0, 1, 1), mend(shmem::fence), () -> b.putSignal(0, buffer, flag, 0, 1, SET, 1));
        on(1, this::await, () -> b.getLocal(3), this::read);
    }

    void aWaitForTheWrongSender() {
        on(0, () -> a.putSignal(0, buffer, flag, 1, 1, ADD, 1));
        on(2, () -> raise(1));
        on(1, this::await, mend(() -> flag.waitUntil(1, GE, 1)), this::read);
    }

    void aSlotOverwrittenBeforeItIsRead() {
        on(
                0,
                () -> a.putSignal(0, buffer, flag, 0, 1, SET, 1),
                shmem::fence,
                mend(this::await),
                () -> a.put(0, buffer, 1));
        on(1, this::await, this::read, () -> raise(0));
    }

    void aStoreAnnouncedWithNoFence() {
        on(0, () -> a.setLocal(0, 1), mend(shmem::fence), () -> raise(1));
        on(1, this::await, () -> a.get(0, 0));
    }

    void aStoreFencedOnANoStoreContext() {
        try (Context context = mended ? shmem.createContext() : shmem.createContext(Context.Option.NOSTORE)) {
            on(
                    0,
                    () -> a.setLocal(0, 1),
                    context::fence,
                    () -> flag.with(context).atomicSet(0, 1, 1));
            on(1, this::await, () -> a.get(0, 0));
        }
    }

    void aRelayThatDoesNotWait() {
        on(0, () -> a.put(0, 1, 1), shmem::fence, () -> raise(1));
        on(1, mend(this::await), () -> raise(2));
        on(2, this::await, () -> a.get(0, 1));
    }

    void aHomeMadeLockReleasedWithNoQuiet() {
        while (flag.atomicCompareSwap(0, 0, 1, 0) != 0) {
            Thread.onSpinWait();
        }
        a.put(0, a.get(0, 1) + 1, 1);
        mend(shmem::quiet).run();
        flag.atomicSet(0, 0, 0);
    }

    // Collectives and locks.

    void aSyncIsNoBarrier() {
        on(0, () -> a.put(0, 1, 1), mend(shmem::quiet));
        shmem.syncAll();
        on(1, this::read);
    }

    void aReductionCompletesNoPut() {
        on(0, () -> a.put(0, 1, 1), mend(shmem::quiet));
        world.reduceInt(SUM, 1);
        on(1, this::read);
    }

    void aBroadcastOrdersItsRootOnly() {
        on(0, () -> a.setLocal(0, 1));
        world.broadcastLong(1, mended ? 0 : 2);
        on(1, () -> a.get(0, 0));
    }

    void aScanOrdersEarlierMembersOnly() {
        on(1, () -> a.setLocal(0, 1));
        world.exclusiveScanLong(SUM, 1);
        on(mended ? 2 : 0, () -> a.get(0, 1));
    }

    void aPutToTheSourceOfAReduction() {
        on(0, () -> a.put(0, 1, 1), shmem::quiet);
        mend(shmem::syncAll).run();
        world.reduce(SUM, b, a);
    }

    void aGetOfAnotherPesResult() {
        world.reduce(SUM, b, a);
        mend(shmem::syncAll).run();
        on(0, () -> b.get(0, 1));
    }

    void aBarrierOfTheWrongTeam() {
        on(0, () -> a.put(0, 1, 2));
        world.splitStrided(0, mended ? 2 : 1, 2).ifPresent(Team::barrier);
        on(2, this::read);
    }

    void anUpdateOutsideTheLock() {
        SymmetricLock lock = shmem.allocateLock();
        Runnable update = () -> a.put(0, a.get(0, 0) + 1, 0);
        if (mended || me != 2) {
            lock.withLock(update);
        } else {
            update.run();
        }
    }

    void twoDifferentLocks() {
        SymmetricLock first = shmem.allocateLock();
        SymmetricLock second = shmem.allocateLock();
        (me == 0 && !mended ? first : second).withLock(() -> a.put(0, 1, 0));
    }

    // Contexts that nobody quiets.

    void aBarrierQuietsTheDefaultContextOnly() {
        Context context = shmem.createContext();
        on(0, () -> a.with(context).put(0, 1, 1), mend(context::quiet));
        shmem.barrierAll();
        on(1, this::read);
    }

    void anUnlockQuietsTheDefaultContextOnly() {
        Context context = shmem.createContext();
        shmem.allocateLock().withLock(() -> {
            a.with(context).put(0, 1, 0);
            mend(context::quiet).run();
        });
    }

    void aFreeWithAnOperationOnItsWay() {
        Context context = shmem.createContext();
        on(0, () -> a.with(context).atomicAdd(0, 1, 1), mend(context::quiet));
        a.free();
    }

    // The buffers of nonblocking calls.

    void aSymmetricSourceChangedEarly() {
        on(0, () -> b.putNbi(0, a, 1), shmem::fence, mend(shmem::quiet), () -> a.setLocal(5, 1));
    }

    void aSymmetricDestinationReadEarly() {
        on(0, () -> b.getIntoNbi(0, a, 1), mend(shmem::quiet), this::read);
    }

    void aNonblockingGetOvertakenByAPut() {
        on(0, () -> a.getIntoNbi(0, buffer, 1), shmem::fence, mend(shmem::quiet), () -> a.put(0, 1, 1));
    }

    void aJavaSourceChangedEarly() {
        on(0, () -> a.putNbi(0, buffer, 1), mend(shmem::quiet), () -> buffer[2] = 7, shmem::quiet);
    }

    void aJavaDestinationSentOnEarly() {
        on(0, () -> a.getIntoNbi(0, buffer, 1), mend(shmem::quiet), () -> b.put(0, buffer, 2));
    }

    void anAtomicResultOverwrittenEarly() {
        on(0, () -> a.atomicFetchIncNbi(0, buffer, 1, 1), mend(shmem::quiet), () -> buffer[1] = 9);
    }

    void aSegmentClosedEarly() {
        try (Arena arena = Arena.ofConfined()) {
            on(0, () -> a.putNbi(0, arena.allocate(32, 8), 1), mend(shmem::quiet));
        }
    }

    // Views.

    void aByteInsideALong() {
        SymmetricBytes bytes = shmem.allocateBytes(16);
        on(0, () -> bytes.asLongs().put(1, 1, 2));
        on(1, () -> bytes.put(mended ? 7 : 8, (byte) 1, 2));
    }

    void stridesThatMeet() {
        on(0, () -> a.putStrided(0, 4, buffer, 1, 4, 2));
        on(1, () -> a.slice(mended ? 1 : 2, 100).putStrided(0, 2, buffer, 1, 4, 2));
    }

    void exposedMemory() {
        MemorySegment memory = Arena.ofAuto().allocate(16);
        SymmetricBytes bytes = shmem.expose(memory, Protection.READ_WRITE);
        apart(() -> bytes.put(3, (byte) 1, 1), bytes::toArray);
    }

    void theLastOfManyStores() {
        on(0, () -> a.get(mended ? 299 : 298, 1));
        for (int i = 0; me == 1 && i < 299; i++) {
            a.setLocal(i, i);
        }
    }
}
