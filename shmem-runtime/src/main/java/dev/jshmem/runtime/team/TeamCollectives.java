package dev.jshmem.runtime.team;

import dev.jshmem.Reduction;
import dev.jshmem.SymmetricArray;
import dev.jshmem.runtime.array.AbstractArray;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.collective.TeamObserver;
import dev.jshmem.runtime.element.ElementType;

/** A team's blocking collectives that carry data: has their arguments checked, signs them, and hands them to the algorithms as bytes. */
final class TeamCollectives {
    /** Stands where a call has no operator. */
    static final Reduction NONE = Reduction.OR;

    private final CollectiveGate gate;
    private final TeamObserver observer;
    private final ArgumentChecks checks;
    private final PeState pe;
    private final int[] worldPes;
    private final int me;

    TeamCollectives(CollectiveGate gate) {
        this.gate = gate;
        observer = gate.observer;
        checks = new ArgumentChecks(gate.members);
        pe = gate.members.pe;
        worldPes = gate.members.worldPes;
        me = gate.members.me;
    }

    void fcollect(SymmetricArray<?> destination, SymmetricArray<?> source) {
        Call call = Call.FCOLLECT;
        AbstractArray<?> from = checks.source(call.method(), source);
        AbstractArray<?> to = checks.destination(call.method(), destination, from);
        long total = checks.fcollect(call.method(), to, from);
        Collectives collectives =
                gate.enter(call, Signature.what(call, from.type, null, 0), from.length, to.place(), from.view);
        try {
            gate.keepOpen(call, to.region(), from.region());
            collectives.gather(to, from, me * from.bytes(), from.bytes(), total * from.width);
            observer.deliveredToEach(from.view, from.bytes());
            touched(call, to, total, 1, from, from.length, 1);
        } finally {
            gate.exit();
        }
    }

    long collect(SymmetricArray<?> destination, SymmetricArray<?> source) {
        Call call = Call.COLLECT;
        AbstractArray<?> from = checks.source(call.method(), source);
        AbstractArray<?> to = checks.destination(call.method(), destination, from);
        Collectives collectives = gate.enter(call, Signature.what(call, from.type, null, 0), 0, to.place());
        try {
            gate.keepOpen(call, to.region(), from.region());
            long[] lengths = collectives.allGather(from.length);
            long before = 0;
            long total = 0;
            for (int member = 0; member < lengths.length; member++) {
                before += member < me ? lengths[member] : 0;
                total += lengths[member];
            }
            checks.checkRoom(call.method(), to, total, from, from.length);
            collectives.gather(to, from, before * from.width, from.bytes(), total * from.width);
            observer.deliveredToEach(from.view, from.bytes());
            touched(call, to, total, 1, from, from.length, 1);
            return total;
        } finally {
            gate.exit();
        }
    }

    void alltoall(SymmetricArray<?> destination, SymmetricArray<?> source) {
        Call call = Call.ALLTOALL;
        AbstractArray<?> from = checks.source(call.method(), source);
        AbstractArray<?> to = checks.destination(call.method(), destination, from);
        checks.alltoall(call.method(), to, from);
        Collectives collectives =
                gate.enter(call, Signature.what(call, from.type, null, 0), from.length, to.place(), from.view);
        try {
            gate.keepOpen(call, to.region(), from.region());
            collectives.alltoall(to, from, from.bytes() / worldPes.length);
            observer.deliveredToEach(from.view, from.bytes() / worldPes.length);
            touched(call, to, from.length, 1, from, from.length, 1);
        } finally {
            gate.exit();
        }
    }

    void alltoallStrided(
            SymmetricArray<?> destination,
            SymmetricArray<?> source,
            long destinationStride,
            long sourceStride,
            long count) {
        Call call = Call.ALLTOALL_STRIDED;
        AbstractArray<?> from = checks.source(call.method(), source);
        AbstractArray<?> to = checks.destination(call.method(), destination, from);
        long elements = pe.mistakes.span(call.method(), Math.max(1, count), count, worldPes.length);
        long sourceSpan = pe.mistakes.span(call.method(), sourceStride, 1, elements);
        pe.mistakes.checkRange(call.method(), "the source", 0, sourceSpan, from.length);
        checks.checkRoom(
                call.method(), to, pe.mistakes.span(call.method(), destinationStride, 1, elements), from, sourceSpan);
        long where = Signature.where(to.place(), destinationStride, sourceStride);
        Collectives collectives = gate.enter(call, Signature.what(call, from.type, null, 0), count, where, from.view);
        try {
            gate.keepOpen(call, to.region(), from.region());
            collectives.alltoallStrided(to, from, destinationStride, sourceStride, count, from.width);
            observer.deliveredToEach(from.view, count * from.width);
            touched(call, to, elements, destinationStride, from, elements, sourceStride);
        } finally {
            gate.exit();
        }
    }

