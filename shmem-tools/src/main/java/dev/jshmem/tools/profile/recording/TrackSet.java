package dev.jshmem.tools.profile.recording;

import dev.jshmem.tools.profile.data.PeTimeline;
import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Track;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One PE's tracks of one content, by thread and depth. Their sizes bound the timeline of a whole job. For one thread at a time. */
final class TrackSet {
    /** The threads that are drawn beside the main one. */
    static final int OTHER_THREADS = 3;

    /** Phases that lie deeper are in the totals only. Of another thread, only the outermost are drawn. */
    private static final int DEPTHS = 3;

    /** For one track of all rows together. */
    private static final int JOB_STRETCHES = 1 << 16;

    private static final int MAX_STRETCHES = 4096;

    /** Tracks of other threads, and of the JVM, are this many times smaller. */
    private static final int MINOR = 4;

    private final Track.Content content;
    private final int capacity;
    private final @Nullable TrackBuffer[] buffers = new TrackBuffer[(OTHER_THREADS + 1) * (DEPTHS + 1)];

    TrackSet(Track.Content content, int pe, int pes) {
        this.content = content;
        int step = PeTimeline.step(pes);
        int full = Math.min(MAX_STRETCHES, JOB_STRETCHES / Math.ceilDiv(pes, step));
        boolean ofJvm = content == Track.Content.COLLECTIONS || content == Track.Content.COMPILATION;
        capacity = pe % step != 0 ? 0 : ofJvm ? full / MINOR : full;
    }

    /** A thread that is not drawn has a negative number. */
    void add(int thread, int depth, Stretch event) {
        TrackBuffer buffer = buffer(thread, depth);
        if (buffer != null) {
            buffer.add(event);
        }
    }

    /** A copy of the tracks, to which {@link #addOpen} can add. */
    List<Track> copy() {
        List<Track> tracks = new ArrayList<>();
        for (int i = 0; i < buffers.length; i++) {
            TrackBuffer buffer = buffers[i];
            if (buffer != null) {
                tracks.add(new Track(content, i / (DEPTHS + 1), i % (DEPTHS + 1), buffer.copy()));
            }
        }
        return tracks;
    }

    /** Adds an event that has not ended to a copy of the tracks. */
    void addOpen(List<Track> copy, int thread, int depth, Stretch event) {
        if (isDrawn(thread, depth)) {
            for (Track track : copy) {
                if (track.thread() == thread && track.depth() == depth) {
                    track.stretches().add(event);
                    return;
                }
            }
            copy.add(new Track(content, thread, depth, List.of(event)));
        }
    }

    private boolean isDrawn(int thread, int depth) {
        return capacity > 0 && thread >= 0 && depth <= (thread == 0 ? DEPTHS : 1);
    }

    private @Nullable TrackBuffer buffer(int thread, int depth) {
        if (!isDrawn(thread, depth)) {
            return null;
        }
        int index = thread * (DEPTHS + 1) + depth;
        if (buffers[index] == null) {
            buffers[index] = new TrackBuffer(thread == 0 ? capacity : capacity / MINOR);
        }
        return buffers[index];
    }
}
