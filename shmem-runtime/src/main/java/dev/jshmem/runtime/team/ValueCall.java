package dev.jshmem.runtime.team;

import dev.jshmem.Codec;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.Mistakes;
import dev.jshmem.runtime.codec.Decoder;
import dev.jshmem.runtime.codec.Encoder;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Collectives;
import dev.jshmem.runtime.collective.Parcel;
import dev.jshmem.runtime.collective.ParcelCollectives;
import dev.jshmem.runtime.collective.ProgramFunctions;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.collective.ValueMeeting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in one collective on values. Whatever may throw on this member alone goes through {@link #attempt},
 * which keeps the exception until the members have met and all know of it.
 */
final class ValueCall<V> {
    private final CollectiveGate gate;
    private final Members members;
    private final Mistakes mistakes;
    private final Call call;
    private @Nullable RuntimeCodec<V> codec;
    private int root = ValueMeeting.NO_ROOT;
    private @Nullable Throwable failure;
    private @Nullable ValueMeeting meeting;
    private int largestSize;

    ValueCall(CollectiveGate gate, Call call, Codec<V> given) {
        this.gate = gate;
        this.call = call;
        members = gate.members;
        mistakes = members.pe.mistakes;
        members.checkOpen(call.method());
        try {
            codec = RuntimeCodec.cast(given, mistakes, call.method());
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    ValueCall(CollectiveGate gate, Call call, Codec<V> given, int root) {
        this(gate, call, given);
        if (root >= 0 && root < members.size()) {
            this.root = root;
        } else if (failure == null) {
            failure = mistakes.noSuchPe(call.method(), root, members.size());
        }
    }

    /** Returns what the step gives, or {@code otherwise} if it throws or an earlier one has. */
    <T> T attempt(Supplier<T> step, T otherwise) {
        if (failure == null) {
            try {
                return ProgramFunctions.run(members.pe, call, step);
            } catch (Throwable e) {
                failure = e;
            }
        }
        return otherwise;
    }

    /** Enters the gate and meets, with a size for {@link #largestSize()}. If nobody has failed, it runs the algorithm. */
    <T> T communicate(int size, Function<ParcelCollectives, T> algorithm) {
        Collectives collectives = enter();
        try {
            ParcelCollectives parcels = new ParcelCollectives(collectives, gate.observer);
            meeting = new ValueMeeting(collectives, members, call);
            meet(size);
            return algorithm.apply(parcels);
        } finally {
            gate.exit();
        }
    }

    /** An algorithm meets again after an attempt of its own. It throws on all members if one has failed. */
    void meet(int size) {
        largestSize = Objects.requireNonNull(meeting).meet(codec, root, size, failure);
        if (failure != null) {
            throw ValueCall.<RuntimeException>unchecked(failure);
        }
    }

    /** The largest size that a member brought to the last meeting. */
    int largestSize() {
        return largestSize;
    }

    /** Only an attempt, or what follows a meeting, may ask for it. */
    RuntimeCodec<V> codec() {
        return Objects.requireNonNull(codec);
    }

    /** An encoder that writes over a parcel which is no longer needed. */
    Encoder encoder(Parcel spare) {
        return new Encoder(mistakes, call.method(), spare.bytes());
    }

    Parcel encode(@Nullable V value, Parcel spare) {
        Encoder out = encoder(spare);
        codec().encode(value, out);
        return new Parcel(out.bytes(), out.size());
    }

    /** Encodes one value for each member. */
    Parcel[] encodeEach(@Nullable List<V> values, Parcel[] spares) {
        List<V> each = new ArrayList<>(required(values, "the list of values"));
        if (each.size() != members.size()) {
            throw mistakes.argument(
                    call.method(),
                    "there are " + each.size() + " values. Pass one for each of the " + members.size() + " members.");
        }
        Parcel[] parcels = new Parcel[each.size()];
        for (int member = 0; member < parcels.length; member++) {
            parcels[member] = encode(each.get(member), spares[member]);
        }
        return parcels;
    }

    V decode(Parcel parcel) {
        Decoder in = new Decoder(mistakes, call.method()).reset(parcel.bytes(), 0, parcel.size());
        return ProgramFunctions.run(members.pe, call, () -> codec().decode(in));
    }

    /** Every value of every parcel, in order. */
    List<V> decodeAll(Parcel[] parcels) {
        RuntimeCodec<V> checked = codec();
        int fixedBytes = checked.fixedBytes();
        long expected = 0;
        for (Parcel parcel : parcels) {
            expected += fixedBytes == RuntimeCodec.VARIABLE ? 1 : parcel.size() / fixedBytes;
        }
        List<V> values = new ArrayList<>(Math.clamp(expected, 0, Integer.MAX_VALUE));
        Decoder in = new Decoder(mistakes, call.method());
        return ProgramFunctions.run(members.pe, call, () -> {
            for (Parcel parcel : parcels) {
                checked.decodeAll(in.reset(parcel.bytes(), 0, parcel.size()), values);
            }
            return values;
        });
    }

    <T> T required(@Nullable T given, String what) {
        if (given == null) {
            throw new NullPointerException(mistakes.message(call.method(), what + " is null."));
        }
        return given;
    }

    /** If a function of the program has ended the job or closed the team, its exception says more than the gate's. */
    private Collectives enter() {
        try {
            // The tools need some root. With its own number, a member whose root is bad learns nothing from the others.
            int told = call.hasRootOfValues() && root == ValueMeeting.NO_ROOT ? members.me : Math.max(0, root);
            return gate.enter(call, Signature.whatOfValues(call, told), 0, 0);
        } catch (RuntimeException refusal) {
            throw failure == null ? refusal : ValueCall.<RuntimeException>unchecked(failure);
        }
    }

    /** A function in another JVM language can throw a checked exception, which the caller should get as it is. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <E extends Throwable> E unchecked(Throwable failure) throws E {
        throw (E) failure;
    }
}
