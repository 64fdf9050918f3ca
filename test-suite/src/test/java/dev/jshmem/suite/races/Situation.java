package dev.jshmem.suite.races;

import java.util.ArrayList;
import java.util.List;

/**
 * This project's own program for one of the OpenSHMEM situations of RMARaceBench 1.2.0, by the Chair for High Performance
 * Computing of RWTH Aachen University. The category, the number and the label are that suite's. All run on four PEs.
 */
record Situation(String category, int number, boolean labelledRace, Scene.Script script) {
    static final int PES = 4;

    static List<Situation> all() {
        List<Situation> all = new ArrayList<>(ConflictSituations.all());
        all.addAll(IndirectSituations.all());
        all.addAll(SyncSituations.all());
        all.addAll(AtomicSituations.all());
        all.addAll(ThreadSituations.all());
        return all;
    }

    /**
     * One label does not hold here. The standard lets the world and the shared team be two atomicity domains, and defines
     * nothing for atomics from both. JShmem defines it: all teams are one domain, so that program is correct.
     */
    boolean races() {
        return labelledRace && !toString().equals("atomic 1");
    }

    @Override
    public String toString() {
        return category + " " + number;
    }

    /** Numbers a category's situations in the order in which they are added. */
    static final class Category {
        final List<Situation> situations = new ArrayList<>();
        private final String name;

        Category(String name) {
            this.name = name;
        }

        void add(boolean race, Scene.Script script) {
            situations.add(new Situation(name, situations.size() + 1, race, script));
        }

        void race(Scene.Script script) {
            add(true, script);
        }

        void clean(Scene.Script script) {
            add(false, script);
        }
    }
}
