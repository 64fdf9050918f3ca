package dev.jshmem.runtime.codec;

import static dev.jshmem.runtime.codec.Coding.copy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"ArrayRecordComponent", "GetClassOnEnum"})
class RoundTripTest {
    private record Flat(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

    private record Tree(String name, int weight, List<Tree> children, Map<Thread.State, Flat> notes) {}

    private record Boxes(Boolean z, Byte b, Short s, Character c, Integer i, Long l, Float f, Double d) {}

    private record Reals(float f, double d, Float boxed, float[] floats, double[] doubles) {}

    private record Table(Map<String, Integer> rows) {}

    private record Generic(List<String>[] lists, Tag<Thread> tag, int... rest) {}

    @SuppressWarnings("UnusedTypeParameter")
    private record Tag<T>(long id) {}

    private record Empty() {}

    private record Positive(int value, String name) {
        Positive {
            if (value < 0) {
                throw new ArithmeticException("constructor");
            }
        }

        @Override
        public String name() {
            return name.trim();
        }
    }

    private enum Operator {
        PLAIN,
        WITH_BODY {}
    }

    @Test
    void aRecordOfPrimitivesHasAFixedSizeWithNoPadding() {
        Flat flat = new Flat(true, (byte) -2, (short) -3, '\uFFFE', -5, Long.MIN_VALUE, 7.5f, -8.25);
        RuntimeCodec<Flat> codec = RuntimeCodec.of(Flat.class);
        assertEquals(30, codec.fixedBytes());
        assertEquals(flat, copy(codec, flat));
        byte[] bytes = new byte[33];
        codec.encodeAt(flat, bytes, 3);
        assertEquals(flat, codec.decodeAt(bytes, 3));
    }

    @Test
    void aRecursiveRecordKeepsItsNulls() {
        Flat flat = new Flat(false, (byte) 1, (short) 2, 'c', 4, 5, 6, 7);
        Tree leaf = new Tree(null, 2, null, Map.of(Thread.State.NEW, flat));
        Tree tree = new Tree("r\u00e9\uD800", 1, Arrays.asList(leaf, null, leaf), Map.of());
        assertEquals(tree, copy(Tree.class, tree));
    }

    @Test
    void boxesTravelAloneAndAsComponents() {
        for (Object box : List.of(true, (byte) -1, (short) -2, '\uD800', -4, -5L, 6f, -0.0)) {
            assertEquals(box, copyAs(box.getClass(), box));
        }
        Boxes full = new Boxes(false, (byte) 1, (short) 2, 'c', 4, 5L, 6f, 7.0);
        Boxes nulls = new Boxes(null, null, null, null, null, null, null, null);
        assertEquals(List.of(full, nulls), copy(RuntimeCodec.of(Boxes.class).list(), List.of(full, nulls)));
    }

    @Test
    void everyKindOfArrayKeepsItsClassAndElements() {
        Object[] arrays = {
            new boolean[] {true, false, true},
            new byte[] {-1, 2},
            new short[] {-1, 2},
            new char[] {'\uDC00', 'a'},
            new int[] {-1, 2},
            new long[] {Long.MIN_VALUE, 2},
            new float[] {-1, 2},
            new double[] {-1, 2},
            new long[0],
            new Long[] {1L, null},
            new String[][] {{"a", null}, null, {}},
            new int[][][] {{{1}, {}}, {null}},
            new Operator[] {Operator.WITH_BODY, null},
            new Empty[] {new Empty()}
        };
        for (Object array : arrays) {
            Object copy = copyAs(array.getClass(), array);
            assertEquals(array.getClass(), copy.getClass());
            assertArrayEquals(new Object[] {array}, new Object[] {copy});
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void genericArraysTagsAndVarargsAreComponents() {
        List<String>[] lists = (List<String>[]) new List<?>[] {List.of("a"), null};
        Generic copy = copy(Generic.class, new Generic(lists, new Tag<>(7), 1, 2));
        assertArrayEquals(lists, copy.lists);
        assertEquals(7, copy.tag.id);
        assertArrayEquals(new int[] {1, 2}, copy.rest);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 63, 64, 256, 257, 65_536})
    void aStringKeepsEveryChar(int length) {
        StringBuilder text = new StringBuilder();
        IntStream.range(0, length).forEach(c -> text.append((char) c));
        assertEquals(text.toString(), copy(String.class, text.toString()));
    }

    @Test
    void aNanKeepsItsBits() {
        float f = Float.intBitsToFloat(0xFFC01234);
        double d = Double.longBitsToDouble(0xFFF8000000001234L);
        Reals copy = copy(Reals.class, new Reals(f, d, f, new float[] {f}, new double[] {d}));
        for (float each : new float[] {copy.f, copy.boxed, copy.floats[0]}) {
            assertEquals(0xFFC01234, Float.floatToRawIntBits(each));
        }
        for (double each : new double[] {copy.d, copy.doubles[0], copy(Double.class, d)}) {
            assertEquals(0xFFF8000000001234L, Double.doubleToRawLongBits(each));
        }
    }

    @Test
    void aMapKeepsItsOrderAndItsNulls() {
        Map<String, Integer> rows = new LinkedHashMap<>();
        Arrays.asList("z", null, "a", "m").forEach(key -> rows.put(key, key == null ? 1 : 2));
        rows.put("a", null);
        Map<String, Integer> copy = copy(Table.class, new Table(rows)).rows;
        assertEquals(new ArrayList<>(rows.entrySet()), new ArrayList<>(copy.entrySet()));
    }

    @Test
    void anEnumConstantMayHaveABody() {
        assertSame(Operator.WITH_BODY, copy(Operator.class, Operator.WITH_BODY));
        assertSame(Operator.WITH_BODY, copyAs(Operator.WITH_BODY.getClass(), Operator.WITH_BODY));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 127, 128, 129, 300})
    void valuesOfAFixedSizeAreCountedByTheirBytes(int count) {
        List<Integer> numbers = IntStream.range(0, count).boxed().toList();
        assertEquals(numbers, copyAll(RuntimeCodec.of(Integer.class), numbers));
        List<Empty> empties = Collections.nCopies(count, new Empty());
        assertEquals(empties, copyAll(RuntimeCodec.of(Empty.class), empties));
    }

    @Test
    void theProgramsFunctionsGetTheirOwnBytesAndNoNull() {
        RuntimeCodec<Integer> lengths = RuntimeCodec.of(byte[]::new, bytes -> bytes.length);
        assertEquals(Arrays.asList(0, null, 200), copy(lengths.list(), Arrays.asList(0, null, 200)));
        assertEquals(
                "PE 3: route: the codec's encode returned null. Return an array.",
                assertThrows(NullPointerException.class, () -> copy(RuntimeCodec.of(_ -> null, _ -> ""), ""))
                        .getMessage());
        assertThrows(NullPointerException.class, () -> copy(RuntimeCodec.of(_ -> new byte[0], _ -> null), ""));
    }

    @Test
    void aRecordsOwnAccessorAndConstructorRunAndMayThrow() {
        RuntimeCodec<Positive> codec = RuntimeCodec.of(Positive.class);
        Positive padded = new Positive(1, " a ");
        assertEquals(padded.name(), copy(codec, padded).name);

        Encoder out = Coding.encoder();
        codec.encode(new Positive(1, "a"), out);
        int size = out.size();
        assertNull(assertThrows(NullPointerException.class, () -> codec.encode(new Positive(1, null), out))
                .getCause());
        assertEquals(size, out.size());

        byte[] negative = Coding.encode(codec, new Positive(1, "a"));
        negative[3] = -1;
        assertThrows(ArithmeticException.class, () -> codec.decode(Coding.decoder(negative)));
    }

    private static <V> V copyAs(Class<V> type, Object value) {
        return copy(type, type.cast(value));
    }

    private static <V> List<V> copyAll(RuntimeCodec<V> codec, List<V> values) {
        Encoder out = Coding.encoder();
        values.forEach(value -> codec.encode(value, out));
        List<V> copies = new ArrayList<>();
        codec.decodeAll(Coding.decoder(Arrays.copyOf(out.bytes(), out.size())), copies);
        return copies;
    }
}
