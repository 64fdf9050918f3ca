package dev.jshmem.runtime.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShapesTest {
    private record Point(int x, long y) {}

    private record Renamed(int row, long column) {}

    private record Swapped(long y, int x) {}

    private record Boxed(Integer x, long y) {}

    private record TextFirst(String text, int x) {}

    private record TextLast(int x, String text) {}

    private record Line(Point from, Point to) {}

    private record Mixed(Point from, Renamed to) {}

    private record ByName(Map<String, Long> map) {}

    private record ByNumber(Map<Long, String> map) {}

    private record Chain(int value, Chain next) {}

    private record Even(int value, Odd next) {}

    private record Odd(int value, Even next) {}

    private record Alternating(int value, Other next) {}

    private record Other(long value, Alternating next) {}

    private record Single(int value) {}

    private enum Two {
        A,
        B
    }

    private enum Pair {
        C,
        D
    }

    @Test
    void namesDoNotCount() {
        assertEquals(shape(Point.class), shape(Renamed.class));
        assertEquals(shape(Line.class), shape(Mixed.class));
        assertEquals(shape(Chain.class), shape(Even.class));
        assertEquals(shape(Two.class), shape(Pair.class));
    }

    @Test
    void typesAndTheirOrderDo() {
        List<RuntimeCodec<?>> codecs = Stream.of(
                        Point.class,
                        Swapped.class,
                        Boxed.class,
                        TextFirst.class,
                        TextLast.class,
                        Line.class,
                        ByName.class,
                        ByNumber.class,
                        Chain.class,
                        Alternating.class,
                        Other.class,
                        Single.class,
                        Two.class,
                        Thread.State.class,
                        Integer.class,
                        Float.class,
                        Short.class,
                        Character.class,
                        String.class,
                        byte[].class,
                        boolean[].class,
                        int[].class,
                        int[][].class,
                        Integer[].class)
                .<RuntimeCodec<?>>map(RuntimeCodec::of)
                .toList();
        long own = RuntimeCodec.<byte[]>of(bytes -> bytes, bytes -> bytes).shape();
        LongStream shapes = codecs.stream()
                .flatMapToLong(
                        codec -> LongStream.of(codec.shape(), codec.list().shape()));
        assertEquals(
                2L * codecs.size() + 1,
                LongStream.concat(shapes, LongStream.of(own)).distinct().count());
    }

    private static long shape(Class<?> type) {
        return RuntimeCodec.of(type).shape();
    }
}
