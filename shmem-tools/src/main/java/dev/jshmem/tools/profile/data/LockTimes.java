package dev.jshmem.tools.profile.data;

/** How often and for how long threads have held a lock, and whether it was always the same one. */
public final class LockTimes {
    // No block has one of these ids.
    private static final long NONE = Long.MIN_VALUE;
    private static final long SEVERAL = Long.MAX_VALUE;

    public final Tally held = new Tally();
    private long lock = NONE;

    /** For one time that the lock with this block's id was held, {@code alone} or with others inside it. */
    public void add(int id, boolean alone, long nanos) {
        held.add(nanos);
        include(alone ? id : SEVERAL);
    }

    public void add(LockTimes other) {
        held.add(other.held);
        if (other.lock != NONE) {
            include(other.lock);
        }
    }

    public boolean isOfOneLock() {
        return lock != NONE && lock != SEVERAL;
    }

    public LockTimes copy() {
        LockTimes copy = new LockTimes();
        copy.add(this);
        return copy;
    }

    void write(ProfileWriter out) {
        out.tally(held);
        out.number(lock);
    }

    static LockTimes read(ProfileReader in) {
        LockTimes times = new LockTimes();
        times.held.add(in.tally());
        times.lock = in.number();
        return times;
    }

    private void include(long id) {
        lock = lock == NONE || lock == id ? id : SEVERAL;
    }
}
