package dev.jshmem.suite.races;

import dev.jshmem.SignalOp;
import dev.jshmem.SymmetricInts;
import java.util.List;

/** Two operations with nothing between them: on one local buffer, and then on one element of PE 1. */
final class ConflictSituations {
    private static final String ON_A_BUFFER = """
            PUT_NBI LOAD clean, PUT_NBI STORE race, PUT_NBI PUT_NBI clean, GET_NBI LOAD race, GET_NBI STORE race,
            GET_NBI PUT_NBI race, GET_NBI GET_NBI race, PUT_SIGNAL_NBI STORE race, PUT_SIGNAL_NBI LOAD clean,
            FETCH_NBI STORE race, FETCH_NBI LOAD race, FETCH_INC_NBI STORE race, FETCH_INC_NBI LOAD race,
            COMPARE_SWAP_NBI LOAD race, COMPARE_SWAP_NBI STORE race""";

    private static final String ON_AN_ELEMENT = """
            GET LOAD clean, GET GET clean, GET STORE race, GET PUT race, GET FETCH clean, GET SET race, PUT LOAD race,
            PUT STORE race, PUT PUT race, PUT FETCH race, PUT SET race, SET LOAD race, SET STORE race, SET SET clean,
            SET FETCH clean, FETCH FETCH clean, FETCH LOAD clean, FETCH STORE race, PUT_SIGNAL STORE race,
            PUT_SIGNAL PUT_SIGNAL race, GET_ONE STORE race, GET_ONE PUT race, PUT_ONE LOAD race, PUT_ONE GET race,
            PUT_STRIDED STORE race, PUT_STRIDED PUT race, GET_STRIDED STORE race, GET_STRIDED PUT race,
            FETCH_NBI FETCH_NBI clean, FETCH_NBI LOAD clean, FETCH_INC FETCH_INC clean, FETCH_NBI STORE race,
            COMPARE_SWAP_NBI STORE race, COMPARE_SWAP_NBI FETCH_NBI clean""";

    private enum Operation {
        LOAD,
        STORE,
        PUT,
        PUT_ONE,
        PUT_NBI,
        PUT_STRIDED,
        PUT_SIGNAL,
        PUT_SIGNAL_NBI,
        GET,
        GET_ONE,
        GET_NBI,
        GET_STRIDED,
        SET,
        FETCH,
        FETCH_NBI,
        FETCH_INC,
        FETCH_INC_NBI,
        COMPARE_SWAP_NBI;

        boolean isLocal() {
            return this == LOAD || this == STORE;
        }

        /** A load or a store is of the buffer if that is what the two operations share. */
        void run(Scene s, SymmetricInts array, boolean onBuffer) {
            switch (this) {
                case LOAD -> System.out.println(onBuffer ? s.local[0] : array.getLocal(0));
                case STORE -> {
                    if (onBuffer) {
                        s.local[0] = 0; // what it holds already, so that only a hook can tell
                    } else {
                        array.setLocal(0, 5);
                    }
                }
                case PUT -> array.put(0, s.local, 0, 1, 1);
                case PUT_ONE -> array.put(0, 5, 1);
                case PUT_NBI -> array.putNbi(0, s.local, 0, 1, 1);
                case PUT_STRIDED -> array.putStrided(0, 1, s.local, 1, 1, 1);
                case PUT_SIGNAL -> array.putSignal(0, s.local, 0, 1, s.flags, s.me, 1, SignalOp.SET, 1);
                case PUT_SIGNAL_NBI -> array.putSignalNbi(0, s.local, 0, 1, s.flags, s.me, 1, SignalOp.SET, 1);
                case GET -> array.getInto(0, s.local, 0, 1, 1);
                case GET_ONE -> array.get(0, 1);
                case GET_NBI -> array.getIntoNbi(0, s.local, 0, 1, 1);
                case GET_STRIDED -> array.getStridedInto(0, 1, s.local, 1, 1, 1);
                case SET -> array.atomicSet(0, 5, 1);
                case FETCH -> array.atomicFetch(0, 1);
                case FETCH_NBI -> array.atomicFetchNbi(0, s.local, 0, 1);
                case FETCH_INC -> array.atomicFetchInc(0, 1);
                case FETCH_INC_NBI -> array.atomicFetchIncNbi(0, s.local, 0, 1);
                case COMPARE_SWAP_NBI -> array.atomicCompareSwapNbi(0, 0, 5, s.local, 0, 1);
            }
        }
    }

    private ConflictSituations() {}

    static List<Situation> all() {
        Situation.Category category = new Situation.Category("conflict");
        for (String row : ON_A_BUFFER.split(",\\s+", -1)) {
            String[] words = row.split(" ", -1);
            category.add(
                    words[2].equals("race"),
                    s -> s.on(
                            0,
                            () -> s.first(() -> Operation.valueOf(words[0]).run(s, s.shared, true)),
                            () -> s.second(() -> Operation.valueOf(words[1]).run(s, s.other, true))));
        }
        for (String row : ON_AN_ELEMENT.split(",\\s+", -1)) {
            String[] words = row.split(" ", -1);
            Operation second = Operation.valueOf(words[1]);
            category.add(words[2].equals("race"), s -> {
                s.on(0, () -> s.first(() -> Operation.valueOf(words[0]).run(s, s.shared, false)));
                s.on(second.isLocal() ? 1 : 2, () -> s.second(() -> second.run(s, s.shared, false)));
            });
        }
        return category.situations;
    }
}
