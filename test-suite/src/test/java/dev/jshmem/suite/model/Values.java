package dev.jshmem.suite.model;

import dev.jshmem.Codec;
import dev.jshmem.suite.model.Schedule.Group;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The steps with collectives on values. None is taken to synchronize. Every operator depends on the order. */
final class Values<V> {
    /** The map {@code x -> scale * x + shift}, whose values have a fixed size. */
    private record Affine(long scale, int shift) {
        Affine then(Affine next) {
            return new Affine(scale * next.scale, (int) (shift * next.scale) + next.shift);
        }
    }

    private record Note(String text, List<Affine> parts) {
        Note then(Note next) {
            return new Note(
                    text + next.text,
                    Stream.concat(parts.stream(), next.parts.stream()).toList());
        }
    }

    private static final Codec<String> LATIN_1 = Codec.of(
            text -> text.getBytes(StandardCharsets.ISO_8859_1),
            bytes -> new String(bytes, StandardCharsets.ISO_8859_1));

    private final Model model;
    private final Group team;
    private final int n;
    private final Codec<V> codec;
    private final Supplier<V> draw;
    private final BinaryOperator<V> op;

    private Values(Model model, Codec<V> codec, Supplier<V> draw, BinaryOperator<V> op) {
        this.model = model;
        this.codec = codec;
        this.draw = draw;
        this.op = op;
        team = model.oneOf(model.teams);
        n = team.members().size();
    }

    static void collective(Model model) {
        Supplier<Affine> affine = () -> new Affine(2L * model.below(1000) + 3, model.below(1000));
        // Most values are short, so that one call has both kinds.
        Supplier<String> text = () -> new String(
                model.noise(model.below(4) == 0 ? model.count() : model.below(5)), StandardCharsets.ISO_8859_1);
        Supplier<Note> note =
                () -> new Note(text.get(), Arrays.asList(affine.get(), null).subList(0, model.below(3)));
        switch (model.below(3)) {
            case 0 -> new Values<>(model, Codec.of(Affine.class), affine, Affine::then).call(model.count() / 4);
            case 1 -> new Values<>(model, Codec.of(Note.class), note, Note::then).call(5);
            default -> new Values<>(model, LATIN_1, text, String::concat).call(5);
        }
    }

    private void call(int mostRouted) {
        int root = model.below(n);
        List<V> values = draw(n);
        switch (model.below(7)) {
            case 0 -> ask("broadcast", _ -> values.get(root), i -> List.of(codec, values.get(i), root));
            case 1 -> ask("allGather", _ -> values, i -> List.of(codec, values.get(i)));
            case 2 -> ask("gather", i -> i == root ? values : List.of(), i -> List.of(codec, values.get(i), root));
            case 3 -> ask("scatter", values::get, i -> List.of(codec, i == root ? values : List.of(), root));
            case 4 -> {
                V folded = values.stream().reduce(op).orElseThrow();
                ask("reduce", _ -> folded, i -> List.of(codec, op, values.get(i)));
            }
            case 5 -> {
                List<List<V>> sent = perMember(_ -> draw(n));
                ask("alltoall", i -> perMember(from -> sent.get(from).get(i)), i -> List.of(codec, sent.get(i)));
            }
            default -> route(mostRouted);
        }
    }

    /** Some members may get nothing. */
    private void route(int most) {
        int targets = 1 + model.below(n);
        ToIntFunction<V> target = value -> Math.floorMod(value.hashCode(), targets);
        List<List<V>> sent = perMember(_ -> draw(model.below(most + 1)));
        ask(
                "route",
                i -> sent.stream()
                        .flatMap(List::stream)
                        .filter(value -> target.applyAsInt(value) == i)
                        .toList(),
                i -> List.of(codec, sent.get(i), target));
    }

    private void ask(String method, IntFunction<Object> result, IntFunction<List<Object>> arguments) {
        for (int i = 0; i < n; i++) {
            model.schedule.ask(
                    team.members().get(i),
                    result.apply(i),
                    team.handle(),
                    method,
                    arguments.apply(i).toArray());
        }
    }

    private List<V> draw(int count) {
        return Stream.generate(draw).limit(count).toList();
    }

    private <T> List<T> perMember(IntFunction<T> make) {
        return IntStream.range(0, n).mapToObj(make).toList();
    }
}
