package dev.jshmem.runtime.codec;

import static dev.jshmem.runtime.codec.Coding.copy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoundTripTest {
    private record Flat(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

    private record Tree(String name, int weight, List<Tree> children, Map<Thread.State, Flat> notes) {}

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
}
