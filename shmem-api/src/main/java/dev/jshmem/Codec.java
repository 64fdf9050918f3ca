package dev.jshmem;

import java.util.List;
import java.util.function.Function;

/**
 * Turns values into bytes and back, for a {@link Team}'s collectives on values and for a {@link ValueMailbox}. A codec
 * belongs to no PE or job, and any number of threads may share it.
 *
 * {@snippet :
 * record Particle(long id, double x, double y, float mass) {}
 * static final Codec<Particle> PARTICLES = Codec.of(Particle.class);
 *
 * staying.addAll(world.route(PARTICLES, leaving, p -> slabOf(p.x())));
 * }
 *
 * <p>A value is never null, but a component or an element may be. What arrives is a copy, also at the sender. Strings
 * keep every {@code char}, floating-point numbers their bits, and maps their order. No class name travels, and Java
 * serialization is not used: the receiver's own codec decides what is built.
 *
 * <p>The members of a call must have codecs of one <em>shape</em>: the same types in the same order, under any names.
 * An enum's shape is the number of its constants, and all codecs made of two functions have the same shape.
 *
 * <p>A value may take 2,000,000,000 bytes, and its records, arrays, lists and maps may nest 1,000 deep. The call that
 * is given a value past a limit, or one that contains itself, throws {@link IllegalArgumentException}. The limit
 * on size also holds for all that one {@code route} sends to one member.
 *
 * <p>The program's code that a collective on values runs, which is its codec, iterable, function or operator, cannot
 * call a collective of any team. Such a call throws {@link IllegalStateException}.
 *
 * @param <V> the type of the values
 */
public interface Codec<V> {
    /**
     * {@return the codec of a boxed primitive, {@code String}, an enum, an array or a record} Components and elements
     * are primitives, any of these, or a {@code List} or {@code Map} of them, nested and recursive. Lists arrive as
     * {@code ArrayList}s and maps as {@code LinkedHashMap}s, which merge keys that have become equal. A record is read
     * with its accessors and built with its canonical constructor. It need not be public, but no component's type may
     * be or contain a type variable.
     *
     * @throws IllegalArgumentException for any other type, or for a record that its module hides from JShmem. The
     *     message names the component
     */
    static <V> Codec<V> of(Class<V> type) {
        return Runtimes.provider().codec(type);
    }

    /**
     * {@return a codec for the program's own format} Neither function is given null, and neither may return it.
     * {@code decode} gets a new array with exactly the bytes that {@code encode} returned.
     */
    static <V> Codec<V> of(Function<V, byte[]> encode, Function<byte[], V> decode) {
        return Runtimes.provider().codec(encode, decode);
    }

    /** {@return the codec for lists of this one's values} Their elements may be null. */
    Codec<List<V>> list();
}
