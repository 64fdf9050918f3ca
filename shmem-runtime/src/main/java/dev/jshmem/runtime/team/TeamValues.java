package dev.jshmem.runtime.team;

import dev.jshmem.Codec;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Parcel;
import dev.jshmem.runtime.collective.ParcelCollectives;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A team's collectives on values. Each encodes before it enters the gate and decodes after it has left, so the tools see
 * what the program's functions do as the program's own work. Only the fold of a reduction must run inside.
 */
final class TeamValues {
    /** Beyond this, the members make sure that all have found room for a broadcast. That takes one more meeting. */
    private static final int SMALL_BROADCAST_BYTES = 64 << 10;

    private final CollectiveGate gate;
    private final Members members;
    private final int me;
    private final SpareParcels spares;

    /** Through this, a member with no room for a small broadcast still takes it and passes it on. For use in the gate. */
    private volatile byte @Nullable [] reserve;

    TeamValues(CollectiveGate gate) {
        this.gate = gate;
        members = gate.members;
        me = members.me;
        spares = new SpareParcels(members.size());
    }

    <V> V broadcast(Codec<V> codec, @Nullable V value, int root) {
        ValueCall<V> call = new ValueCall<>(gate, Call.BROADCAST_VALUE, codec, root);
        prepareToSpread(call);
        Parcel parcel = me == root ? tryEncode(call, value) : new Parcel();
        return call.decode(call.communicate(parcel.size(), parcels -> spread(call, parcels, parcel, root)));
    }

    <V> List<V> allGather(Codec<V> codec, V value) {
        ValueCall<V> call = new ValueCall<>(gate, Call.ALL_GATHER_VALUES, codec);
        Parcel own = tryEncode(call, value);
        return call.decodeAll(call.communicate(own.size(), parcels -> parcels.allGather(own, call.largestSize())));
    }

    <V> List<V> gather(Codec<V> codec, V value, int root) {
        ValueCall<V> call = new ValueCall<>(gate, Call.GATHER_VALUES, codec, root);
        Parcel own = tryEncode(call, value);
        return call.decodeAll(call.communicate(0, parcels -> parcels.gather(own, root)));
    }

    <V> V scatter(Codec<V> codec, @Nullable List<V> values, int root) {
        ValueCall<V> call = new ValueCall<>(gate, Call.SCATTER_VALUES, codec, root);
        Parcel[] none = ParcelCollectives.emptyParcels(me == root ? members.size() : 0);
        Parcel[] outgoing = me == root ? call.attempt(() -> call.encodeEach(values, none), none) : none;
        return call.decode(call.communicate(0, parcels -> parcels.scatter(outgoing, root)));
    }

    <V> List<V> alltoall(Codec<V> codec, List<V> values) {
        ValueCall<V> call = new ValueCall<>(gate, Call.ALLTOALL_VALUES, codec);
        return exchange(call, spare -> call.encodeEach(values, spare));
    }

    <V> List<V> route(Codec<V> codec, Iterable<V> values, ToIntFunction<? super V> pe) {
        ValueCall<V> call = new ValueCall<>(gate, Call.ROUTE, codec);
        return exchange(
                call,
                spare -> new Sorter<>(call, call.required(pe, "the function"), members.pe.mistakes, spare)
                        .sort(call.required(values, "the iterable")));
    }

    <V> V reduce(Codec<V> codec, BinaryOperator<V> op, V value) {
        ValueCall<V> call = new ValueCall<>(gate, Call.REDUCE_VALUE, codec);
        call.attempt(() -> call.required(op, "the operator"), op);
        prepareToSpread(call);
        Fold<V> fold = new Fold<>(call, op, tryEncode(call, value));
        return call.decode(call.communicate(0, parcels -> {
            parcels.receiveFromChildren(fold::append);
            Parcel result = fold.finish();
            if (me != 0) {
                parcels.sendToParent(result);
            }
            call.meet(me == 0 ? result.size() : 0);
            return spread(call, parcels, result, 0);
        }));
    }

    private static <V> Parcel tryEncode(ValueCall<V> call, @Nullable V value) {
        Parcel empty = new Parcel();
        return call.attempt(() -> call.encode(value, empty), empty);
    }

    private void prepareToSpread(ValueCall<?> call) {
        if (reserve == null) {
            call.attempt(() -> reserve = new byte[SMALL_BROADCAST_BYTES], new byte[0]);
        }
    }

    /** Broadcasts into {@code parcel}. The root has brought its size to the last meeting. */
    private Parcel spread(ValueCall<?> call, ParcelCollectives parcels, Parcel parcel, int root) {
        parcel.expect(call.largestSize());
        if (parcel.size() > SMALL_BROADCAST_BYTES) {
            call.attempt(() -> parcel.bytes().length, 0);
            call.meet(0);
        }
        parcels.broadcast(parcel.isLost() ? new Parcel(Objects.requireNonNull(reserve), parcel.size()) : parcel, root);
        return parcel;
    }

    /** {@code pack} makes a parcel for each member, from a spare one for each. */
    private <V> List<V> exchange(ValueCall<V> call, Function<Parcel[], Parcel[]> pack) {
        SpareParcels.Both spare = spares.take();
        Parcel[] outgoing = call.attempt(() -> pack.apply(spare.outgoing()), spare.outgoing());
        List<V> values = call.decodeAll(call.communicate(0, parcels -> parcels.alltoall(outgoing, spare.incoming())));
        spares.keep(outgoing, spare.incoming());
        return values;
    }
}
