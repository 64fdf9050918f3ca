package dev.jshmem.suite.model;

import java.util.function.Consumer;

/**
 * One choice in the making of a program. Its meaning depends on the model's state, so that every list of steps, and so
 * every shrunken list, gives a valid program.
 *
 * @param size the class of its lengths, from 0 for a few elements to 3 for more than any scratch buffer
 * @param seed decides the rest: PEs, offsets, forms and data
 */
public record Step(Kind kind, int size, int seed) {
    @SuppressWarnings("ImmutableEnumChecker")
    public // the actions have no state
    enum Kind {
        PUT(8, Transfers::put),
        GET(6, Transfers::get),
        PUT_SIGNAL(4, Transfers::putSignal),
        PUT_BLOCKS(3, Transfers::putBlocks),
        GET_BLOCKS(3, Transfers::getBlocks),
        ELEMENT(3, Transfers::element),
        LOCAL(2, Model::local),
        ATOMIC(6, Atomics::single),
        CONTEND(2, Atomics::contend),
        GATHER(2, Aggregates::gather),
        SCATTER(2, Aggregates::scatter),
        SCATTER_ADD(1, Aggregates::scatterAdd),
        MAILBOX(1, Aggregates::mailbox),
        VALUE_MAILBOX(1, Aggregates::valueMailbox),
        GLOBAL_ARRAY(1, GlobalArrays::step),
        ORDER(2, Teams::order),
        BROADCAST(3, Collectives::broadcast),
        COLLECT(3, Collectives::collect),
        ALLTOALL(2, Collectives::alltoall),
        ALLTOALLV(1, Collectives::alltoallv),
        COMBINE(6, Collectives::combine),
        OVERLAP(3, Overlap::step),
        PLAIN_VALUE(2, Collectives::plainValue),
        VALUES(4, Values::collective),
        SPLIT(3, Teams::split),
        TEAM_MEMORY(6, TeamMemory::steps),
        LOCK(1, TeamMemory::lock),
        CONTEXT(3, Teams::createContext),
        CLOSE(1, Teams::close),
        ALLOCATE(1, Model::allocate),
        REALLOCATE(1, Model::reallocate),
        FREE(1, Model::free);

        public final int weight;
        private final Consumer<Model> action;

        Kind(int weight, Consumer<Model> action) {
            this.weight = weight;
            this.action = action;
        }

        void extend(Model model) {
            action.accept(model);
        }
    }

    public static Step parse(String text) {
        String[] fields = text.split(":", -1);
        return new Step(Kind.valueOf(fields[0]), Integer.parseInt(fields[1]), Integer.parseInt(fields[2]));
    }

    @Override
    public String toString() {
        return kind + ":" + size + ":" + seed;
    }
}
