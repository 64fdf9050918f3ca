package dev.jshmem.suite.races;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.jshmem.Cmp;
import dev.jshmem.Codec;
import dev.jshmem.Mailbox;
import dev.jshmem.Pending;
import dev.jshmem.Protection;
import dev.jshmem.Reduction;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.ValueMailbox;
import dev.jshmem.suite.races.Scene.Step;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Programs for two PEs, one to a method. Each races, and does not if {@link #mended} is set. */
final class SeenAccesses {
    private static final int LONG_ROW = 1000;

    private final Scene s;
    private final boolean mended;

    SeenAccesses(Scene s, boolean mended) {
        this.s = s;
        this.mended = mended;
    }

    private Step mend(Step missing) {
        return mended ? missing : () -> {};
    }

    /** PE 0 gets element 1 of PE 1's copy, or puts it. The access is to that element, or if mended to the other. */
    private void besideAGet(int pe, IntConsumer access) {
        s.on(0, () -> s.shared.get(1, 1));
        s.on(pe, () -> access.accept(mended ? 0 : 1));
    }

    private void besideAPut(IntConsumer access) {
        s.on(0, () -> s.shared.put(1, 5, 1));
        s.on(1, () -> access.accept(mended ? 0 : 1));
    }

    /** The same for element 1 of the Java array, which a get is writing. */
    private void inABuffer(IntConsumer access) {
        s.on(0, () -> s.shared.getIntoNbi(0, s.local, 1, 1, 1), () -> access.accept(mended ? 0 : 1));
    }

    // Segments of symmetric memory.

    void aLoopOverASegment() {
        besideAPut(last -> {
            MemorySegment own = s.shared.segment();
            for (int i = 0; i <= last; i++) {
                own.getAtIndex(JAVA_INT, i);
            }
        });
    }

    void aStoreToASliceOfAViewsSegment() {
        besideAGet(1, i -> s.shared.slice(i, 1).segment().asSlice(0, 4).set(JAVA_INT, 0, 5));
    }

    void aFillOfASegment() {
        besideAGet(1, i -> s.shared.segment().asSlice(4L * i, 4).fill((byte) 1));
    }

    void aCopyOutOfASegment() {
        besideAPut(i -> MemorySegment.copy(s.shared.segment(), JAVA_INT, 4L * i, s.local, 0, 1));
    }

    void aCopyBetweenSegments() {
        besideAGet(1, i -> MemorySegment.copy(s.other.segment(), 0, s.shared.segment(), 4L * i, 4));
    }

    void aSegmentAsTheSourceOfAPut() {
        besideAPut(i -> s.other.put(0, s.shared.segment().asSlice(4L * i, 4), 0));
    }

    void aStoreToAPeersSegment() {
        s.on(
                0,
                () -> s.shared.segment(1).orElseThrow().setAtIndex(JAVA_INT, 1, 5),
                mend(s.shmem::fence),
                () -> s.raise(1));
        s.on(1, s::awaitFlag, () -> s.shared.getLocal(1));
    }

    void aStoreToExposedMemory() {
        MemorySegment memory = Arena.ofAuto().allocate(8, 8);
        SymmetricBytes exposed = s.shmem.expose(memory, Protection.READ_WRITE);
        s.on(0, () -> exposed.get(4, 1));
        s.on(1, () -> memory.setAtIndex(JAVA_INT, mended ? 0 : 1, 5));
        exposed.free();
    }

    // Buffers.

    void anArrayCopyOfABuffer() {
        inABuffer(i -> System.arraycopy(s.local, i, new int[1], 0, 1));
    }

    void aFillOfABuffer() {
        inABuffer(i -> Arrays.fill(s.local, i, i + 1, 0));
    }

    void aCopyOfABuffersStart() {
        inABuffer(i -> System.out.println(Arrays.copyOf(s.local, i + 1).length));
    }

    void aHeapSegmentOfABuffer() {
        inABuffer(i -> MemorySegment.ofArray(s.local).getAtIndex(JAVA_INT, i));
    }

    void aBufferCopiedToSymmetricMemory() {
        inABuffer(i -> s.other.copyFrom(0, s.local, i, 1));
    }

    void aBufferThatIsScattered() {
        inABuffer(i -> s.other.scatter(new long[] {0, 1}, s.local, i + 1, new int[] {1, 1}));
    }

    void aBufferPrintedWhole() {
        s.shared.getIntoNbi(0, s.local, 1);
        Scene.run(mend(s.shmem::quiet), () -> System.out.println(Arrays.toString(s.local)));
    }

    void aNativeBuffer() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(8, 8);
            s.shared.getIntoNbi(0, buffer.asSlice(4), 1);
            Scene.run(() -> buffer.getAtIndex(JAVA_INT, mended ? 0 : 1), s.shmem::quiet);
        }
    }

    void theBufferOfABroadcast() {
        Pending news = s.shmem.world().broadcastNb(s.local, 0);
        s.on(mended ? 0 : 1, () -> System.out.println(s.local[0]));
        news.await();
    }

    void aBufferThatTheJdkWrites() {
        byte[] bytes = new byte[8];
        s.on(
                0,
                () -> s.raw.putNbi(0, bytes, 1),
                mend(s.shmem::quiet),
                () -> new Random(1).nextBytes(bytes),
                s.shmem::quiet);
    }

    // Completion by another thread.

    void aQuietThatDoesNotFollowThePut() {
        CountDownLatch put = new CountDownLatch(1);
        Handshake done = new Handshake();
        s.on(
                0,
                () -> Scene.together(
                        () -> Scene.run(() -> s.shared.put(0, 1, 1), put::countDown, done::give),
                        () -> Scene.run(done::await, mend(put::await), s.shmem::quiet)));
        s.shmem.syncAll();
        s.on(1, () -> s.shared.getLocal(0));
    }

    void threadsThatShareASymmetricLock() {
        SymmetricLock lock = s.shmem.allocateLock();
        Runnable update = () -> {
            s.shared.getInto(0, s.local, 1);
            s.local[0]++;
        };
        s.on(0, () -> Scene.together(() -> lock.withLock(update), mended ? () -> lock.withLock(update) : update::run));
    }

    void threadsThatShareTheArrayOfACopy() {
        int[] other = mended ? new int[2] : s.local;
        Scene.together(() -> s.shared.copyTo(0, s.local, 0, 2), () -> s.shared.copyTo(0, other, 0, 2));
    }

    void aSecondThreadsAwait() {
        Pending sum = s.shmem.world().reduceNb(Reduction.SUM, s.local);
        Handshake done = new Handshake();
        Scene.together(
                () -> Scene.run(sum::await, done::give),
                () -> Scene.run(done::await, mend(sum::await), () -> System.out.println(s.local[0])));
    }

    void aThreadThatOutlivesAFree() {
        SymmetricInts array = s.shmem.allocateInts(1);
        Handshake read = new Handshake();
        Thread reader = Thread.ofPlatform().start(() -> Scene.run(() -> array.getLocal(0), read::give));
        Scene.run(read::await, mend(reader::join), array::free, reader::join);
    }

    // Mailboxes.

    private void byMessage(Step... beforeSend) {
        try (Mailbox mailbox = s.shmem.world().createMailbox((_, _) -> s.shared.getLocal(0))) {
            s.on(0, beforeSend);
            s.on(0, () -> mailbox.send(0, 1));
            mailbox.finish();
        }
    }

    void aPutThatOnlyAMessageFollows() {
        byMessage(() -> s.shared.put(0, 1, 1), mend(s.shmem::quiet));
    }

    void aStoreBetweenTwoMessagesOfOnePacket() {
        Codec<String> codec = Codec.of(String.class);
        String reader = mended ? "second" : "first";
        try (ValueMailbox<String> mailbox = s.shmem.world().createMailbox(codec, (text, sender) -> {
            if (text.equals(reader)) {
                s.shared.get(0, sender);
            }
        })) {
            s.on(0, () -> mailbox.send("first", 1), () -> s.shared.setLocal(0, 1), () -> mailbox.send("second", 1));
            mailbox.finish();
        }
    }

    void aMessageFromAnotherThread() {
        Handshake stored = new Handshake();
        try (Mailbox mailbox = s.shmem.world().createMailbox((_, sender) -> s.shared.get(0, sender))) {
            Step send = () -> mailbox.send(0, 1);
            s.on(
                    0,
                    () -> Scene.together(
                            () -> Scene.run(() -> s.shared.setLocal(0, 1), mend(send), stored::give),
                            () -> Scene.run(stored::await, mended ? () -> {} : send)));
            mailbox.finish();
        }
    }

    // Rows of atomics that are long enough to be logged late.

    private SymmetricLongs scatterAdds(Step before, Step after) {
        SymmetricLongs table = s.shmem.allocateLongs(LONG_ROW);
        s.on(0, before, () -> IntStream.range(0, LONG_ROW).forEach(i -> table.atomicAdd(i, 1, 1)), after);
        return table;
    }

    void theLastAtomicOfARow() {
        SymmetricLongs table = scatterAdds(() -> {}, mend(s.shmem::quiet));
        s.shmem.syncAll();
        s.on(1, () -> table.getLocal(LONG_ROW - 1));
    }

    /** PE 0 waits for an answer, in a way that the checker cannot see, so its row is still open at PE 1's reads. */
    void aFlagInARowThatIsStillOpen() {
        SymmetricLongs table = scatterAdds(
                () -> Scene.run(() -> s.shared.put(0, 1, 1), s.shmem::fence), () -> LockSupport.parkNanos(100_000_000));
        s.on(1, () -> table.waitUntil(LONG_ROW - 1, Cmp.EQ, 1), () -> s.shared.getLocal(0));
        s.on(1, () -> table.setLocal(mended ? LONG_ROW - 1 : LONG_ROW - 2, 0), s.shmem::quiet, () -> s.raise(1));
    }

    void aLoadAfterARowOfItsOwnAtomics() {
        SymmetricLongs table = s.shmem.allocateLongs(10 * LONG_ROW);
        IntStream.range(0, 10 * LONG_ROW)
                .forEach(i -> table.atomicAdd(i, i < 2 * LONG_ROW ? table.getLocal(i) : 1, s.me));
        Scene.run(mend(s.shmem::quiet), () -> table.getLocal(10 * LONG_ROW - 1));
    }

    void aCounterThatTwoRowsFill() {
        IntStream.range(0, LONG_ROW).forEach(_ -> s.flags.atomicAdd(1, 1, 0));
        s.on(0, mend(() -> s.flags.waitUntil(1, Cmp.EQ, 2 * LONG_ROW)), () -> s.flags.getLocal(1));
    }

    void aRowOfAnotherType() {
        SymmetricBytes bytes = s.shmem.allocateBytes(8 * LONG_ROW);
        SymmetricLongs longs = bytes.asLongs();
        s.on(0, () -> IntStream.range(0, LONG_ROW).forEach(i -> longs.atomicAdd(i, 1, 1)));
        s.on(
                1,
                mended
                        ? () -> longs.atomicAdd(900, 1, 1)
                        : () -> bytes.asDoubles().atomicAdd(900, 1, 1));
    }
}
