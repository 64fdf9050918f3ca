package dev.jshmem.btl.ofi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.linux.ErrnoException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeyChooserTest {
    @Test
    void narrowKeysComeBackLastAndRunOutWithAnError() {
        KeyChooser keys = new KeyChooser(2);
        long first = keys.take();
        keys.release(first);
        long[] rest = LongStream.generate(keys::take).limit(1 << 16).toArray();
        assertEquals(first, rest[rest.length - 1]);
        assertEquals(
                1 << 16,
                LongStream.of(rest).filter(key -> key >>> 16 == 0).distinct().count());
        assertThrows(ErrnoException.class, keys::take);
    }

    @Test
    void oneWideKeyTellsNothingOfTheNext() {
        KeyChooser keys = new KeyChooser(8);
        long changedBits = 0;
        for (int pair = 0; pair < 100; pair++) {
            long key = keys.take();
            assertTrue(key >= 0);
            changedBits |= key ^ keys.take();
        }
        assertEquals(Long.MAX_VALUE, changedBits);
    }
}
