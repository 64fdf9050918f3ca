package dev.jshmem.runtime.memory;

import dev.jshmem.Protection;
import dev.jshmem.btl.Buffers;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.base.SymmetricAllocation;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.progress.StackRoom;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/** The collective that makes a region of the program's own memory: it works on all PEs, or all get the same exception. */
public final class Exposures {
    /** What can be wrong with a segment. Each PE sends the others an index into this list. */
    private static final List<String> FAULTS = List.of(
            "",
            "a segment on the Java heap, which the collector may move. Pass native memory.",
            "a segment that has been closed. Keep its arena open until free().",
            "a confined segment, which the progress thread cannot serve. Use Arena.ofShared().",
            "a read-only segment with a protection that writes. Use Protection.READ, or a writable segment.");

    private Exposures() {}

    public static SymmetricAllocation expose(Allocations allocations, MemorySegment memory, Protection protection) {
        CollectiveGate gate = allocations.gate;
        PeState pe = gate.members.pe;
        int fault = fault(Objects.requireNonNull(memory, "memory"), Objects.requireNonNull(protection, "protection"));
        StackRoom.checkEverySize(); // the job may begin to use messages in the middle of this call
        Collectives collectives = gate.enter(Call.EXPOSE);
        try {
            gate.completeDefaultContext();
            long[] faults = collectives.allGather(fault);
            for (int other = 0; other < faults.length; other++) {
                if (faults[other] != 0) {
                    throw pe.mistakes.argument("expose", "PE " + other + " passed " + FAULTS.get((int) faults[other]));
                }
            }
            Region region = pe.spml.memory().regions().expose(memory, protection, collectives::allGather);
            collectives.meet(); // every PE's table has it
            SymmetricAllocation allocation = allocations.adopt(
                    new SymmetricAllocation(gate.members, region, 0, null, memory.byteSize(), 1, memory.isReadOnly()));
            region.onClose(allocation::endAccess);
            allocations.observer.allocated(allocation, "exposed memory");
            return allocation;
        } finally {
            gate.exit();
        }
    }

    private static int fault(MemorySegment memory, Protection protection) {
        if (!memory.isNative()) {
            return 1;
        } else if (!memory.scope().isAlive()) {
            return 2;
        } else if (Buffers.isConfined(memory)) {
            return 3;
        }
        return memory.isReadOnly() && protection != Protection.READ ? 4 : 0;
    }
}
