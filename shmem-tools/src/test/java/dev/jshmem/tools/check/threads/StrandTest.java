package dev.jshmem.tools.check.threads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tools.check.log.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StrandTest {
    private final List<String> logged = new ArrayList<>();

    private Strand strand(String name, Clock known) {
        return new Strand(
                name,
                new Strand.Runner() {
                    @Override
                    public void logAccesses() {
                        logged.add(name);
                    }

                    @Override
                    public boolean hasEnded() {
                        return false;
                    }
                },
                known);
    }

    @Test
    void aReleaseCoversTheStepsBeforeItAndNoLaterOne() {
        Strand strand = strand("a", Clock.START);
        long before = strand.tick();
        long released = strand.release().get(strand.sequence());
        assertTrue(before <= released && released < strand.tick());
        assertEquals(List.of("a"), logged);
    }

    @Test
    void onlyAnAcquireThatTellsSomethingNewLogsFirst() {
        Strand first = strand("first", Clock.START);
        Strand second = strand("second", Clock.START);
        first.tick();
        Clock released = first.release();
        second.acquire(released);
        second.acquire(released);
        assertEquals(List.of("first", "second"), logged);
    }

    @Test
    void repeatedStepsShareATickUntilAnythingComesBetween() {
        Strand strand = strand("a", Clock.START);
        long first = strand.repeatedTick();
        assertEquals(first, strand.repeatedTick());
        strand.tick();
        long second = strand.repeatedTick();
        assertTrue(second > first);
        strand.release();
        assertTrue(strand.repeatedTick() > second);
    }

    @Test
    void aSequenceIsTakenOverOnlyByAStrandThatFollowsItsEnd() {
        Strand ended = strand("ended", Clock.START);
        long last = ended.tick();
        Clock end = ended.end();
        assertNotEquals(ended.sequence(), strand("unordered", Clock.START).sequence());
        Strand heir = strand("heir", end);
        assertEquals(ended.sequence(), heir.sequence());
        assertTrue(heir.tick() > last);
    }

    @Test
    void aSlowStrandLearnsOnlyItsOwnRoundOfABarrier() {
        SyncPoint barrier = new SyncPoint();
        Strand fast = strand("fast", Clock.START);
        Strand slow = strand("slow", Clock.START);
        long before = fast.tick();
        barrier.beginCall(fast, true);
        barrier.beginCall(slow, true);
        barrier.endBarrierWait(fast, 2);
        long after = fast.tick();
        barrier.beginCall(fast, true);
        barrier.endBarrierWait(slow, 2);
        long known = slow.known().get(fast.sequence());
        assertTrue(before <= known && known < after);
    }
}
