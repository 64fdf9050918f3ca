package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.jshmem.Codec;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.ValueMailbox;
import dev.jshmem.suite.harness.Pe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Mailboxes of values. */
final class ValueMailboxChecks {
    /** More than a ring holds, so that its send must wait. */
    private static final int LONG_BYTES = 150_000;

    private static final Codec<byte[]> BYTES = Codec.of(byte[].class);

    private record Particle(long id, double x, float mass, byte kind) {
        static Particle number(long id) {
            return new Particle(id, id / 3.0, -id, (byte) id);
        }
    }

    /** The message of a stream that has this number. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Part(int stream, int number, byte[] data) {
        static Part of(int stream, int number) {
            return new Part(stream, number, noise(number % 3 == 1 ? LONG_BYTES + stream : stream + number));
        }
    }

    /** Its second accessor runs what the thread has set, once, when the first component has been written. */
    record Meddler(long first, long second) {
        static final ThreadLocal<Runnable> NEXT = new ThreadLocal<>();

        @Override
        public long second() {
            Runnable action = NEXT.get();
            NEXT.remove();
            if (action != null) {
                action.run();
            }
            return second;
        }
    }

    private ValueMailboxChecks() {}

    static void recordsArriveOnceAndInOrder(Pe pe) {
        long[] counts = new long[pe.n];
        try (ValueMailbox<Particle> mailbox = pe.world.createMailbox(
                Codec.of(Particle.class),
                (particle, sender) -> assertEquals(Particle.number(counts[sender]++ * pe.n + sender), particle))) {
            long total = 0;
            for (int round : new int[] {0, 1, 4000}) {
                for (long end = total + round; total < end; total++) {
                    for (int member = 0; member < pe.n; member++) {
                        mailbox.send(Particle.number(total * pe.n + pe.me), member);
                    }
                }
                mailbox.finish();
                for (long count : counts) {
                    assertEquals(total, count);
                }
            }
        }
    }

    /** The sizes lie around one packet and around two. Each array is overwritten as soon as its send returns. */
    static void messagesOfEverySizeKeepTheirOrder(Pe pe) {
        int[] sizes = IntStream.of(0, 8170, 16_355, 3, LONG_BYTES)
                .flatMap(size -> IntStream.range(size, size + (size == LONG_BYTES ? 2 : 24)))
                .toArray();
        int[] next = {0};
        try (ValueMailbox<byte[]> mailbox =
                pe.world.createMailbox(BYTES, (bytes, _) -> assertArrayEquals(noise(sizes[next[0]++]), bytes))) {
            for (int size : sizes) {
                byte[] bytes = noise(size);
                mailbox.send(bytes, pe.right);
                Arrays.fill(bytes, (byte) 0);
            }
            mailbox.finish();
        }
        assertEquals(sizes.length, next[0]);
    }

    /** Three threads send streams 0 to 2 to the right. Handlers pass each on as stream 3 to 5, to the same member. */
    static void longMessagesArriveWholeBesideOtherThreadsAndHandlers(Pe pe) throws Exception {
        int parts = 6;
        int[] next = new int[6];
        List<ValueMailbox<Part>> self = new CopyOnWriteArrayList<>();
        self.add(pe.world.createMailbox(Codec.of(Part.class), (part, _) -> {
            int count = next[part.stream]++;
            assertArrayEquals(Part.of(part.stream, part.number).data, part.data);
            if (part.stream < 3) { // handlers run on any of the threads, so their own messages have no order
                assertEquals(count, part.number);
                self.getFirst().send(Part.of(part.stream + 3, part.number), pe.right);
            }
        }));
        try (ValueMailbox<Part> mailbox = self.getFirst()) {
            IntConsumer send =
                    stream -> IntStream.range(0, parts).forEach(i -> mailbox.send(Part.of(stream, i), pe.right));
            List<FutureTask<Void>> threads =
                    List.of(Pe.spawn(0, () -> send.accept(1)), Pe.spawn(1, () -> send.accept(2)));
            send.accept(0);
            for (FutureTask<Void> thread : threads) {
                thread.get();
            }
            mailbox.finish();
        }
        assertArrayEquals(new int[] {parts, parts, parts, parts, parts, parts}, next);
    }

