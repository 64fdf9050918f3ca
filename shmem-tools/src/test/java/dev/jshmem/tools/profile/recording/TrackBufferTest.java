package dev.jshmem.tools.profile.recording;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tools.profile.data.Stretch;
import dev.jshmem.tools.profile.data.Track;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrackBufferTest {
    private static final long LONG_NANOS = 100_000_000_000L;

    /** {@link System#nanoTime} may be negative. */
    @ParameterizedTest
    @CsvSource({"32, 1, 0", "128, 3, -5000000000", "4096, 7, 123456789012345", "32, 200, 0", "4096, 200, 0"})
    void itStaysBoundedAndAddsUpAndKeepsALongEventExact(int capacity, int names, long origin) {
        SplittableRandom random = new SplittableRandom(capacity + names);
        TrackBuffer buffer = new TrackBuffer(capacity);
        Stretch event = new Stretch();
        long now = origin;
        long longStart = 0;
        long total = 0;
        long ofFirstName = 0;
        for (int i = 0; i < 200_000; i++) {
            long nanos = i == 50_000 ? LONG_NANOS : random.nextLong(1L << random.nextInt(22));
            int name = random.nextInt(names);
            longStart = i == 50_000 ? now : longStart;
            buffer.add(event.set("name " + name, now, now + nanos));
            total += nanos;
            ofFirstName += name == 0 ? nanos : 0;
            now += nanos + random.nextLong(1000);
        }
        List<Stretch> kept = buffer.copy();
        assertTrue(kept.size() < capacity && kept.size() >= Math.min(4, capacity / 32), kept.size() + " stretches");
        assertEquals(200_000, kept.stream().mapToLong(stretch -> stretch.count).sum());
        assertEquals(total, kept.stream().mapToLong(stretch -> stretch.nanos).sum());
        boolean namesFit = names < capacity / 8;
        assertEquals(namesFit, kept.stream().noneMatch(stretch -> stretch.name.equals(TrackBuffer.SEVERAL)));
        if (namesFit) {
            assertEquals(
                    ofFirstName,
                    kept.stream()
                            .filter(stretch -> stretch.name.equals("name 0"))
                            .mapToLong(stretch -> stretch.nanos)
                            .sum());
        }
        assertEquals(
                List.of(longStart),
                kept.stream()
                        .filter(stretch -> stretch.count == 1 && stretch.nanos == LONG_NANOS)
                        .map(stretch -> stretch.start)
                        .toList());
        // Laid one after another, as the trace does, they end in time.
        long free = origin;
        for (Stretch stretch : kept) {
            assertTrue(stretch.nanos <= stretch.end - stretch.start);
            assertTrue(stretch.count > 1 || stretch.nanos < LONG_NANOS || free <= stretch.start);
            free = Math.max(free, stretch.start) + stretch.nanos;
        }
        assertTrue(free <= now);
    }

    @Test
    void eventsThatTakeNoTimeAtOneMomentDoNotOverflowIt() {
        TrackBuffer buffer = new TrackBuffer(32);
        for (int i = 0; i < 1000; i++) {
            buffer.add(new Stretch().set("name " + i, 5, 5));
        }
        assertEquals(
                1000, buffer.copy().stream().mapToLong(stretch -> stretch.count).sum());
        assertTrue(buffer.copy().size() < 32);
    }

    @ParameterizedTest
    @CsvSource({"2", "16", "512", "513", "100000"})
    void aJobsTracksAreBoundedWhateverItsSize(int pes) {
        long stretches = 0;
        Stretch event = new Stretch();
        for (int pe = 0; pe < pes; pe++) {
            TrackSet tracks = new TrackSet(Track.Content.WAITS, pe, pes);
            for (int i = 0; i < (pes <= 16 ? 5000 : 200); i++) {
                tracks.add(0, 0, event.set("barrier", 10L * i, 10L * i + 5));
            }
            stretches += tracks.copy().stream()
                    .mapToLong(track -> track.stretches().size())
                    .sum();
            assertFalse(pe == 0 && stretches == 0);
        }
        assertTrue(stretches <= 1 << 16, stretches + " stretches");
    }
}
