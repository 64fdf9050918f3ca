package dev.jshmem.runtime.array;

import dev.jshmem.Cmp;
import dev.jshmem.btl.Buffers;
import dev.jshmem.linux.Memory;
import dev.jshmem.spml.Waiter;
import dev.jshmem.tool.Blocking;
import java.lang.reflect.Array;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Waits and tests on this PE's copy of an array, as bits. Every load is an acquire, which pairs with the writer's
 * release. Over a whole array, each element is compared with {@code values[i]} if there is such an array, else with
 * {@code bits}.
 */
final class Waits {
    /** As the detail of a wait: not one element, but any. */
    static final long ANY_ELEMENT = -1;

    private static final long FOR_EVER = Long.MAX_VALUE;

    private Waits() {}

    static long until(AbstractArray<?> array, long index, Cmp cmp, long bits) {
        return until(array, index, cmp, bits, FOR_EVER);
    }

    static boolean until(AbstractArray<?> array, long index, Cmp cmp, long bits, Duration timeout) {
        long limit = Math.min(FOR_EVER - 1, TimeUnit.NANOSECONDS.convert(timeout));
        return array.type.holds(cmp, until(array, index, cmp, bits, limit), bits);
    }

    /** Returns the last value seen. */
    private static long until(AbstractArray<?> array, long index, Cmp cmp, long bits, long limitNanos) {
        long address = element(array, "waitUntil", index, cmp);
        long start = limitNanos == FOR_EVER ? 0 : System.nanoTime();
        Waiter waiter = array.owner.spml.waiter();
        waiter.push();
        int attempt = 0;
        long seen = Memory.getAcquire(array.width, address);
        Blocking observed = array.type.holds(cmp, seen, bits)
                ? null
                : array.access.beginWait("waitUntil", array.view, index, 1, limitNanos != FOR_EVER);
        try {
            while (!array.type.holds(cmp, seen, bits)
                    && (limitNanos == FOR_EVER || System.nanoTime() - start < limitNanos)) {
                attempt = idle(array, waiter, attempt, index);
                seen = Memory.getAcquire(array.width, address);
            }
            waiter.done(attempt);
        } finally {
            array.access.endWait(observed);
        }
        if (array.type.holds(cmp, seen, bits)) {
            array.access.saw(array.view, index, seen);
        }
        return seen;
    }

    static boolean test(AbstractArray<?> array, long index, Cmp cmp, long bits) {
        element(array, "test", index, cmp);
        return tested(array, meets(array, index, cmp, bits, null));
    }

    static long load(AbstractArray<?> array, String operation, long index) {
        long address = element(array, operation, index, Cmp.EQ);
        tested(array, false);
        long seen = Memory.getAcquire(array.width, address);
        array.access.saw(array.view, index, seen);
        return seen;
    }

    static boolean all(
            AbstractArray<?> array,
            boolean wait,
            Cmp cmp,
            long bits,
            @Nullable Object values,
            boolean @Nullable [] excluded) {
        checkSet(array, wait ? "waitUntilAll" : "testAll", cmp, values, excluded);
        for (long index = 0; index < array.length; index++) {
            if (isIncluded(excluded, index) && !meets(array, index, cmp, bits, values)) {
                if (!wait) {
                    return tested(array, false);
                }
                until(array, index, cmp, values == null ? bits : Buffers.element(values, (int) index));
            }
        }
        return tested(array, true);
    }

    /** Each call starts its search at a random element, so that repeated calls report every match in the end. */
    static long any(
            AbstractArray<?> array,
            boolean wait,
            Cmp cmp,
            long bits,
            @Nullable Object values,
            boolean @Nullable [] excluded) {
        if (checkSet(array, wait ? "waitUntilAny" : "testAny", cmp, values, excluded)) {
            return -1;
        }
        Waiter waiter = array.owner.spml.waiter();
        long start = ThreadLocalRandom.current().nextLong(array.length);
        Blocking observed = null;
        try {
            for (int attempt = 0; ; attempt = idle(array, waiter, attempt, ANY_ELEMENT)) {
                for (long k = start; k < start + array.length; k++) {
                    long index = k < array.length ? k : k - array.length;
                    if (isIncluded(excluded, index) && meets(array, index, cmp, bits, values)) {
                        waiter.done(attempt);
                        tested(array, true);
                        return index;
                    }
                }
                if (!wait) {
                    tested(array, false);
                    return -1;
                }
                observed = observed != null
                        ? observed
                        : array.access.beginWait("waitUntilAny", array.view, 0, array.length, false);
            }
        } finally {
            array.access.endWait(observed);
        }
    }