    /** A value is its length. Encoding refuses 1, decoding the other odd ones, and the handler those that end in 4. */
    static void aFailureLosesOnlyItsOwnMessage(Pe pe) {
        Codec<Integer> codec = Codec.of(
                size -> new byte[refuseIf(size == 1, size)], bytes -> refuseIf(bytes.length % 2 == 1, bytes.length));
        List<Integer> seen = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        try (ValueMailbox<Integer> mailbox =
                pe.world.createMailbox(codec, (size, _) -> seen.add(refuseIf(size % 10 == 4, size)))) {
            assertThrows(ArithmeticException.class, () -> mailbox.send(1, pe.right));
            for (int size : new int[] {2, 3, 4, 6, LONG_BYTES + 1, LONG_BYTES + 4, LONG_BYTES, 8}) {
                succeeds(() -> mailbox.send(size, pe.right), failures);
            }
            while (!succeeds(mailbox::finish, failures)) {
                assertTrue(failures.size() <= 4);
            }
        }
        assertEquals(List.of(2, 6, LONG_BYTES, 8), seen);
        assertEquals(List.of("3", "4", "150001", "150004"), failures);
    }

    /** Encoding a number sends the one below it first, through the same mailbox, and decoding gets from a peer. */
    static void aCodecMayUseTheLibrary(Pe pe) {
        SymmetricLongs hundred = pe.longs(1);
        hundred.setLocal(0, 100);
        pe.shmem.barrierAll();
        List<ValueMailbox<Long>> self = new ArrayList<>();
        Codec<Long> codec = Codec.of(
                number -> {
                    if (number > 0) {
                        self.getFirst().send(number - 1, pe.right);
                    }
                    return new byte[] {number.byteValue()};
                },
                bytes -> bytes[0] + hundred.get(0, pe.left));
        List<Long> seen = new ArrayList<>();
        self.add(pe.world.createMailbox(codec, (number, _) -> seen.add(number)));
        try (ValueMailbox<Long> mailbox = self.getFirst()) {
            mailbox.send(4L, pe.right);
            mailbox.finish();
        }
        assertEquals(List.of(100L, 101L, 102L, 103L, 104L), seen);
    }

    /** A record of primitives is written straight into the packet, which these accessors then need themselves. */
    static void anAccessorMayThrowSendPollOrFinish(Pe pe) {
        List<Long> seen = new ArrayList<>();
        try (ValueMailbox<Meddler> mailbox = pe.world.createMailbox(Codec.of(Meddler.class), (meddler, _) -> {
            assertEquals(-meddler.first, meddler.second);
            seen.add(meddler.first);
        })) {
            LongConsumer send = number -> mailbox.send(new Meddler(number, -number), pe.right);
            send.accept(0);
            Meddler.NEXT.set(() -> refuseIf(true, 0));
            assertThrows(ArithmeticException.class, () -> send.accept(-1));
            Meddler.NEXT.set(() -> send.accept(1));
            send.accept(2);
            Meddler.NEXT.set(mailbox::poll);
            send.accept(3);
            Meddler.NEXT.set(mailbox::finish);
            send.accept(4);
            Meddler.NEXT.set(() -> LongStream.range(5, 2000).forEach(send));
            send.accept(2000);
            mailbox.finish();
        }
        assertEquals(LongStream.rangeClosed(0, 2000).boxed().toList(), seen);
    }

    static void misuseOfAValueMailboxIsRefused(Pe pe) {
        pe.assertRefuses(
                IllegalArgumentException.class,
                "Codec.of",
                () -> pe.world.createMailbox((Codec<String>) () -> null, (_, _) -> {}));
        ValueMailbox<byte[]> mailbox = pe.world.createMailbox(BYTES, (_, _) -> fail("nothing was sent"));
        pe.assertRefuses(NullPointerException.class, "send: a value is null", () -> mailbox.send(null, pe.me));
        pe.assertRefuses(IllegalArgumentException.class, "no PE -1", () -> mailbox.send(new byte[1], -1));
        pe.assertRefuses(IllegalArgumentException.class, "no PE " + pe.n, () -> mailbox.send(new byte[1], pe.n));
        try (ValueMailbox<Long> fixed =
                pe.world.createMailbox(Codec.of(Long.class), (one, _) -> assertEquals(1, one))) {
            fixed.send(1L, pe.me);
            pe.assertRefuses(NullPointerException.class, "send: a value is null", () -> fixed.send(null, pe.me));
            pe.assertRefuses(IllegalArgumentException.class, "no PE " + pe.n, () -> fixed.send(2L, pe.n));
            fixed.finish();
        }
        mailbox.finish();
        mailbox.close();
        mailbox.close();
        pe.assertRefuses(IllegalStateException.class, "closed", () -> mailbox.send(new byte[1], pe.me));
        pe.assertRefuses(IllegalStateException.class, "closed", mailbox::finish);
    }

    private static int refuseIf(boolean refused, int size) {
        if (refused) {
            throw new ArithmeticException(Integer.toString(size));
        }
        return size;
    }

    private static boolean succeeds(Runnable call, List<String> failures) {
        try {
            call.run();
            return true;
        } catch (ArithmeticException e) {
            failures.add(e.getMessage());
            return false;
        }
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(size).nextBytes(bytes);
        return bytes;
    }
}
