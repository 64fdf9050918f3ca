package dev.jshmem.runtime.codec;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.jshmem.ShmemException;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Whatever the bytes, a decoder gives a value or its own exception, and allocates in proportion to them. */
@SuppressWarnings("ArrayRecordComponent")
class DecoderFuzzTest {
    record Empty() {}

    record Tree(char mark, String name, List<Tree> children, Map<Integer, Thread.State> states, List<Empty> empties) {}

    record Nest(List<Nest> list, Nest[] array, Map<Long, Nest> map) {}

    /** The most is for an empty map, which is two bytes and one object of 64. */
    private static final int BYTES_PER_BYTE = 64;

    /** An exception, with a stack trace through JUnit and a thousand levels. */
    private static final int REFUSAL_BYTES = 100_000;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final RuntimeCodec<Tree> TREES = RuntimeCodec.of(Tree.class);
    private static final List<RuntimeCodec<?>> CODECS = List.of(
            TREES,
            RuntimeCodec.of(Nest.class),
            RuntimeCodec.of(String.class),
            RuntimeCodec.of(Empty.class).list().list(),
            RuntimeCodec.of(double[][][].class),
            RuntimeCodec.of(boolean[].class),
            RuntimeCodec.<byte[]>of(bytes -> bytes, bytes -> bytes).list());

    @Provide
    Arbitrary<Tree> trees() {
        return Arbitraries.recursive(
                () -> Arbitraries.just(new Tree('a', null, null, null, null)),
                child -> Combinators.combine(
                                Arbitraries.chars().all(),
                                Arbitraries.strings()
                                        .withCharRange('\0', '\uFFFF')
                                        .ofMaxLength(5)
                                        .injectNull(0.1),
                                child.injectNull(0.1).list().ofMaxSize(3),
                                Arbitraries.maps(Arbitraries.integers(), Arbitraries.of(Thread.State.class))
                                        .ofMaxSize(3),
                                Arbitraries.just(new Empty()).list().ofMaxSize(200))
                        .as(Tree::new),
                1,
                3);
    }

    /** Uniform noise would nearly always end at the first length, so this is made of flags and lengths of every size. */
    @Provide
    Arbitrary<byte[]> plausibleBytes() {
        Arbitrary<Long> lengths = Arbitraries.integers()
                .between(0, 35)
                .flatMap(bits -> Arbitraries.longs().between(0, (1L << bits) - 1));
        return Arbitraries.oneOf(Arbitraries.of(0L, 1L, 1L, 2L), Arbitraries.of(1L), lengths)
                .list()
                .ofMaxSize(300)
                .map(numbers -> {
                    Encoder out = Coding.encoder();
                    numbers.forEach(out::writeLength);
                    return Arrays.copyOf(out.bytes(), out.size());
                });
    }

    @Property(tries = 200)
    void aValueComesBackEqualAndNoPrefixOfItIsAValue(@ForAll("trees") Tree tree, @ForAll @IntRange int cut) {
        byte[] bytes = Coding.encode(TREES, tree);
        Tree copy = TREES.decode(Coding.decoder(bytes));
        assertEquals(tree, copy);
        assertArrayEquals(bytes, Coding.encode(TREES, copy));
        assertThrows(
                ShmemException.class, () -> TREES.decode(Coding.decoder(bytes).reset(bytes, 0, cut % bytes.length)));
    }

    @Property(tries = 300)
    void aDamagedValueIsSafe(@ForAll("trees") Tree tree, @ForAll @IntRange int place, @ForAll byte[] damage) {
        byte[] bytes = Coding.encode(TREES, tree);
        int at = place % bytes.length;
        System.arraycopy(damage, 0, bytes, at, Math.min(Math.min(5, damage.length), bytes.length - at));
        assertSafe(TREES, bytes);
    }

    @Property(tries = 500)
    void anyBytesAreSafe(@ForAll("plausibleBytes") byte[] plausible, @ForAll byte[] noise) {
        for (RuntimeCodec<?> codec : CODECS) {
            assertSafe(codec, plausible);
            assertSafe(codec, noise);
        }
    }

    /** Each of 400 nested lengths would fit the input if it were the only one. */
    @Example
    void nestedLengthsCannotShareTheirBytes() {
        for (int component = 0; component < 2; component++) {
            Encoder level = Coding.encoder();
            level.claim(component);
            level.writeByte(1);
            level.writeLength(100_000);
            level.writeByte(1);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int depth = 0; depth < 400; depth++) {
                bytes.write(level.bytes(), 0, level.size());
            }
            bytes.writeBytes(new byte[100_000]);
            assertSafe(RuntimeCodec.of(Nest.class), bytes.toByteArray());
        }
    }

    private static void assertSafe(RuntimeCodec<?> codec, byte[] bytes) {
        // The first pass loads classes and links method handles, which allocates.
        allocatedByDecoding(codec, bytes);
        long allocated = allocatedByDecoding(codec, bytes);
        assertTrue(
                allocated <= REFUSAL_BYTES + (long) BYTES_PER_BYTE * bytes.length,
                () -> codec + " allocated " + allocated + " bytes for " + bytes.length);
    }

    private static long allocatedByDecoding(RuntimeCodec<?> codec, byte[] bytes) {
        Decoder in = Coding.decoder(bytes);
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
            codec.decode(in);
        } catch (ShmemException refusal) {
            assertTrue(refusal.getMessage().startsWith("PE 3: route: a message does not fit the codec"));
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }
}
