package dev.jshmem.btl.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Protection;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.knem.CopyUnavailableException;
import dev.jshmem.knem.Knem;
import dev.jshmem.knem.model.KnemModel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class KnemCopyTest {
    /** Pinned pages hide a copy into freed memory, so this looks at the requests. */
    @Test
    void aSegmentIsRegisteredWithTheLeastRightsAndHeldDuringItsCopies() throws CopyUnavailableException {
        List<MemorySegment> holds = new ArrayList<>();
        KnemModel model = new KnemModel() {
            @Override
            public long ioctl(int descriptor, long number, long address, MemorySegment held) {
                if (number == COPY_BOUNDED) {
                    holds.add(held);
                }
                return super.ioctl(descriptor, number, address, held);
            }
        };
        try (Knem knem = Knem.open(model);
                Arena arena = Arena.ofShared()) {
            KnemCopy copy = new KnemCopy(0, 2, knem);
            long remote = arena.allocate(8).address();
            RemoteRegion region = new RemoteRegion(1, remote, knem.createRegion(remote, 8, Protection.READ_WRITE));
            MemorySegment local = arena.allocate(8);
            assertTrue(Copies.put(copy, 1, region, 0, local, 0, 8));
            assertTrue(Copies.get(copy, 1, region, 0, local, 0, 8));
            assertEquals(List.of(3, 1, 2), model.protections());
            assertEquals(
                    List.of(local.scope(), local.scope()),
                    holds.stream().map(MemorySegment::scope).toList());
        }
    }
}
