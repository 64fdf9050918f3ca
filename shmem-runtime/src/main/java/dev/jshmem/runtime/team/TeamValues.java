package dev.jshmem.runtime.team;

import dev.jshmem.Codec;
import dev.jshmem.runtime.collective.CollectiveGate;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A team's collectives on values. */
final class TeamValues {
    TeamValues(CollectiveGate gate) {}

    <V> V broadcast(Codec<V> codec, @Nullable V value, int root) {
        throw new UnsupportedOperationException();
    }

    <V> List<V> allGather(Codec<V> codec, V value) {
        throw new UnsupportedOperationException();
    }

    <V> List<V> gather(Codec<V> codec, V value, int root) {
        throw new UnsupportedOperationException();
    }

    <V> V scatter(Codec<V> codec, @Nullable List<V> values, int root) {
        throw new UnsupportedOperationException();
    }

    <V> List<V> alltoall(Codec<V> codec, List<V> values) {
        throw new UnsupportedOperationException();
    }

    <V> List<V> route(Codec<V> codec, Iterable<V> values, ToIntFunction<? super V> pe) {
        throw new UnsupportedOperationException();
    }

    <V> V reduce(Codec<V> codec, BinaryOperator<V> op, V value) {
        throw new UnsupportedOperationException();
    }
}