    static int some(
            AbstractArray<?> array,
            boolean wait,
            long[] indices,
            Cmp cmp,
            long bits,
            @Nullable Object values,
            boolean @Nullable [] excluded) {
        String operation = wait ? "waitUntilSome" : "testSome";
        boolean empty = checkSet(array, operation, cmp, values, excluded);
        array.owner.mistakes.checkRange(operation, "the array of indices", 0, array.length, indices.length);
        Waiter waiter = array.owner.spml.waiter();
        Blocking observed = null;
        try {
            for (int attempt = 0; ; attempt = idle(array, waiter, attempt, ANY_ELEMENT)) {
                int found = 0;
                for (long index = 0; index < array.length; index++) {
                    if (isIncluded(excluded, index) && meets(array, index, cmp, bits, values)) {
                        indices[found++] = index;
                    }
                }
                if (found > 0 || empty || !wait) {
                    waiter.done(attempt);
                    tested(array, found > 0);
                    return found;
                }
                observed = observed != null
                        ? observed
                        : array.access.beginWait(operation, array.view, 0, array.length, false);
            }
        } finally {
            array.access.endWait(observed);
        }
    }

    private static int idle(AbstractArray<?> array, Waiter waiter, int attempt, long index) {
        array.owner.spml.hurry();
        int next = waiter.idle(attempt, array, index);
        if (!array.allocation.live) { // freed by another thread, so nothing will ever arrive
            waiter.done(next);
            array.checkLive("waitUntil");
        }
        return next;
    }

    private static boolean tested(AbstractArray<?> array, boolean met) {
        if (met) {
            array.owner.spml.waiter().push();
        } else {
            array.owner.spml.hurry();
            array.owner.spml.waiter().poll();
        }
        return met;
    }

    private static boolean isIncluded(boolean @Nullable [] excluded, long index) {
        return excluded == null || !excluded[(int) index];
    }

    private static boolean meets(AbstractArray<?> array, long index, Cmp cmp, long bits, @Nullable Object values) {
        long seen = Memory.getAcquire(array.width, array.localAddress + index * array.width);
        boolean met = array.type.holds(cmp, seen, values == null ? bits : Buffers.element(values, (int) index));
        if (met) {
            array.access.saw(array.view, index, seen);
        }
        return met;
    }

    private static long element(AbstractArray<?> array, String operation, long index, Cmp cmp) {
        long address = array.localRange(operation, index, 1);
        checkComparable(array, operation, cmp);
        return address;
    }

    /** Returns whether the set is empty. */
    private static boolean checkSet(
            AbstractArray<?> array, String operation, Cmp cmp, @Nullable Object values, boolean @Nullable [] excluded) {
        array.checkLive(operation);
        checkComparable(array, operation, cmp);
        if (values != null) {
            array.owner.mistakes.checkRange(operation, "the array of values", 0, array.length, Array.getLength(values));
        }
        if (excluded != null) {
            array.owner.mistakes.checkRange(operation, "the mask", 0, array.length, excluded.length);
        }
        long index = 0;
        while (index < array.length && !isIncluded(excluded, index)) {
            index++;
        }
        return index == array.length;
    }

    private static void checkComparable(AbstractArray<?> array, String operation, Cmp cmp) {
        if (!array.type.supports(Objects.requireNonNull(cmp, "cmp"))) {
            throw array.owner.mistakes.argument(
                    operation, cmp + " does not apply to floating-point elements. Use a signed comparison.");
        }
        array.checkAligned(operation, array.owner.number);
    }
}
