package dev.jshmem.suite.model;

import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Schedule.Access;
import dev.jshmem.suite.model.Schedule.Group;
import dev.jshmem.suite.model.Schedule.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Collectives that are pending together, on any teams. Each member takes the nonblocking form or the blocking one, and
 * awaits its own in any order.
 */
final class Overlap {
    private static final Set<String> NONBLOCKING = Set.of("broadcast", "reduce", "fcollect", "alltoall");

    private record Started(int pe, Handle pending) {}

    private final Model model;
    private final boolean enabled;
    private final List<Range> held = new ArrayList<>();
    private final List<Started> started = new ArrayList<>();
    private final List<Access> accesses = new ArrayList<>();
    private final List<Runnable> uses = new ArrayList<>();

    private Overlap(Model model, boolean enabled) {
        this.model = model;
        this.enabled = enabled;
    }

    /** For a blocking collective by itself. */
    static Overlap none(Model model) {
        return new Overlap(model, false);
    }

    static void step(Model model) {
        Overlap overlap = new Overlap(model, true);
        for (int left = 1 + model.below(4); left > 0; left--) {
            switch (model.below(5)) {
                case 0 -> Collectives.broadcast(model, overlap);
                case 1 -> Collectives.collect(model, overlap);
                case 2 -> Collectives.alltoall(model, overlap);
                default -> Collectives.combine(model, overlap);
            }
        }
        overlap.awaitAll();
        if (model.coin()) {
            Group team = model.oneOf(model.teams);
            team.members().forEach(pe -> overlap.start(pe, team.handle(), "barrier"));
            overlap.awaitAll();
            model.schedule.met(team, true);
        }
        overlap.uses.forEach(Runnable::run);
    }

    /** As {@link Model#range}, and apart from every argument that may be pending. */
    Range range(int length, Range... others) {
        List<Range> avoided = new ArrayList<>(held);
        avoided.addAll(Arrays.asList(others));
        held.add(model.range(length, avoided.toArray(Range[]::new)));
        return held.getLast();
    }

    void call(int pe, Object result, Handle team, String method, Object... arguments) {
        if (enabled && NONBLOCKING.contains(method) && model.below(5) > 0) {
            start(pe, team, method, arguments);
        } else {
            model.schedule.ask(pe, result, team, method, arguments);
        }
    }

    /** Runs {@code use} once the collective that makes these accesses is complete. */
    void afterwards(List<Access> made, Runnable use) {
        if (enabled) {
            accesses.addAll(made);
            uses.add(use);
        } else {
            use.run();
        }
    }

    private void start(int pe, Handle team, String method, Object... arguments) {
        Handle pending = model.newName("pending");
        started.add(new Started(pe, pending));
        model.schedule.ask(pe, pending, team, method + "Nb", arguments);
    }

    /** The accesses are admitted anew, since a barrier in between has not covered them. */
    private void awaitAll() {
        while (!started.isEmpty()) {
            Started next = started.remove(model.below(started.size()));
            model.schedule.call(next.pe, next.pending, "await");
            if (model.below(4) == 0) {
                model.schedule.ask(next.pe, true, next.pending, "test");
            }
        }
        model.schedule.admit(accesses);
        accesses.clear();
    }
}
