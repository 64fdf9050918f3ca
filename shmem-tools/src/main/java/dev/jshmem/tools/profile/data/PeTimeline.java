package dev.jshmem.tools.profile.data;

import java.util.ArrayList;
import java.util.List;

/**
 * When things happened on one PE. All its times are on PE 0's clock.
 *
 * @param clockErrorNanos how far they may be off. It is 0 on a PE that shares that clock
 */
public record PeTimeline(long start, long end, long clockErrorNanos, List<Track> tracks) {
    static final PeTimeline NONE = new PeTimeline(0, 0, 0, List.of());

    private static final int MAX_ROWS = 512;

    /** In a large job, only the PEs whose numbers are multiples of this have tracks. */
    public static int step(int pes) {
        return Math.ceilDiv(pes, MAX_ROWS);
    }

    void write(ProfileWriter out) {
        out.number(start).number(end).number(clockErrorNanos).number(tracks.size());
        for (Track track : tracks) {
            track.write(out);
        }
    }

    static PeTimeline read(ProfileReader in) {
        PeTimeline timeline = new PeTimeline(in.number(), in.number(), in.number(), new ArrayList<>());
        for (int left = in.length(); left > 0; left--) {
            timeline.tracks.add(Track.read(in));
        }
        return timeline;
    }
}
