package dev.jshmem.suite.model;

import dev.jshmem.Reduction;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call.Buffer;
import dev.jshmem.suite.model.Schedule.Access;
import dev.jshmem.suite.model.Schedule.Channel;
import dev.jshmem.suite.model.Schedule.Mode;
import dev.jshmem.suite.model.Schedule.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The steps with atomics. Types that have none get a put or get of one element instead. */
final class Atomics {
    private static final List<String> FLOATING = List.of("Fetch", "Set", "Swap", "Add", "Inc", "Min", "Max");
    private static final List<String> COMMUTING = List.of("Add", "Inc", "Min", "Max", "And", "Or", "Xor");

    private final Model model;
    private final Type type;
    private final Channel channel;
    private final int target;
    private final Range word;

    private Atomics(Model model) {
        this.model = model;
        type = model.type;
        channel = model.oneOf(model.channels);
        target = model.oneOf(channel.team().members());
        word = model.range(1);
    }

    /** A few operations on one element, each with a predictable result. */
    static void single(Model model) {
        if (!model.type.hasAtomics()) {
            Transfers.element(model);
            return;
        }
        Atomics atomics = new Atomics(model);
        List<String> names = new ArrayList<>(FLOATING);
        if (!model.type.isFloating()) {
            names.addAll(List.of("CompareSwap", "CompareSwap", "And", "Or", "Xor"));
        }
        for (int i = 0; i < 4; i++) {
            // The bits of a sum with NaN are unspecified.
            boolean notANumber = Double.isNaN(model.type.number(atomics.current()));
            String name = notANumber ? "Set" : model.oneOf(names);
            boolean fetches = COMMUTING.contains(name) ? model.below(3) > 0 : !name.equals("Set");
            boolean nonblocking = fetches && model.coin();
            int origin = model.oneOf(atomics.channel.team().members());
            Mode mode = name.equals("Fetch") ? Mode.READ : Mode.UPDATE;
            model.schedule.admit(List.of(atomics.access(origin, mode, nonblocking || !fetches)));
            atomics.emit(origin, name, fetches, nonblocking);
        }
    }

    /** Every member updates one element at once, with an operation whose order does not matter. */
    static void contend(Model model) {
        if (!model.type.hasAtomics()) {
            Transfers.element(model);
            return;
        }
        Atomics atomics = new Atomics(model);
        String name = model.oneOf(model.type.isFloating() ? COMMUTING.subList(0, 4) : COMMUTING);
        if (model.type.isFloating()) {
            model.store(atomics.target, atomics.word, new byte[model.type.width]);
        }
        List<Integer> origins = atomics.channel.team().members();
        model.schedule.admit(origins.stream()
                .map(pe -> atomics.access(pe, Mode.UPDATE, true))
                .toList());
        origins.forEach(pe -> atomics.emit(pe, name, false, false));
        model.verifyAround(atomics.target, atomics.word);
    }

    private void emit(int origin, String name, boolean fetches, boolean nonblocking) {
        long old = current();
        long value = type.isFloating() ? type.bits(model.below(200) - 100) : type.get(model.noise(1), 0);
        long expected = model.coin() ? old : old + 1;
        byte[] updated = new byte[type.width];
        type.set(
                updated,
                0,
                switch (name) {
                    case "Fetch" -> old;
                    case "Set", "Swap" -> value;
                    case "CompareSwap" -> expected == old ? value : old;
                    case "Inc" -> type.combine(Reduction.SUM, old, type.bits(1));
                    case "Add" -> type.combine(Reduction.SUM, old, value);
                    default -> type.combine(Reduction.valueOf(name.toUpperCase(Locale.ROOT)), old, value);
                });
        model.write(target, word, updated);

        List<Object> arguments = new ArrayList<>(List.of(word.index()));
        if (name.equals("CompareSwap")) {
            arguments.add(type.box(expected));
        }
        if (!name.equals("Fetch") && !name.equals("Inc")) {
            arguments.add(type.box(value));
        }
        if (nonblocking) {
            byte[] results = new byte[3 * type.width];
            type.set(results, 1, old);
            arguments.addAll(List.of(Buffer.expecting(results), 1));
        }
        arguments.add(channel.number(target));
        String method =
                "atomic" + (fetches && COMMUTING.contains(name) ? "Fetch" : "") + name + (nonblocking ? "Nbi" : "");
        Object array = model.whole(word.array()).on(channel.handle());
        model.schedule.ask(origin, fetches && !nonblocking ? type.box(old) : null, array, method, arguments.toArray());
    }

    private long current() {
        return type.get(model.read(target, word), 0);
    }

    private Access access(int origin, Mode mode, boolean needsQuiet) {
        return new Access(origin, target, word, mode).via(channel, target, needsQuiet);
    }
}
