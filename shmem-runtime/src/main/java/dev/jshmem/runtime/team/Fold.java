package dev.jshmem.runtime.team;

import dev.jshmem.runtime.collective.Parcel;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One member's share of a reduction of values: its own value, folded with those that follow it. The operator gets
 * copies, so it may change its operands. An empty parcel stands for a part of the team in which a member has failed.
 */
final class Fold<V> {
    private final ValueCall<V> call;
    private final BinaryOperator<V> op;
    private final Parcel own;
    private @Nullable V folded;
    private boolean broken;

    Fold(ValueCall<V> call, BinaryOperator<V> op, Parcel own) {
        this.call = call;
        this.op = op;
        this.own = own;
    }

    void append(Parcel next) {
        broken = broken || next.size() == 0 || !call.attempt(() -> fold(next), false);
    }

    Parcel finish() {
        Parcel empty = new Parcel();
        V result = folded;
        if (broken) {
            return empty;
        }
        return result == null ? own : call.attempt(() -> call.encode(result, own), empty);
    }

    private boolean fold(Parcel next) {
        V left = folded == null ? call.decode(own) : folded;
        folded = call.required(op.apply(left, call.decode(next)), "the operator's result");
        return true;
    }
}
