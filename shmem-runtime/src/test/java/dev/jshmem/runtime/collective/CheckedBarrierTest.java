package dev.jshmem.runtime.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.Shmem;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.element.Accumulator;
import java.lang.reflect.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class CheckedBarrierTest {
    /** The data may have gone to a mapping that the finalize has retired, and the partner would read older data. */
    @Test
    void aFinalizeDuringATradeKeepsItsStampBack() {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "members trade only if each has a core");
        JobFailedException end = assertThrows(
                JobFailedException.class,
                () -> Shmem.run(2, shmem -> {
                    if (shmem.myPe() == 0) {
                        assertNoStamp((TeamChannel) field(field(field(shmem.world(), "gate"), "collectives"), "team"));
                        throw new UnsupportedOperationException("checked"); // this PE can no longer end in order
                    }
                }));
        assertEquals("checked", end.getCause().getMessage());
    }

    private static void assertNoStamp(TeamChannel team) {
        long word = BarrierSchedule.of(team, false)[0].line() + ((team.sequence + 1) & 1) * 2 * Long.BYTES;
        long before = Memory.getLong(word);
        CheckedBarrier barrier = new CheckedBarrier(team);
        assertThrows(IllegalStateException.class, () -> barrier.meet(new FinalizingData(team), Reduction.OR));
        assertEquals(before, Memory.getLong(word));
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    /** Too long for the line of the stamp. The finalize comes while it is stored. */
    private record FinalizingData(TeamChannel team) implements Accumulator {
        @Override
        public int bytes() {
            return 2 * Long.BYTES;
        }

        @Override
        public void store(long address) {
            team.health.markFinalized();
        }

        @Override
        public void load(long address, int bytes) {}

        @Override
        public void loadArray(Object array, long offset, int bytes) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void storeArray(Object array, long offset) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void fold(Reduction op, long address) {}

        @Override
        public void unifyNaNs() {}
    }
}
