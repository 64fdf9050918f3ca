package dev.jshmem.runtime.collective;

import java.lang.foreign.Arena;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread in at a time, and refuses a second rather than make it wait.
 *
 * <p>Usually a single thread calls all of a team's collectives, and an atomic instruction would add some percent to each
 * barrier. So the first thread to enter uses none: it sets a flag, and then checks that it is still the only user. The
 * first time another thread comes, it has the JVM stop every thread for a moment, which acts as the fence between
 * those two steps. From then on all take a monitor.
 */
@SuppressWarnings("ReferenceEquality")
final class SingleEntry {
    private final AtomicBoolean soleUserInside = new AtomicBoolean();
    /** The only thread that has entered so far. Null before the first, and after a second. */
    private volatile @Nullable Thread soleUser;
    /** Whether a thread is inside that entered through the monitor. */
    private volatile boolean taken;

    private boolean used;

    /** Returns false if a thread, perhaps this one, is inside. Otherwise {@link #exit} must follow. */
    boolean tryEnter() {
        Thread current = Thread.currentThread();
        if (soleUser == current && !taken && !soleUserInside.getPlain()) {
            soleUserInside.setOpaque(true);
            if (soleUser == current) {
                return true;
            }
            soleUserInside.setRelease(false);
        }
        return tryEnterSlowly(current);
    }

    void exit() {
        if (taken) {
            taken = false;
        } else {
            soleUserInside.setRelease(false);
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // it is closed at once
    private synchronized boolean tryEnterSlowly(Thread current) {
        if (!used) {
            used = true;
            soleUser = current;
        } else if (soleUser != null && soleUser != current) {
            soleUser = null;
            // To close a shared arena, the JVM shakes hands with every thread, which is a full fence in each. So either
            // the sole user's flag shows here, or its second check fails.
            Arena.ofShared().close();
        }
        if (taken || soleUserInside.get()) {
            return false;
        }
        taken = true;
        return true;
    }
}
