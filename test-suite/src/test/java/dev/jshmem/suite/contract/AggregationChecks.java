package dev.jshmem.suite.contract;

import static dev.jshmem.suite.harness.Api.call;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Mailbox;
import dev.jshmem.Reduction;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.function.Executable;

/** Mailboxes, gathers and scatters. */
final class AggregationChecks {
    /** More than a ring holds, so that senders must wait for credits. */
    private static final int MANY = 10_000;

    private AggregationChecks() {}

    static void messagesArriveOnceAndInOrderAndInTheirOwnRound(Pe pe) {
        try (Team reversed = pe.world.splitStrided(pe.n - 1, -1, pe.n).orElseThrow()) {
            int me = reversed.myPe();
            long[] counts = new long[pe.n];
            Mailbox.Handler next = (value, sender) -> assertEquals(counts[sender]++ * pe.n + sender - 7, value);
            try (Mailbox mailbox = reversed.createMailbox(next)) {
                long total = 0;
                for (int round : new int[] {0, 1, 1023, 1024, 0, MANY}) {
                    for (long end = total + round; total < end; total++) {
                        for (int member = 0; member < pe.n; member++) {
                            mailbox.send(total * pe.n + me - 7, member);
                        }
                    }
                    mailbox.finish();
                    for (long count : counts) {
                        assertEquals(total, count);
                    }
                }
            }
        }
    }

    /** One message is under way at a time, and every other member is idle in its finish. */
    static void finishOutlastsAChainOfHandlers(Pe pe) {
        Relay relay = new Relay(pe, 1);
        if (pe.me == pe.n - 1) {
            relay.mailbox.send(40, 0);
        }
        assertEquals(41, relay.finish());
    }

    /** The handlers all send at once, more than the rings hold, and enough to stall the team. */
    static void handlersMayMultiplyMessages(Pe pe) {
        Relay relay = new Relay(pe, 8);
        relay.mailbox.send(6, pe.right);
        assertEquals(pe.n * ((1L << 21) - 1) / 7, relay.finish());
    }

    static void aHandlerMayAnswerThroughAnotherMailbox(Pe pe) {
        long[] sum = {0};
        try (Mailbox answers = pe.world.createMailbox((value, _) -> sum[0] += value);
                Mailbox questions = pe.world.createMailbox((value, sender) -> answers.send(2 * value, sender))) {
            for (int i = 1; i <= 3 * MANY; i++) {
                questions.send(i, i % 3 == 0 ? pe.left : pe.right);
            }
            questions.finish();
            answers.finish();
        }
        assertEquals(3L * MANY * (3 * MANY + 1), sum[0]);
    }

    static void anyThreadMaySend(Pe pe) throws Exception {
        long[] counts = new long[4];
        try (Mailbox mailbox =
                pe.world.createMailbox((value, _) -> assertEquals(counts[(int) value % 4]++, value / 4))) {
            List<FutureTask<Void>> threads = new ArrayList<>();
            for (int thread = 3; thread >= 0; thread--) {
                int number = thread;
                Runnable sends = () -> {
                    for (long i = 0; i < MANY; i++) {
                        mailbox.send(4 * i + number, pe.right);
                    }
                };
                if (thread > 0) {
                    threads.add(Pe.spawn(thread, sends));
                } else {
                    sends.run();
                }
            }
            for (FutureTask<Void> thread : threads) {
                thread.get();
            }
            mailbox.finish();
        }
        assertArrayEquals(new long[] {MANY, MANY, MANY, MANY}, counts);
    }

    static void finishCompletesWhatHandlersPut(Pe pe) {
        SymmetricLongs array = pe.longs(1);
        try (Mailbox mailbox = pe.world.createMailbox((value, sender) -> array.put(0, value + 1, sender))) {
            mailbox.send(pe.me, pe.right);
            mailbox.finish();
        }
        assertEquals(pe.me + 1, array.getLocal(0));
    }

    static void aHandlersExceptionLosesNoOtherMessage(Pe pe) {
        List<Long> seen = new ArrayList<>();
        try (Mailbox mailbox = pe.world.createMailbox((value, _) -> seen.add(6 / value))) {
            for (long value : new long[] {1, 0, 2, 3}) {
                mailbox.send(value, pe.right);
            }
            pe.shmem.syncAll(); // so that nothing has left, or been handled, before a finish
            assertThrows(ArithmeticException.class, mailbox::finish);
            mailbox.finish();
        }
        assertEquals(List.of(6L, 3L, 2L), seen);
    }

