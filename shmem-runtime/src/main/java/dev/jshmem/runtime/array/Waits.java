package dev.jshmem.runtime.array;

import dev.jshmem.Cmp;
import dev.jshmem.btl.Buffers;
import dev.jshmem.spml.progress.Waiter;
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
 *
 * <p>A wait ends when its condition was met, and the element is then read again. If a peer has changed it back by then,
 * the wait goes on, as if it had missed that value.
 */
final class Waits {
    private static final Cmp[] COMPARISONS = Cmp.values();

    private Waits() {}

    static long until(AbstractArray<?> array, long index, Cmp cmp, long bits) {
        return until(array, index, cmp, bits, Waiter.FOR_EVER);
    }

    static boolean until(AbstractArray<?> array, long index, Cmp cmp, long bits, Duration timeout) {
        long limit = Math.clamp(TimeUnit.NANOSECONDS.convert(timeout), 0, Waiter.FOR_EVER - 1);
        return array.type.holds(cmp, until(array, index, cmp, bits, limit), bits);
    }

    /** Returns the last value seen. */
    private static long until(AbstractArray<?> array, long index, Cmp cmp, long bits, long limitNanos) {
        checkElement(array, "waitUntil", index, cmp);
        array.owner.spml.waiter().push();
        long seen = array.loadLocal("waitUntil", index);
        if (!array.type.holds(cmp, seen, bits)) {
            seen = awaitElement(array, index, cmp, bits, limitNanos);
        }
        if (array.type.holds(cmp, seen, bits)) {
            array.access.saw(array.view, index, seen);
        }
        return seen;
    }

    private static long awaitElement(AbstractArray<?> array, long index, Cmp cmp, long bits, long limitNanos) {
        Waiter waiter = array.owner.spml.waiter();
        boolean timed = limitNanos != Waiter.FOR_EVER;
        long start = timed ? System.nanoTime() : 0;
        Blocking observed = array.access.beginWait("waitUntil", array.view, index, 1, timed);
        try {
            array.access.channel().noteWaiting();
            // Most waits for a store end here. The waiter's own spins would decode the subject, and need a second load.
            for (int spins = timed ? 0 : waiter.callerSpins(); spins > 0 && array.allocation.isLive(); spins--) {
                Thread.onSpinWait();
                long seen = array.loadLocal("waitUntil", index);
                if (array.type.holds(cmp, seen, bits)) {
                    array.owner.spml.health().checkNotFinalized();
                    checkNotFreed(array);
                    return seen;
                }
            }
            while (true) {
                boolean inTime = true;
                if (timed) {
                    inTime = waiter.awaitWithin(
                            limitNanos - (System.nanoTime() - start), array, subject(index, cmp), bits);
                } else {
                    waiter.await(array, subject(index, cmp), bits);
                }
                checkNotFreed(array);
                long seen = array.loadLocal("waitUntil", index);
                if (!inTime || array.type.holds(cmp, seen, bits)) {
                    return seen;
                }
            }
        } finally {
            array.access.endWait(observed);
        }
    }

    /** An array is the condition of a wait for one of its elements. The subject names the element and the comparison. */
    @SuppressWarnings("EnumOrdinal")
    private static long subject(long index, Cmp cmp) {
        return index * COMPARISONS.length + cmp.ordinal();
    }

    static long indexOf(long subject) {
        return subject / COMPARISONS.length;
    }

    /** It is also met when another thread has freed the array, since nothing will ever arrive then. */
    static boolean isMet(AbstractArray<?> array, long subject, long bits) {
        Cmp cmp = COMPARISONS[(int) (subject % COMPARISONS.length)];
        return !array.allocation.isLive()
                || array.type.holds(cmp, array.loadLocal("waitUntil", indexOf(subject)), bits);
    }

    static boolean test(AbstractArray<?> array, long index, Cmp cmp, long bits) {
        checkElement(array, "test", index, cmp);
        return tested(array, meets(array, index, cmp, bits, null));
    }

    static long load(AbstractArray<?> array, String operation, long index) {
        checkElement(array, operation, index, Cmp.EQ);
        tested(array, false);
        long seen = array.loadLocal(operation, index);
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
                until(array, index, cmp, valueFor(index, bits, values));
            }
        }
        return tested(array, true);
    }

    /** Each call starts at a random element, so that none is passed over for ever, whatever other arrays are watched. */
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
        long start = ThreadLocalRandom.current().nextLong(array.length);
        long found = findAny(array, start, cmp, bits, values, excluded);
        if (found < 0 && wait) {
            Blocking observed = array.access.beginWait("waitUntilAny", array.view, 0, array.length, false);
            try {
                while (found < 0) {
                    AnyElement.await(array, cmp, bits, values, excluded);
                    found = findAny(array, start, cmp, bits, values, excluded);
                }
            } finally {
                array.access.endWait(observed);
            }
        }
        tested(array, found >= 0);
        return found;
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
        int found = findSome(array, indices, cmp, bits, values, excluded);
        if (found == 0 && wait && !empty) {
            Blocking observed = array.access.beginWait(operation, array.view, 0, array.length, false);
            try {
                while (found == 0) {
                    AnyElement.await(array, cmp, bits, values, excluded);
                    found = findSome(array, indices, cmp, bits, values, excluded);
                }
            } finally {
                array.access.endWait(observed);
            }
        }
        tested(array, found > 0);
        return found;
    }

    static boolean isIncluded(boolean @Nullable [] excluded, long index) {
        return excluded == null || !excluded[(int) index];
    }

    static long valueFor(long index, long bits, @Nullable Object values) {
        return values == null ? bits : Buffers.element(values, (int) index);
    }

    /** After a wait. Closing the array's context does not end one. */
    static void checkNotFreed(AbstractArray<?> array) {
        if (!array.allocation.isLive()) {
            array.checkLive("waitUntil");
        }
    }

    private static long findAny(
            AbstractArray<?> array,
            long start,
            Cmp cmp,
            long bits,
            @Nullable Object values,
            boolean @Nullable [] excluded) {
        for (long k = start; k < start + array.length; k++) {
            long index = k < array.length ? k : k - array.length;
            if (isIncluded(excluded, index) && meets(array, index, cmp, bits, values)) {
                return index;
            }
        }
        return -1;
    }

    private static int findSome(
            AbstractArray<?> array,
            long[] indices,
            Cmp cmp,
            long bits,
            @Nullable Object values,
            boolean @Nullable [] excluded) {
        int found = 0;
        for (long index = 0; index < array.length; index++) {
            if (isIncluded(excluded, index) && meets(array, index, cmp, bits, values)) {
                indices[found++] = index;
            }
        }
        return found;
    }

    private static boolean tested(AbstractArray<?> array, boolean met) {
        if (met) {
            array.owner.spml.waiter().push();
        } else {
            array.access.channel().noteWaiting();
            array.owner.spml.waiter().poll();
        }
        return met;
    }

    private static boolean meets(AbstractArray<?> array, long index, Cmp cmp, long bits, @Nullable Object values) {
        long seen = array.loadLocal("test", index);
        boolean met = array.type.holds(cmp, seen, valueFor(index, bits, values));
        if (met) {
            array.access.saw(array.view, index, seen);
        }
        return met;
    }

    private static void checkElement(AbstractArray<?> array, String operation, long index, Cmp cmp) {
        array.localRange(operation, index, 1);
        checkComparable(array, operation, cmp);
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
