package dev.jshmem.spml.channel;

import static dev.jshmem.spml.SimulatedJob.filled;
import static dev.jshmem.spml.SimulatedJob.peek;
import static dev.jshmem.spml.SimulatedNetwork.MAX_PAYLOAD_BYTES;
import static dev.jshmem.spml.SimulatedNetwork.MIN_BULK_BYTES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.spml.SimulatedJob;
import dev.jshmem.spml.SimulatedNetwork.Kind;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.send.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random operations over an erratic network, from two threads, against a sequential model. */
class ChannelProperties {
    private static final int PES = 3;
    private static final int THREADS = 2;
    private static final int ROUNDS = 30;
    private static final int WORD = Long.BYTES;
    private static final int SLOT_BYTES = 2 * MIN_BULK_BYTES;

    /** One message, a full one, several, and the bulk protocol. */
    private static final int[] SIZES = {WORD, MAX_PAYLOAD_BYTES, MIN_BULK_BYTES - WORD, MIN_BULK_BYTES, SLOT_BYTES};

    @Property(tries = 45, shrinking = ShrinkingMode.OFF)
    void fencesSignalsAndQuietsHold(@ForAll Kind kind, @ForAll boolean sharedChannel, @ForAll long seed) {
        try (SimulatedJob job = new SimulatedJob(kind, PES, seed, Map.of())) {
            Channel common = job.spml(0).newChannel(false);
            List<Writer> writers = IntStream.range(0, THREADS)
                    .mapToObj(thread ->
                            new Writer(job, sharedChannel ? common : job.spml(0).newChannel(false), thread, seed))
                    .toList();
            List<String> faults = new CopyOnWriteArrayList<>();
            job.network.afterEachStep(() -> writers.forEach(writer -> writer.checkSignals(faults)));
            job.network.beErratic();
            writers.stream()
                    .map(writer -> CompletableFuture.runAsync(
                            writer, Thread.ofPlatform().daemon()::start))
                    .toList()
                    .forEach(SimulatedJob::join);
            assertEquals(List.of(), faults);
            for (String route : List.of("bulk.put", "send.put", "send.flush")) {
                assertTrue(job.counter(0, route) > 0, route);
            }
        }
    }

    /** Each block may start, or be declined and go in messages, and the two kinds finish in either order. */
    @Property(tries = 15, shrinking = ShrinkingMode.OFF)
    void aGetOfBlocksReturnsWithAllOfThem(@ForAll Kind kind, @ForAll long seed) {
        int blocks = 4;
        long[] words = new Random(seed).longs(blocks * MIN_BULK_BYTES / WORD).toArray();
        try (SimulatedJob job = new SimulatedJob(kind, 2, seed, Map.of())) {
            Channel channel = job.spml(0).newChannel(false);
            channel.put(job.exposed(0), 0, words, 0, (long) words.length * WORD, 1, Completion.BLOCKING);
            channel.quiet();
            job.network.beErratic();
            for (int round = 0; round < 100; round++) {
                long[] read = new long[words.length];
                channel.getBlocks(
                        job.exposed(0), 0, MIN_BULK_BYTES, read, 0, MIN_BULK_BYTES, MIN_BULK_BYTES, blocks, 1);
                assertArrayEquals(words, read.clone());
            }
            assertTrue(job.counter(0, "bulk.get") > 0 && job.counter(0, "send.get") > 0);
        }
    }

    /** A stretch of one PE's memory that one thread writes, with a signal after it. Each round writes its number. */
    @SuppressWarnings("ArrayRecordComponent") // slots are never compared
    private record Slot(int pe, Region origin, Region owner, long offset, long[] model) {
        long signal() {
            return offset + SLOT_BYTES;
        }

        long[] actual() {
            return IntStream.range(0, model.length)
                    .mapToLong(word -> peek(owner, offset + (long) word * WORD))
                    .toArray();
        }
    }

    private static final class Writer implements Runnable {
        private final SimulatedJob job;
        private final Channel channel;
        private final Random random;
        private final List<Slot> slots = new ArrayList<>();
        private final List<Runnable> checksAfterQuiet = new ArrayList<>();

        Writer(SimulatedJob job, Channel channel, int thread, long seed) {
            this.job = job;
            this.channel = channel;
            random = new Random(seed + thread);
            for (int pe = 1; pe < PES; pe++) {
                long offset = thread * 4L * SLOT_BYTES;
                slots.add(new Slot(pe, job.exposed(0), job.exposed(pe), offset, filled(SLOT_BYTES, 0)));
                slots.add(new Slot(pe, job.heap(0), job.heap(pe), offset + 2 * SLOT_BYTES, filled(SLOT_BYTES, 0)));
            }
        }

