package dev.jshmem.tools.profile.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One line of a PE's row in the timeline.
 *
 * @param thread 0 for the main thread and the JVM, and from 1 for the few other threads that are drawn
 * @param depth of phases, from 1 for the outermost. Otherwise 0
 * @param stretches by their start. Only merged ones overlap
 */
@SuppressWarnings("EnumOrdinal") // a file with another order has another version
public record Track(Content content, int thread, int depth, List<Stretch> stretches) {
    public enum Content {
        PHASES,
        WAITS,
        COLLECTIONS,
        COMPILATION;

        private final String label = name().toLowerCase(Locale.ROOT);

        /** What the files call it. */
        public String label() {
            return label;
        }
    }

    void write(ProfileWriter out) {
        out.number(content.ordinal()).number(thread).number(depth).number(stretches.size());
        for (Stretch stretch : stretches) {
            stretch.write(out);
        }
    }

    static Track read(ProfileReader in) {
        Track track =
                new Track(Content.values()[in.smallNumber()], in.smallNumber(), in.smallNumber(), new ArrayList<>());
        for (int left = in.length(); left > 0; left--) {
            track.stretches.add(Stretch.read(in));
        }
        return track;
    }
}
