package dev.jshmem.suite.contract;

import static dev.jshmem.suite.harness.Api.call;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.SymmetricArray;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** The atomic minimum and maximum of floats and doubles, at the values where a comparison of bits or {@code <} errs. */
final class ExtremeChecks {
    private static final double[] VALUES = {Double.NaN, Double.NEGATIVE_INFINITY, -2.5, -1, -0.0, 0.0, 1};
    private static final int PAIRS = VALUES.length * VALUES.length;

    private ExtremeChecks() {}

    static void floatingExtremesAreThoseOfMath(Pe pe) {
        for (Type type : List.of(Type.FLOATS, Type.DOUBLES)) {
            everyPair(pe, type, "Min", Math::min);
            everyPair(pe, type, "Max", Math::max);
        }
    }

    /** Each pair has three elements, one for each form. Boxes are equal if both are NaN, and tell the zeros apart. */
    private static void everyPair(Pe pe, Type type, String name, DoubleBinaryOperator expected) {
        SymmetricArray<?> array = pe.array(type, 3L * PAIRS);
        for (int i = 0; i < 3 * PAIRS; i++) {
            call(array, "setLocal", i, type.value(old(i / 3)));
        }
        pe.shmem.barrierAll();
        Object fetched = type.newArray(PAIRS);
        for (int pair = 0; pair < PAIRS; pair++) {
            Object value = type.value(operand(pair));
            call(array, "atomic" + name, 3 * pair, value, pe.right);
            assertEquals(type.value(old(pair)), call(array, "atomicFetch" + name, 3 * pair + 1, value, pe.right));
            call(array, "atomicFetch" + name + "Nbi", 3 * pair + 2, value, fetched, pair, pe.right);
        }
        pe.shmem.barrierAll();
        for (int i = 0; i < 3 * PAIRS; i++) {
            int pair = i / 3;
            assertEquals(type.value(old(pair)), Array.get(fetched, pair));
            assertEquals(
                    type.value(expected.applyAsDouble(old(pair), operand(pair))),
                    call(array, "getLocal", i),
                    name + " of " + old(pair) + " and " + operand(pair));
        }
    }

    private static double old(int pair) {
        return VALUES[pair / VALUES.length];
    }

    private static double operand(int pair) {
        return VALUES[pair % VALUES.length];
    }
}
