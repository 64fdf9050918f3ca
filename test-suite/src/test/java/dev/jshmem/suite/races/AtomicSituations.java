package dev.jshmem.suite.races;

import dev.jshmem.Context;
import java.util.List;

/** Two atomics on one place, from PE 0 and PE 2 unless one PE makes both. */
final class AtomicSituations {
    private AtomicSituations() {}

    static List<Situation> all() {
        Situation.Category category = new Situation.Category("atomic");
        category.race(s -> addOnContexts(
                s, s.shmem.world().createContext(), s.shmem.shared().createContext()));
        category.clean(s -> {
            Context context = s.shmem.createContext();
            addOnContexts(s, context, context);
        });
        category.clean(s -> addOnContexts(s, s.shmem.createContext(), s.shmem.createContext()));
        category.clean(s -> both(s, 2, () -> s.shared.atomicAdd(0, 1, 1), () -> s.shared.atomicAdd(0, 1, 1)));
        category.clean(s -> both(s, 0, () -> s.shared.atomicAdd(0, 1, 1), () -> s.shared.atomicAdd(0, 1, 1)));
        category.race(s -> both(
                s,
                2,
                () -> s.raw.asDoubles().atomicSet(0, 2, 1),
                () -> s.raw.asLongs().atomicSet(0, 3, 1)));
        category.race(s -> both(
                s,
                2,
                () -> s.raw.asInts().atomicAdd(0, 1, 1),
                () -> s.raw.asLongs().atomicAdd(0, 1, 1)));
        category.race(s -> both(
                s,
                2,
                () -> s.raw.asInts().atomicSet(0, 1, 1),
                () -> s.raw.asFloats().atomicSet(0, 2, 1)));
        category.race(s -> both(
                s,
                0,
                () -> s.raw.asInts().atomicSet(0, 1, 1),
                () -> s.raw.asFloats().atomicSet(0, 2, 1)));
        return category.situations;
    }

    private static void addOnContexts(Scene s, Context first, Context second) {
        // Over TCP, each PE may be alone in its shared team.
        int target = Math.min(1, second.team().nPes() - 1);
        both(
                s,
                2,
                () -> s.shared.with(first).atomicAdd(0, 1, 1),
                () -> s.shared.with(second).atomicAdd(0, 1, target));
        first.close();
        second.close();
    }

    private static void both(Scene s, int secondPe, Scene.Step first, Scene.Step second) {
        s.on(0, () -> s.first(first));
        s.on(secondPe, () -> s.second(second));
    }
}
