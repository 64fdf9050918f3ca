package dev.jshmem.tools.profile.recording;

/** The time for which a PE has been recorded. It stands still while {@code pcontrol} has paused the profile. */
final class RecordedClock {
    /** The time was {@code recordedNanos} when {@link System#nanoTime} was {@code since}. */
    private record Setting(long since, long recordedNanos, boolean paused) {}

    private volatile Setting setting;

    RecordedClock(long now) {
        setting = new Setting(now, 0, false);
    }

    boolean isPaused() {
        return setting.paused;
    }

    long at(long now) {
        Setting current = setting;
        return current.recordedNanos + (current.paused ? 0 : Math.max(0, now - current.since));
    }

    /** For one thread at a time. */
    void setPaused(boolean paused, long now) {
        setting = new Setting(now, at(now), paused);
    }
}