    long[] alltoallv(SymmetricArray<?> destination, SymmetricArray<?> source, long[] counts) {
        Call call = Call.ALLTOALLV;
        AbstractArray<?> from = checks.source(call.method(), source);
        AbstractArray<?> to = checks.destination(call.method(), destination, from);
        if (counts.length != worldPes.length) {
            throw pe.mistakes.argument(
                    call.method(),
                    "there are " + counts.length + " counts. Pass one for each of the " + worldPes.length
                            + " members.");
        }
        long[] sent = counts.clone();
        long sum = 0;
        for (long count : sent) {
            pe.mistakes.checkRange(call.method(), "the source", sum, count, from.length);
            sum += count;
        }
        checks.checkApart(call.method(), to, to.length, from, sum);
        Collectives collectives = gate.enter(call, Signature.what(call, from.type, null, 0), 0, to.place());
        try {
            gate.keepOpen(call, to.region(), from.region());
            long bytes = (long) sent.length * Long.BYTES;
            long[] totals = sent.clone();
            collectives.combineArray(Call.REDUCE, Reduction.SUM, ElementType.LONG, totals, bytes, 0);
            for (int member = 0; member < totals.length; member++) {
                checks.checkRoomOn(call.method(), to, totals[member], member);
            }
            long[] places = sent.clone();
            collectives.combineArray(Call.EXCLUSIVE_SCAN, Reduction.SUM, ElementType.LONG, places, bytes, 0);
            long[] received = collectives.alltoallv(to, from, sent, places, from.width);
            for (int member = 0; member < sent.length; member++) {
                observer.delivered(from.view, member, sent[member] * from.width);
            }
            touched(call, to, totals[me], 1, from, sum, 1);
            return received;
        } finally {
            gate.exit();
        }
    }

    long[] allGatherLong(long value) {
        Collectives collectives =
                gate.enter(Call.FCOLLECT, Signature.what(Call.FCOLLECT, ElementType.LONG, null, 0), 1, 0);
        try {
            observer.deliveredToEach(Long.BYTES);
            return collectives.allGather(value);
        } finally {
            gate.exit();
        }
    }

    void combine(Call call, Reduction op, SymmetricArray<?> destination, SymmetricArray<?> source, int root) {
        AbstractArray<?> from = checks.source(call.method(), source);
        AbstractArray<?> to = checks.destination(call.method(), destination, from);
        checks.combine(call.method(), to, from);
        Collectives collectives = gate.enter(
                call,
                checks.what(call.method(), call, op, from.type, from.length, root),
                from.length,
                to.place(),
                from.view);
        try {
            gate.keepOpen(call, to.region(), from.region());
            collectives.combine(call, op, from.type, to, from, from.bytes(), root);
            observer.combined(call, me == root, from.view, from.bytes());
            touched(call, to, from.length, 1, from, call == Call.BROADCAST && me != root ? 0 : from.length, 1);
        } finally {
            gate.exit();
        }
    }

    void combineArray(Call call, Reduction op, ElementType type, Object data, int length, int root) {
        Collectives collectives = gate.enter(call, checks.what(call.method(), call, op, type, length, root), length, 0);
        try {
            collectives.combineArray(call, op, type, data, (long) length * type.width(), root);
            observer.combined(call, me == root, null, (long) length * type.width());
        } finally {
            gate.exit();
        }
    }

    long combineValue(Call call, Reduction op, ElementType type, long bits, int root) {
        Collectives collectives = gate.enter(call, checks.what(call.method(), call, op, type, 1, root), 1, 0);
        try {
            observer.combined(call, me == root, null, type.width());
            return collectives.combineValue(call, op, type, bits, root);
        } finally {
            gate.exit();
        }
    }

    /** Tells a tool which elements a collective has touched. */
    private void touched(
            Call call,
            AbstractArray<?> to,
            long written,
            long toStride,
            AbstractArray<?> from,
            long read,
            long fromStride) {
        observer.touched(call, from.view, read, fromStride, false);
        observer.touched(call, to.view, written, toStride, true);
    }
}
