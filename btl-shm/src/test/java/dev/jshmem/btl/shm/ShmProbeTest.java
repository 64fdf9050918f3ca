package dev.jshmem.btl.shm;

import static dev.jshmem.linux.KernelConstants.MADV_POPULATE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.btl.Availability;
import dev.jshmem.knem.model.KnemModel;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.Arena;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShmProbeTest {
    private static final int PR_SET_SECCOMP = 22;
    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final int SECCOMP_MODE_FILTER = 2;

    @ParameterizedTest
    @CsvSource({"0, false, true", "1, false, true", "2, false, false", "2, true, true", "3, true, false"})
    void cmaWorksUnderYamasDefault(int scope, boolean mayTraceAnyone, boolean works) {
        assertEquals(works, ShmProbe.cmaBetweenPes(scope, mayTraceAnyone).works());
    }

    @Test
    void knemNamesWhatAnOldKernelLacks() throws Exception {
        KnemModel model = new KnemModel();
        assertTrue(ShmProbe.knem(model).works());
        FutureTask<Availability> probe = new FutureTask<>(() -> {
            refusePopulateOnThisThread();
            return ShmProbe.knem(model);
        });
        new Thread(probe).start();
        assertFalse(probe.get().works());
        assertTrue(
                probe.get().detail().matches("Linux .* lacks MADV_POPULATE_WRITE.*Use Linux 5\\.14 or newer.*"),
                probe.get().detail());
        assertEquals(0, model.openDescriptors());
    }

    /** A seccomp filter gives the answer of a kernel before 5.14. It ends with the thread. */
    private static void refusePopulateOnThisThread() {
        int madvise = System.getProperty("os.arch").equals("aarch64") ? 233 : 28;
        long[] filter = {
            load(0), // the call's number
            skipUnless(madvise, 3),
            load(32), // its third argument
            skipUnless(MADV_POPULATE_WRITE, 1),
            answer(0x50000 | Errno.EINVAL),
            answer(0x7fff0000) // allow
        };
        try (Arena arena = Arena.ofConfined()) {
            long instructions = arena.allocateFrom(JAVA_LONG, filter).address();
            long program =
                    arena.allocateFrom(JAVA_LONG, filter.length, instructions).address();
            assertEquals(0, Syscall.PRCTL.call(PR_SET_NO_NEW_PRIVS, 1, 0));
            assertEquals(0, Syscall.PRCTL.call(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program));
        }
    }

    private static long load(long offset) {
        return offset << 32 | 0x20;
    }

    private static long skipUnless(long value, long instructions) {
        return value << 32 | instructions << 24 | 0x15;
    }

    private static long answer(long verdict) {
        return verdict << 32 | 0x06;
    }
}
