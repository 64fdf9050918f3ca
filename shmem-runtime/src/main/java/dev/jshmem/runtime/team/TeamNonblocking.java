package dev.jshmem.runtime.team;

import dev.jshmem.Pending;
import dev.jshmem.Reduction;
import dev.jshmem.SymmetricArray;
import dev.jshmem.runtime.array.AbstractArray;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.NonblockingCall;
import dev.jshmem.runtime.collective.NonblockingCall.Algorithm;
import dev.jshmem.runtime.collective.NonblockingCall.ArrayArgument;
import dev.jshmem.runtime.collective.NonblockingCall.NoArguments;
import dev.jshmem.runtime.collective.NonblockingCall.SymmetricArguments;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.element.ElementType;

/** A team's nonblocking collectives. Each has the checks, the signature and the algorithm of its blocking form. */
final class TeamNonblocking {
    private final CollectiveGate gate;
    private final ArgumentChecks checks;
    private final int me;
    private final int size;

    TeamNonblocking(CollectiveGate gate) {
        this.gate = gate;
        checks = new ArgumentChecks(gate.members);
        me = gate.members.me;
        size = gate.members.size();
    }

    Pending barrier() {
        Algorithm algorithm = (collectives, _) -> {
            gate.completeDefaultContext();
            collectives.meet();
        };
        return gate.start(
                new NonblockingCall(Call.BARRIER, Signature.what(Call.BARRIER), 0, 0, 0, new NoArguments(), algorithm));
    }

    Pending combine(Call call, Reduction op, SymmetricArray<?> destination, SymmetricArray<?> source, int root) {
        String operation = call.nonblockingMethod();
        AbstractArray<?> from = checks.source(operation, source);
        AbstractArray<?> to = checks.destination(operation, destination, from);
        checks.combine(operation, to, from);
        long what = checks.what(operation, call, op, from.type, from.length, root);
        boolean reads = call != Call.BROADCAST || me == root;
        Pending pending = start(
                call,
                what,
                to,
                from.length,
                from,
                reads,
                (collectives, _) -> collectives.combine(call, op, from.type, to, from, from.bytes(), root));
        gate.observer.combined(call, me == root, from.view, from.bytes());
        return pending;
    }

    Pending combineArray(Call call, Reduction op, ElementType type, Object data, int length, int root) {
        long what = checks.what(call.nonblockingMethod(), call, op, type, length, root);
        long bytes = (long) length * type.width();
        boolean isRoot = call == Call.BROADCAST && me == root;
        Algorithm algorithm = (collectives, standIn) ->
                collectives.combineArray(call, op, type, standIn == null ? data : standIn, bytes, root);
        Pending pending = gate.start(
                new NonblockingCall(call, what, length, 0, bytes, new ArrayArgument(data, !isRoot), algorithm));
        gate.observer.combined(call, isRoot, null, bytes);
        return pending;
    }

    Pending fcollect(SymmetricArray<?> destination, SymmetricArray<?> source) {
        Call call = Call.FCOLLECT;
        AbstractArray<?> from = checks.source(call.nonblockingMethod(), source);
        AbstractArray<?> to = checks.destination(call.nonblockingMethod(), destination, from);
        long total = checks.fcollect(call.nonblockingMethod(), to, from);
        Algorithm algorithm =
                (collectives, _) -> collectives.gather(to, from, me * from.bytes(), from.bytes(), total * from.width);
        return deliveringToEach(
                start(call, Signature.what(call, from.type, null, 0), to, total, from, true, algorithm),
                from,
                from.bytes());
    }

    Pending alltoall(SymmetricArray<?> destination, SymmetricArray<?> source) {
        Call call = Call.ALLTOALL;
        AbstractArray<?> from = checks.source(call.nonblockingMethod(), source);
        AbstractArray<?> to = checks.destination(call.nonblockingMethod(), destination, from);
        checks.alltoall(call.nonblockingMethod(), to, from);
        long blockBytes = from.bytes() / size;
        Algorithm algorithm = (collectives, _) -> collectives.alltoall(to, from, blockBytes);
        return deliveringToEach(
                start(call, Signature.what(call, from.type, null, 0), to, from.length, from, true, algorithm),
                from,
                blockBytes);
    }

    private Pending start(
            Call call,
            long what,
            AbstractArray<?> to,
            long written,
            AbstractArray<?> from,
            boolean reads,
            Algorithm algorithm) {
        var arguments = new SymmetricArguments(to.view, written, from.view, reads ? from.length : 0);
        return gate.start(
                new NonblockingCall(call, what, from.length, to.place(), written * to.width, arguments, algorithm));
    }

    private Pending deliveringToEach(Pending pending, AbstractArray<?> from, long bytes) {
        gate.observer.deliveredToEach(from.view, bytes);
        return pending;
    }
}
