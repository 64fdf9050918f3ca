package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Codec;
import dev.jshmem.Reduction;
import dev.jshmem.ShmemException;
import dev.jshmem.Team;
import dev.jshmem.suite.harness.Pe;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** The traps of the collectives on values. */
@SuppressWarnings("StreamToIterable") // route must do with one pass
final class ValueChecks {
    private record Node(List<Node> children) {}

    private static final Codec<String> STRINGS = Codec.of(String.class);
    private static final Codec<Integer> INTS = Codec.of(Integer.class);
    private static final Codec<byte[]> BYTES = Codec.of(byte[].class);

    /** Three pieces and a bit, so that both places for a piece are used again. */
    private static final int LARGE = 400_000;

    private ValueChecks() {}

    static void whatArrivesIsACopyInANewList(Pe pe) {
        byte[] own = {(byte) pe.me};
        assertNotSame(own, pe.world.broadcast(BYTES, own, 0));
        assertNotSame(own, pe.world.scatter(BYTES, Collections.nCopies(pe.n, own), 0));
        assertNotSame(own, pe.world.reduce(BYTES, (first, _) -> first, own));
        for (List<byte[]> list : List.of(
                pe.world.allGather(BYTES, own),
                pe.world.gather(BYTES, own, 0),
                pe.world.alltoall(BYTES, Collections.nCopies(pe.n, own)),
                pe.world.route(BYTES, List.of(own), _ -> 0))) {
            list.forEach(arrived -> assertNotSame(own, arrived));
            assertTrue(list.add(own));
        }
    }

    static void onlyTheRootNeedsAValue(Pe pe) {
        int root = pe.n - 1;
        assertEquals("", pe.world.broadcast(STRINGS, pe.me == root ? "" : null, root));
        assertEquals(pe.me, pe.world.scatter(INTS, pe.me == root ? each(pe, i -> i) : null, root));
    }

    static void anOperatorMayChangeItsOperands(Pe pe) {
        List<Integer> own = new ArrayList<>(List.of(pe.me));
        List<Integer> all = pe.world.reduce(
                INTS.list(),
                (left, right) -> {
                    left.addAll(right);
                    right.clear();
                    return left;
                },
                own);
        assertEquals(each(pe, i -> i), all);
        assertEquals(List.of(pe.me), own);
    }

    /** Only a ring of the messages is large, so members skip different steps. */
    static void largeMessagesPassBesideSmallOnes(Pe pe) {
        List<byte[]> got = pe.world.alltoall(BYTES, each(pe, to -> noise(pe.me + to, to == pe.right ? LARGE : to)));
        for (int from = 0; from < pe.n; from++) {
            assertArrayEquals(noise(from + pe.me, from == pe.left ? LARGE : pe.me), got.get(from));
        }
        int root = pe.n / 2;
        byte[] own = noise(pe.me, pe.me % 3 == 1 ? LARGE : 300);
        List<byte[]> gathered = pe.world.gather(BYTES, own, root);
        assertArrayEquals(own, pe.world.scatter(BYTES, gathered, root));
        assertArrayEquals(own, pe.world.allGather(BYTES, own).get(pe.me));
        assertArrayEquals(noise(root, LARGE), pe.world.broadcast(BYTES, noise(pe.me, LARGE), root));
        assertArrayEquals(noise(pe.n - 1, LARGE), pe.world.reduce(BYTES, (_, last) -> last, noise(pe.me, LARGE)));
    }

    /** More than a batch, all for one member, and then fewer in the same buffers. */
    static void routedValuesKeepTheirOrder(Pe pe) {
        for (int count : new int[] {1000, 128, 0, 3}) {
            List<Integer> own =
                    IntStream.range(pe.me * count, (pe.me + 1) * count).boxed().toList();
            List<Integer> all =
                    IntStream.range(0, pe.me == 0 ? pe.n * count : 0).boxed().toList();
            assertEquals(all, pe.world.route(INTS, own, _ -> 0));
            assertEquals(all, pe.world.route(INTS, new ArrayList<>(own), _ -> 0));
        }
    }

