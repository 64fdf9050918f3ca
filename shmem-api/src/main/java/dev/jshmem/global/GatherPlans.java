package dev.jshmem.global;

import dev.jshmem.Codec;
import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.HeapExhaustedException;
import dev.jshmem.PeFailedException;
import dev.jshmem.Reduction;
import dev.jshmem.ShmemException;
import dev.jshmem.SymmetricArray;
import dev.jshmem.global.Member.Fault;
import dev.jshmem.global.WantedElements.Request;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Makes an array's plans, and frees their memory. Freeing is collective, so a plan's own {@code close()} cannot. */
final class GatherPlans<A extends SymmetricArray<A>, J> {
    private static final String OPERATION = "planGather";
    private static final Duration HEAD_START = Duration.ofSeconds(1);

    private final SpreadArray<A, J> array;

    /** Those that still have memory: the same ones on every member, in the same order. */
    private final List<PlannedGather<A, J>> plans = new CopyOnWriteArrayList<>();

    GatherPlans(SpreadArray<A, J> array) {
        this.array = array;
    }

    /** Collective. */
    GatherPlan<J> plan(long[] indices) {
        array.enter(OPERATION);
        Member member = array.member;
        WantedElements wanted = onAll(() -> {
            array.checkIndices(OPERATION, indices);
            return new WantedElements(array.distribution, indices);
        });
        freeClosed();
        Neighbourhood<J> neighbourhood = onAll(() -> new Neighbourhood<>(
                array.calls, member, wanted, member.team.alltoall(Codec.of(Request.class), wanted.requests)));
        try {
            PlannedGather<A, J> plan = new PlannedGather<>(array, wanted, neighbourhood);
            plans.add(plan);
            return plan;
        } catch (HeapExhaustedException e) {
            throw Member.renamed(OPERATION, e);
        }
    }

    /** Collective. It closes the plans first, or a neighbour that waits in one would never come. */
    void freeWithArray() {
        plans.forEach(plan -> plan.close("free"));
        boolean abandoned = plans.stream().anyMatch(PlannedGather::wasAbandoned);
        array.storage.free();
        plans.forEach(PlannedGather::free);
        plans.clear();
        if (abandoned) {
            giveTheCauseAHeadStart();
        }
    }

    /**
     * Where {@code free()} is in a finally block, it has held up the exception that closed the neighbour's plan. That and
     * this member's now race to end the job, and only the first is reported.
     */
    private static void giveTheCauseAHeadStart() {
        try {
            Thread.sleep(HEAD_START);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Collective. If the step throws on one member, this does on all. */
    private <R> R onAll(Supplier<R> step) {
        Member member = array.member;
        R result;
        try {
            result = step.get();
        } catch (PeFailedException | CollectiveMismatchException jobEnded) {
            throw jobEnded;
        } catch (ShmemException anotherMembers) {
            throw member.firstFault(null).map(this::noPlan).orElse(anotherMembers);
        } catch (RuntimeException | OutOfMemoryError e) {
            member.firstFault(e.toString());
            throw e;
        }
        Optional<Fault> fault = member.firstFault(null);
        if (fault.isPresent()) {
            throw noPlan(fault.get());
        }
        return result;
    }

    private ShmemException noPlan(Fault fault) {
        return new ShmemException(
                array.member.message(OPERATION, "no plan was made, since PE " + fault.pe() + " got " + fault.text()));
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
