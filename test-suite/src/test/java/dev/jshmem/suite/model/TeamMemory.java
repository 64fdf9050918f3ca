package dev.jshmem.suite.model;

import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Schedule.Group;
import dev.jshmem.suite.model.Step.Kind;
import java.util.List;

/** The steps with a team's own arrays and locks. */
final class TeamMemory {
    private TeamMemory() {}

    /** A few ordinary steps, on the arrays of one team. It may be closed, and then has no collectives but the heap's. */
    static void steps(Model model) {
        while (model.possibleOwners().isEmpty()) {
            Teams.splitByColor(model, model.schedule.world);
        }
        Group team = model.oneOf(model.possibleOwners());
        List<Kind> oneSided = List.of(
                Kind.PUT,
                Kind.GET,
                Kind.PUT_SIGNAL,
                Kind.PUT_BLOCKS,
                Kind.GET_BLOCKS,
                Kind.ELEMENT,
                Kind.LOCAL,
                Kind.ATOMIC,
                Kind.CONTEND,
                Kind.GATHER,
                Kind.SCATTER,
                Kind.SCATTER_ADD,
                Kind.REALLOCATE);
        List<Kind> collective = List.of(
                Kind.BROADCAST, Kind.COLLECT, Kind.ALLTOALL, Kind.ALLTOALLV, Kind.COMBINE, Kind.OVERLAP, Kind.ALLOCATE);
        model.within(team, () -> {
            for (int left = 1 + model.below(3); left > 0; left--) {
                model.oneOf(model.isOpen(team) && model.below(3) == 0 ? collective : oneSided)
                        .extend(model);
            }
            if (model.below(6) == 0) {
                model.free();
            }
        });
    }

    /** A lock's life. While one member has it, another cannot take it. */
    static void lock(Model model) {
        Schedule schedule = model.schedule;
        Group team = model.oneOf(model.teams);
        Handle lock = model.newName("lock");
        team.members().forEach(pe -> schedule.ask(pe, lock, team.handle(), "allocateLock"));
        schedule.met(team, true);
        int first = model.oneOf(team.members());
        int second = model.oneOf(team.members());
        schedule.call(first, lock, "lock");
        schedule.tell(first, second);
        schedule.ask(second, false, lock, "tryLock");
        schedule.tell(second, first);
        unlock(schedule, lock, first);
        schedule.tell(first, second);
        schedule.ask(second, true, lock, "tryLock");
        unlock(schedule, lock, second);
        team.members().forEach(pe -> schedule.call(pe, lock, "free"));
        schedule.met(team, true);
    }

    private static void unlock(Schedule schedule, Handle lock, int pe) {
        schedule.call(pe, lock, "unlock");
        schedule.quieted(pe);
    }
}