        @Override
        public void run() {
            for (int round = 1; round <= ROUNDS; round++) {
                for (Slot slot : slots) {
                    if (random.nextBoolean()) { // it holds up the retiring of what follows
                        int bytes = anySize();
                        int unwritten = SimulatedJob.MEMORY_BYTES - bytes;
                        channel.get(
                                slot.origin, unwritten, filled(bytes, 0), 0, bytes, slot.pe, Completion.NONBLOCKING);
                    }
                    write(slot, round);
                }
                if (round < ROUNDS && random.nextInt(3) > 0) {
                    channel.fence();
                    continue;
                }
                quiet();
                for (Slot slot : slots) {
                    assertArrayEquals(slot.model, slot.actual(), "after the quiet of round " + round);
                    read(slot);
                }
                quiet();
            }
        }

        /** A signal is in the heap. Its high half is a round, and its low half the size that the round wrote. */
        void checkSignals(List<String> faults) {
            for (Slot slot : slots) {
                long signal = peek(job.heap(slot.pe), slot.signal());
                if (signal != 0 && peek(slot.owner, slot.offset + (int) signal - WORD) < signal >> Integer.SIZE) {
                    faults.add("the signal of round " + (signal >> Integer.SIZE) + " came before its data");
                }
            }
        }

        private void write(Slot slot, long round) {
            int form = random.nextInt(8);
            int bytes = form < 4 ? anySize() : WORD;
            long old = slot.model[0];
            Arrays.fill(slot.model, 0, bytes / WORD, round);
            switch (form) {
                case 0, 1, 2 ->
                    channel.put(slot.origin, slot.offset, filled(bytes, round), 0, bytes, slot.pe, anyCompletion());
                case 3 ->
                    channel.putSignal(
                            slot.origin,
                            slot.offset,
                            filled(bytes, round),
                            0,
                            bytes,
                            job.heap(0),
                            slot.signal(),
                            AtomicOp.SET,
                            round << Integer.SIZE | bytes,
                            slot.pe,
                            anyCompletion());
                case 4 -> channel.update(AtomicOp.ADD, WORD, slot.origin, slot.offset, round - old, slot.pe);
                case 5 ->
                    assertEquals(old, channel.fetch(AtomicOp.SWAP, WORD, slot.origin, slot.offset, round, 0, slot.pe));
                case 6 -> {
                    long[] result = {-1};
                    channel.fetchLater(AtomicOp.SWAP, WORD, slot.origin, slot.offset, round, 0, slot.pe, result, 0);
                    checksAfterQuiet.add(() -> assertEquals(old, result[0]));
                }
                default -> {
                    Batch batch = new Batch(PES);
                    batch.add(slot.pe, slot.offset, round, 0);
                    channel.updateAll(AtomicOp.STORE, WORD, slot.origin, batch);
                }
            }
        }

        private void read(Slot slot) {
            int bytes = anySize();
            long[] expected = Arrays.copyOf(slot.model, bytes / WORD);
            long[] read = new long[expected.length];
            switch (random.nextInt(3)) {
                case 0 -> {
                    channel.get(slot.origin, slot.offset, read, 0, bytes, slot.pe, Completion.BLOCKING);
                    assertArrayEquals(expected, read);
                }
                case 1 -> {
                    channel.get(slot.origin, slot.offset, read, 0, bytes, slot.pe, Completion.NONBLOCKING);
                    checksAfterQuiet.add(() -> assertArrayEquals(expected, read));
                }
                default -> {
                    Batch batch = new Batch(PES);
                    for (int word = 0; word < read.length; word++) {
                        batch.add(slot.pe, slot.offset + (long) word * WORD, 0, 0);
                    }
                    channel.loadAll(WORD, slot.origin, batch);
                    Arrays.setAll(read, batch::bits);
                    assertArrayEquals(expected, read);
                }
            }
        }

        private void quiet() {
            channel.quiet();
            checksAfterQuiet.forEach(Runnable::run);
            checksAfterQuiet.clear();
        }

        private int anySize() {
            return SIZES[random.nextInt(SIZES.length)];
        }

        private Completion anyCompletion() {
            return random.nextBoolean() ? Completion.BLOCKING : Completion.NONBLOCKING;
        }
    }
}