    static void theFunctionKeepsInStepWithTheIterable(Pe pe) {
        int[] target = new int[1];
        Stream<Integer> values = IntStream.range(0, pe.n).mapToObj(member -> target[0] = member);
        assertEquals(Collections.nCopies(pe.n, pe.me), pe.world.route(INTS, values::iterator, _ -> target[0]));
    }

    static void anIterableMayFillOneArrayAgain(Pe pe) {
        byte[] reused = new byte[1];
        Stream<byte[]> values = IntStream.range(0, 3).mapToObj(i -> {
            reused[0] = (byte) i;
            return reused;
        });
        assertArrayEquals(
                new byte[][] {{0}, {1}, {2}},
                pe.world.route(BYTES, values::iterator, _ -> pe.right).toArray());
    }

    static void aBadArgumentOnOneMemberIsItsOwnException(Pe pe) {
        Team world = pe.world;
        int last = pe.n - 1;
        boolean bad = pe.me == last;
        String value = bad ? null : "x";
        List<String> values = Collections.nCopies(pe.n, "x");
        Class<NullPointerException> isNull = NullPointerException.class;
        Class<IllegalArgumentException> isBad = IllegalArgumentException.class;
        refuses(pe, last, isNull, "a value is null", () -> world.broadcast(STRINGS, value, last));
        refuses(pe, last, isNull, "a value is null", () -> world.allGather(STRINGS, value));
        refuses(pe, last, isNull, "a value is null", () -> world.gather(STRINGS, value, 0));
        refuses(pe, last, isNull, "a value is null", () -> world.reduce(STRINGS, String::concat, value));
        refuses(pe, last, isNull, "a value is null", () -> world.route(STRINGS, Collections.singleton(value), _ -> 0));
        refuses(pe, last, isNull, "list of values is null", () -> world.scatter(STRINGS, null, last));
        refuses(pe, last, isNull, "operator is null", () -> world.reduce(STRINGS, bad ? null : String::concat, "x"));
        refuses(pe, last, isNull, "codec is null", () -> world.allGather(bad ? null : STRINGS, "x"));
        refuses(pe, last, isBad, "no PE -1", () -> world.broadcast(STRINGS, "x", bad ? -1 : 0));
        refuses(pe, last, isBad, "no PE " + pe.n, () -> world.gather(STRINGS, "x", bad ? pe.n : 0));
        refuses(pe, last, isBad, "no PE " + pe.n, () -> world.scatter(STRINGS, values, bad ? pe.n : 0));
        refuses(pe, last, isBad, "no PE " + pe.n, () -> world.route(STRINGS, values, _ -> bad ? pe.n : 0));
        refuses(pe, last, isBad, "0 values", () -> world.alltoall(STRINGS, bad ? List.of() : values));
        refuses(pe, last, isBad, "0 values", () -> world.scatter(STRINGS, List.of(), last));
    }

    static void aValueThatContainsItselfIsRefused(Pe pe) {
        Node node = new Node(new ArrayList<>());
        if (pe.me == 0) {
            node.children.add(node);
        }
        refuses(
                pe,
                0,
                IllegalArgumentException.class,
                "allGather: a value contains itself",
                () -> pe.world.allGather(Codec.of(Node.class), node));
    }

    static void whatAFunctionThrowsComesOutOnItsMember(Pe pe) {
        int last = pe.n - 1;
        Error error = new AssertionError("broken \u00e9");
        Function<String, String> risk = text -> {
            if (pe.me == last) {
                throw error;
            }
            return text;
        };
        Codec<String> badEncode = Codec.of(risk.andThen(ValueChecks::encode), ValueChecks::decode);
        throwsOn(pe, last, error, () -> pe.world.gather(badEncode, "x", 0));
        throwsOn(
                pe,
                last,
                error,
                () -> pe.world.route(
                        STRINGS, List.of("x"), text -> risk.apply(text).length() - 1));
        throwsOn(pe, last, error, () -> pe.world.route(STRINGS, Stream.of("x").map(risk)::iterator, _ -> 0));

        Codec<String> badDecode = Codec.of(ValueChecks::encode, risk.compose(ValueChecks::decode));
        if (pe.me == last) {
            assertSame(error, assertThrows(Error.class, () -> pe.world.broadcast(badDecode, "x", 0)));
        } else {
            assertEquals("x", pe.world.broadcast(badDecode, "x", 0));
        }
    }

