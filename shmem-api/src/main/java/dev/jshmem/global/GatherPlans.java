package dev.jshmem.global;

import dev.jshmem.Codec;
import dev.jshmem.Reduction;
import dev.jshmem.ShmemException;
import dev.jshmem.SymmetricArray;
import dev.jshmem.global.Member.Fault;
import dev.jshmem.global.WantedElements.Request;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Makes an array's plans, and frees their memory. Freeing is collective, so a plan's own {@code close()} cannot. */
final class GatherPlans<A extends SymmetricArray<A>, J> {
    private static final String OPERATION = "planGather";

    private final SpreadArray<A, J> array;

    /** Those that still have memory: the same ones on every member, in the same order. */
    private final List<PlannedGather<A, J>> plans = new CopyOnWriteArrayList<>();

    GatherPlans(SpreadArray<A, J> array) {
        this.array = array;
    }

    /** Collective. */
    GatherPlan<J> plan(long[] indices) {
        array.enter(OPERATION);
        WantedElements wanted = workOut(indices);
        freeClosed();
        List<Request> asked = array.member.team.alltoall(Codec.of(Request.class), wanted.requests);
        PlannedGather<A, J> plan = new PlannedGather<>(array, wanted, asked);
        plans.add(plan);
        return plan;
    }

    /** Collective. */
    void freeAll() {
        plans.forEach(PlannedGather::free);
        plans.clear();
    }

    /** If it throws on one member, it does on all. */
    private WantedElements workOut(long[] indices) {
        Member member = array.member;
        WantedElements wanted;
        try {
            array.checkIndices(OPERATION, indices);
            wanted = new WantedElements(array.distribution, indices);
        } catch (RuntimeException | OutOfMemoryError e) {
            member.firstFault(e.toString());
            throw e;
        }
        Optional<Fault> fault = member.firstFault(null);
        if (fault.isPresent()) {
            throw new ShmemException(member.message(
                    OPERATION,
                    "no plan was made, since PE " + fault.get().pe() + " got "
                            + fault.get().text()));
        }
        return wanted;
    }

    private void freeClosed() {
        List<PlannedGather<A, J>> all = List.copyOf(plans);
        byte[] closed = new byte[all.size()];
        for (int i = 0; i < closed.length; i++) {
            closed[i] = (byte) (all.get(i).isClosed() ? 1 : 0);
        }
        array.member.team.reduce(Reduction.AND, closed);
        for (int i = 0; i < closed.length; i++) {
            if (closed[i] != 0) {
                all.get(i).free();
                plans.remove(all.get(i));
            }
        }
    }
}