    static void misuseOfAMailboxIsRefused(Pe pe) {
        List<Mailbox> self = new ArrayList<>();
        self.add(pe.world.createMailbox((_, _) -> {
            pe.assertRefuses(IllegalStateException.class, "a handler called it", self.getFirst()::finish);
            pe.assertRefuses(IllegalStateException.class, "a handler called it", self.getFirst()::close);
        }));
        Mailbox mailbox = self.getFirst();
        mailbox.send(0, pe.me);
        pe.assertRefuses(IllegalArgumentException.class, "no PE -1", () -> mailbox.send(0, -1));
        pe.assertRefuses(IllegalArgumentException.class, "no PE " + pe.n, () -> mailbox.send(0, pe.n));
        mailbox.finish();
        mailbox.close();
        mailbox.close();
        pe.assertRefuses(IllegalStateException.class, "closed", () -> mailbox.send(0, pe.me));
        pe.assertRefuses(IllegalStateException.class, "closed", mailbox::finish);
    }

    /** Each PE owns every n-th element everywhere. There are more elements than one batch or one message holds. */
    static void scatterAndGatherReachEveryPe(Pe pe, Type type) {
        int count = pe.configuration.parameters.containsKey("spml_lazy") ? 60 * pe.n : MANY;
        SymmetricArray<?> array = pe.array(type, (long) count * pe.n + 2).slice(1, (long) count * pe.n);
        long[] indices = new long[count + 1];
        int[] pes = new int[count + 1];
        Object values = type.newArray(count + 1);
        for (int i = 0; i < count; i++) {
            indices[i] = (long) (count - 1 - i) * pe.n + pe.me;
            pes[i] = i * 7 / 3 % pe.n;
            Array.set(values, i, type.value((i + pe.me) % 50 - 25));
        }
        indices[count] = -1; // beyond the count, so never looked at
        Map<String, Long> before = pe.shmem.counters();
        call(array, "scatter", indices, values, count, pes);
        pe.shmem.barrierAll();
        int factor = type.hasAtomics() ? 2 : 1;
        if (type.hasAtomics()) {
            call(array, "scatterAdd", indices, values, count, pes);
            pe.shmem.barrierAll();
        }
        Object local = call(array, "toArray");
        Object gathered = type.newArray(count + 1);
        call(array, "gather", indices, gathered, count, pes);
        for (int i = 0; i < count; i++) {
            assertEquals(type.value(factor * ((i + pe.me) % 50 - 25)), Array.get(gathered, i));
            for (int origin = 0; origin < pe.n; origin++) {
                Object expected = type.value(pes[i] == pe.me ? factor * ((i + origin) % 50 - 25) : 0);
                assertEquals(expected, Array.get(local, (count - 1 - i) * pe.n + origin));
            }
        }
        if (count == MANY) {
            Map<String, Long> after = pe.shmem.counters();
            for (String single : List.of("send.put", "send.get", "send.atomic")) {
                assertTrue(after.get(single) - before.get(single) < 200, "they travel in batches, but " + after);
            }
        }
    }

    static void scatterAddsToOneElementAllCount(Pe pe, Type type) {
        if (type.hasAtomics()) {
            SymmetricArray<?> array = pe.array(type, 1);
            call(array, "scatterAdd", new long[3], type.arrayOf(1, 2, 4), new int[3]);
            pe.shmem.barrierAll();
            assertEquals(type.value(7.0 * pe.n), call(array, "get", 0, 0));
        }
    }

    /**
     * Long enough to be combined for each element. The operands differ so much in size that floats would round otherwise in
     * any other order or grouping, and integers overflow. Each PE has three elements of its own everywhere.
     */
    static void aLongScatterAddGivesTheBitsOfSingleAdds(Pe pe, Type type) {
        if (!type.hasAtomics() || (type.isFloating() && pe.configuration.parameters.containsKey("spml_lazy"))) {
            return; // held back, single adds may be applied in any order
        }
        int count = Math.max(1100, 12 * pe.n * pe.n);
        SymmetricArray<?> array = pe.array(type, 3L * pe.n + 1).slice(1, 3L * pe.n);
        SplittableRandom random = new SplittableRandom(pe.me);
        long[] indices = random.longs(count + 1, 3L * pe.me, 3L * pe.me + 3).toArray();
        int[] pes = random.ints(count + 1, 0, pe.n).toArray();
        Object values = type.newArray(count + 1);
        long[][] expected = new long[pe.n][3];
        for (int call = 0; call < 2; call++) {
            for (int i = 0; i < count; i++) {
                long bits = type.isFloating()
                        ? type.bits(Math.scalb(random.nextDouble(-1, 1), random.nextInt(40)))
                        : random.nextLong();
                Array.set(values, i, type.box(bits));
                int element = (int) (indices[i] % 3);
                expected[pes[i]][element] = type.combine(Reduction.SUM, expected[pes[i]][element], bits);
            }
            indices[count] = 3L * pe.n;
            pe.assertRefuses(
                    IndexOutOfBoundsException.class,
                    "scatterAdd: index " + indices[count],
                    () -> call(array, "scatterAdd", indices, values, pes));
            call(array, "scatterAdd", indices, values, count, pes);
            pe.shmem.quiet();
        }
        for (int target = 0; target < pe.n; target++) {
            for (int element = 0; element < 3; element++) {
                assertEquals(type.box(expected[target][element]), call(array, "get", 3 * pe.me + element, target));
            }
        }
    }