    /** The last member's value is folded in by one member, which may be in the middle of the tree. */
    static void anOperatorThatThrowsStopsTheFoldForAll(Pe pe) {
        if (pe.n == 1) {
            return;
        }
        RuntimeException thrown = assertThrows(
                RuntimeException.class,
                () -> pe.world.reduce(INTS, (left, right) -> left / (right - (pe.n - 1)), pe.me));
        List<Boolean> own = pe.world.allGather(Codec.of(Boolean.class), thrown instanceof ArithmeticException);
        assertEquals(1, Collections.frequency(own, true));
        if (!own.get(pe.me)) {
            assertEquals(ShmemException.class, thrown.getClass());
            assertTrue(thrown.getMessage().contains("PE " + own.indexOf(true) + " threw java.lang.Arithmetic"));
        }
    }

    /** The others are in a call on another team, so the function's collective could never end. */
    static void aFunctionCannotCallACollective(Pe pe) {
        try (Team team = pe.world.splitStrided(0, 1, pe.n).orElseThrow()) {
            Class<IllegalStateException> refusal = IllegalStateException.class;
            refuses(
                    pe,
                    0,
                    refusal,
                    "passed to route cannot",
                    () -> team.route(
                            INTS,
                            List.of(pe.me),
                            me -> me == 0 ? pe.world.allGather(INTS, 0).size() : 0));
            Codec<String> meeting = Codec.of(ValueChecks::encode, _ -> "" + pe.world.reduceInt(Reduction.SUM, 1));
            if (pe.me == 0) {
                pe.assertRefuses(refusal, "passed to gather cannot", () -> team.gather(meeting, "x", 0));
            } else {
                assertEquals(List.of(), team.gather(meeting, "x", 0));
            }
            if (pe.n > 1) {
                refuses(
                        pe,
                        0,
                        refusal,
                        "passed to reduce cannot",
                        () -> team.reduce(
                                INTS,
                                (left, _) -> {
                                    if (pe.me == 0) {
                                        pe.world.barrierNb().await();
                                    }
                                    return left;
                                },
                                1));
            }
        }
    }

    static void aFailureNamesThePeByItsNumberInTheWorld(Pe pe) {
        try (Team reversed = pe.world.splitStrided(pe.n - 1, -1, pe.n).orElseThrow()) {
            String value = reversed.myPe() == 0 ? null : "x";
            refuses(pe, pe.n - 1, NullPointerException.class, "null", () -> reversed.allGather(STRINGS, value));
        }
    }

    static void anyThreadMayCall(Pe pe) throws ExecutionException, InterruptedException {
        for (int kind = 0; kind < 2; kind++) {
            Pe.spawn(kind, () -> assertEquals(each(pe, i -> i), pe.world.allGather(INTS, pe.me)))
                    .get();
        }
    }

    private static void refuses(Pe pe, int culprit, Class<? extends Throwable> own, String words, Executable call) {
        if (pe.me == culprit) {
            pe.assertRefuses(own, words, call);
        } else {
            pe.assertRefuses(
                    ShmemException.class, "PE " + culprit + " threw " + own.getName() + ": PE " + culprit, call);
        }
    }

    private static void throwsOn(Pe pe, int culprit, Error error, Executable call) {
        if (pe.me == culprit) {
            assertSame(error, assertThrows(Error.class, call));
        } else {
            pe.assertRefuses(ShmemException.class, "PE " + culprit + " threw " + error, call);
        }
    }

    private static <T> List<T> each(Pe pe, IntFunction<T> make) {
        return IntStream.range(0, pe.n).mapToObj(make).toList();
    }

    private static byte[] noise(int seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    private static byte[] encode(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String decode(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
