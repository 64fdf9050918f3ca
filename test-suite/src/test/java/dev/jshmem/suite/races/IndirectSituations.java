package dev.jshmem.suite.races;

import dev.jshmem.SymmetricInts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The suite's "misc": one conflict, reached in ways that hide it from an analysis of the source. */
final class IndirectSituations {
    /** Hands a value to its user by some way round. */
    private interface Detour {
        <T> void pass(T value, Consumer<T> user);
    }

    private static final Detour NESTED = new Detour() {
        @Override
        public <T> void pass(T value, Consumer<T> user) {
            descend(10, value, user);
        }
    };

    private static final Detour BY_HANDLE = new Detour() {
        @Override
        public <T> void pass(T value, Consumer<T> user) {
            Scene.run(() -> Consumer.class.getMethod("accept", Object.class).invoke(user, value));
        }
    };

    private static final Detour ALIASED = new Detour() {
        @Override
        public <T> void pass(T value, Consumer<T> user) {
            user.accept(Map.of("alias", value).get("alias"));
        }
    };

    private static final Detour RETURNED = new Detour() {
        @Override
        public <T> void pass(T value, Consumer<T> user) {
            Supplier<T> source = () -> value;
            user.accept(source.get());
        }
    };

    private static final Detour COPIED = new Detour() {
        @Override
        public <T> void pass(T value, Consumer<T> user) {
            user.accept(new ArrayList<>(List.of(value)).getFirst());
        }
    };

    private IndirectSituations() {}

    static List<Situation> all() {
        Situation.Category category = new Situation.Category("misc");
        for (Detour detour : List.of(NESTED, ALIASED, RETURNED, COPIED)) {
            category.clean(s -> loadAfter(s, detour, buffer -> s.shared.putNbi(0, buffer, 1)));
            category.race(s -> loadAfter(s, detour, buffer -> s.shared.getIntoNbi(0, buffer, 1)));
        }
        for (Detour detour : List.of(NESTED, BY_HANDLE, ALIASED, RETURNED, COPIED)) {
            category.clean(s -> besideGet(s, detour, array -> array.getLocal(0)));
            category.race(s -> besideGet(s, detour, array -> array.setLocal(0, 5)));
        }
        return category.situations;
    }

    private static void loadAfter(Scene s, Detour detour, Consumer<int[]> call) {
        s.on(
                0,
                () -> s.first(() -> detour.pass(s.local, call)),
                () -> s.second(() -> detour.pass(s.local, buffer -> System.out.println(buffer[0]))));
    }

    private static void besideGet(Scene s, Detour detour, Consumer<SymmetricInts> access) {
        s.on(0, () -> s.first(() -> detour.pass(s.shared, array -> array.getInto(0, s.local, 1))));
        s.on(1, () -> s.second(() -> detour.pass(s.shared.slice(0, 1), access)));
    }

    private static <T> void descend(int depth, T value, Consumer<T> user) {
        if (depth == 0) {
            user.accept(value);
        } else {
            descend(depth - 1, value, user);
        }
    }
}