    static void longScatterAddsToTheSameElementsAllCount(Pe pe, Type type) {
        if (type.hasAtomics() && !pe.configuration.parameters.containsKey("spml_lazy")) {
            int count = 40_000; // more than floats are sorted at a time
            SymmetricArray<?> array = pe.array(type, 2);
            long[] indices = LongStream.range(0, count).map(i -> i % 2).toArray();
            Object ones =
                    type.arrayOf(DoubleStream.generate(() -> 1).limit(count).toArray());
            pe.shmem.barrierAll();
            call(array, "scatterAdd", indices, ones, new int[count]);
            call(array, "atomicAdd", 1, type.value(1), 0);
            pe.shmem.barrierAll();
            assertEquals(type.value(pe.n * count / 2.0), call(array, "get", 0, 0));
            assertEquals(type.value(pe.n * (count / 2.0 + 1)), call(array, "get", 1, 0));
        }
    }

    /** In an array of a mebibyte, some elements at a time are loaded before they are updated. */
    static void aScatterAddToALargeArrayAddsEachOperandOnce(Pe pe, Type type) {
        if (type.hasAtomics()) {
            int length = 1 << 18;
            int count = 300;
            SymmetricArray<?> array = pe.array(type, length);
            long[] indices =
                    LongStream.range(0, count).map(i -> length - 1 - 7 * i).toArray();
            int[] pes = IntStream.range(0, count).map(i -> i % pe.n).toArray();
            Object values = type.arrayOf(
                    IntStream.rangeClosed(1, count).asDoubleStream().toArray());
            call(array, "scatterAdd", indices, values, pes);
            pe.shmem.barrierAll();
            Object local = call(array, "toArray");
            for (int i = 0; i < count; i++) {
                assertEquals(type.value(pes[i] == pe.me ? (i + 1.0) * pe.n : 0), Array.get(local, (int) indices[i]));
            }
        }
    }

    static void oneBadElementStopsAWholeScatterOrGather(Pe pe, Type type) {
        SymmetricArray<?> array = pe.array(type, 4);
        Object ones = type.arrayOf(1, 1);
        int[] right = {pe.right, pe.right};
        for (String method : List.of("gather", "scatter", "scatterAdd").subList(0, type.hasAtomics() ? 3 : 2)) {
            for (long bad : new long[] {-1, 4, Long.MIN_VALUE, 1L << 61}) {
                Executable outside = () -> call(array, method, new long[] {0, bad}, ones, right);
                pe.assertRefuses(IndexOutOfBoundsException.class, method + ": index " + bad, outside);
            }
            Executable noPe = () -> call(array, method, new long[2], ones, new int[] {pe.right, pe.n});
            pe.assertRefuses(IllegalArgumentException.class, "no PE " + pe.n, noPe);
            pe.assertRefuses(
                    IndexOutOfBoundsException.class,
                    "values",
                    () -> call(array, method, new long[3], ones, new int[3]));
            pe.assertRefuses(
                    IndexOutOfBoundsException.class, "PEs", () -> call(array, method, new long[2], ones, new int[1]));
            pe.assertRefuses(
                    IndexOutOfBoundsException.class, "-1", () -> call(array, method, new long[2], ones, -1, right));
        }
        pe.shmem.barrierAll();
        assertEquals(Call.show(type.arrayOf(1, 1)), Call.show(ones));
        assertEquals(Call.show(type.newArray(4)), Call.show(call(array, "toArray")));
    }

    /** Each message above 0 begets some that are one less. */
    private static final class Relay implements Mailbox.Handler {
        final Mailbox mailbox;
        private final Pe pe;
        private final int offspring;
        private long handled;

        Relay(Pe pe, int offspring) {
            this.pe = pe;
            this.offspring = offspring;
            mailbox = pe.world.createMailbox(this);
        }

        @Override
        public void receive(long value, int sender) {
            handled++;
            for (int i = 0; value > 0 && i < offspring; i++) {
                mailbox.send(value - 1, (pe.right + i) % pe.n);
            }
        }

        /** Returns how many the whole job has handled. */
        long finish() {
            mailbox.finish();
            mailbox.close();
            return pe.world.reduceLong(Reduction.SUM, handled);
        }
    }
}
