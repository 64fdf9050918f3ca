package dev.jshmem.btl.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.PeFailedException;
import dev.jshmem.Protection;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.nic.UnusableDeviceException;
import dev.jshmem.btl.verbs.ibverbs.Libibverbs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;

/** Below the library's own checks, the device itself must hold a region to its protection. */
public final class DeviceRefusal {
    private static final int BYTES = 2000;

    private DeviceRefusal() {}

    /** On this host's real device. */
    public static void onTheHostsDevice() throws UnusableDeviceException {
        Libibverbs installed = Libibverbs.load();
        check(_ -> installed);
    }

    static void check(IntFunction<Libibverbs> libraries) {
        check(libraries, Protection.READ, "an RDMA WRITE");
        check(libraries, Protection.WRITE, "an RDMA READ");
    }

    private static void check(IntFunction<Libibverbs> libraries, Protection granted, String refused) {
        try (Arena arena = Arena.ofShared();
                VerbsEndpoint.Job job = VerbsEndpoint.Job.of(2, Map.of(), libraries)) {
            MemorySegment memory = arena.allocate(BYTES).fill((byte) 7);
            RemoteRegion region = job.pe(1).expose(memory, granted);
            VerbsEndpoint origin = job.pe(0);
            boolean readable = granted == Protection.READ;

            byte[] allowed = filled(readable ? 0 : 7);
            if (readable) {
                origin.get(1, region, 0, allowed, 0, BYTES);
            } else {
                origin.put(1, region, 0, allowed, 0, BYTES);
            }
            origin.roundTrip(1);
            assertArrayEquals(filled(7), allowed);

            byte[] forbidden = filled(9);
            PeFailedException failure = assertThrows(PeFailedException.class, () -> {
                if (readable) {
                    origin.put(1, region, 0, forbidden, 0, BYTES);
                } else {
                    origin.get(1, region, 0, forbidden, 0, BYTES);
                }
                origin.roundTrip(1);
            });
            assertEquals(1, failure.pe());
            assertTrue(
                    failure.getMessage().contains(refused + " ended with IBV_WC_REM_ACCESS_ERR"), failure.getMessage());
            assertArrayEquals(filled(7), memory.toArray(JAVA_BYTE));
            assertArrayEquals(filled(9), forbidden);
        }
    }

    private static byte[] filled(int value) {
        byte[] bytes = new byte[BYTES];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
