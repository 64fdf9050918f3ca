package dev.jshmem.runtime.array;

import dev.jshmem.Cmp;
import dev.jshmem.spml.progress.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The condition that any element of a set compares as wanted. Each thread reuses one, so that a wait allocates nothing.
 * Its methods are synchronized, since another thread may test or describe it while the owner starts its next wait.
 */
final class AnyElement implements Condition {
    private static final ThreadLocal<AnyElement> OWN = ThreadLocal.withInitial(AnyElement::new);

    private @Nullable AbstractArray<?> array;
    private Cmp cmp = Cmp.EQ;
    private @Nullable Object values;
    private boolean @Nullable [] excluded;

    private AnyElement() {}

    static void await(
            AbstractArray<?> array, Cmp cmp, long bits, @Nullable Object values, boolean @Nullable [] excluded) {
        AnyElement condition = OWN.get();
        condition.set(array, cmp, values, excluded);
        try {
            array.access.channel().noteWaiting();
            array.owner.spml.waiter().await(condition, 0, bits);
        } finally {
            condition.set(null, cmp, null, null);
        }
        Waits.checkNotFreed(array);
    }

    @Override
    public synchronized boolean isMet(long unused, long bits) {
        if (array == null || !array.allocation.isLive()) {
            return true;
        }
        for (long index = 0; index < array.length; index++) {
            if (Waits.isIncluded(excluded, index)
                    && array.type.holds(
                            cmp, array.loadLocal("waitUntil", index), Waits.valueFor(index, bits, values))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public synchronized String describeWait(long unused, long bits) {
        return "any element of " + (array == null ? "an array" : array) + " to be written";
    }

    @Override
    public synchronized boolean isPassive() {
        return array != null && array.isPassive();
    }

    private synchronized void set(
            @Nullable AbstractArray<?> newArray, Cmp newCmp, @Nullable Object newValues, boolean @Nullable [] mask) {
        array = newArray;
        cmp = newCmp;
        values = newValues;
        excluded = mask;
    }
}
