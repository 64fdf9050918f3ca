package dev.jshmem.bootstrap.watch;

/**
 * What is known of one PE, for a {@link JobWatch}.
 *
 * @param hasJoined whether it is known to have called init, and has not finalized since
 * @param waitedMillis what {@link Activity#waitedMillis} last gave
 * @param silentMillis the age of that figure, which grows while the PE's process is stopped
 */
public record PeWait(boolean hasJoined, long waitedMillis, long silentMillis) {
    public static final PeWait NOT_JOINED = new PeWait(false, 0, 0);

    /** A PE of this process, whose figure is fresh. */
    public static PeWait of(Activity activity) {
        return new PeWait(true, activity.waitedMillis(), 0);
    }
}
