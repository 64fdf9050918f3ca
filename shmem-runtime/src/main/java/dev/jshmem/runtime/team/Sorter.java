package dev.jshmem.runtime.team;

import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Mistakes;
import dev.jshmem.runtime.codec.Encoder;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.runtime.collective.Parcel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntFunction;

/** Encodes the values of a {@code route} into one parcel for each member. */
final class Sorter<V> {
    private static final int BATCH = 128;

    private final RuntimeCodec<V> codec;
    private final ToIntFunction<? super V> pe;
    private final Mistakes mistakes;
    private final Encoder[] bins;

    Sorter(ValueCall<V> call, ToIntFunction<? super V> pe, Mistakes mistakes, Parcel[] spares) {
        this.pe = pe;
        this.mistakes = mistakes;
        codec = call.codec();
        bins = new Encoder[spares.length];
        for (int member = 0; member < bins.length; member++) {
            bins[member] = call.encoder(spares[member]);
        }
    }

    Parcel[] sort(Iterable<V> values) {
        if (codec.fixedBytes() == RuntimeCodec.VARIABLE) {
            sortOneByOne(values.iterator());
        } else {
            sortInBatches(values);
        }
        Parcel[] parcels = new Parcel[bins.length];
        for (int member = 0; member < bins.length; member++) {
            parcels[member] = new Parcel(bins[member].bytes(), bins[member].size());
        }
        return parcels;
    }

    /** The iterator may give the same array or list again, with other contents. */
    private void sortOneByOne(Iterator<V> values) {
        while (values.hasNext()) {
            V value = values.next();
            codec.encode(value, bins[memberOf(value)]);
        }
    }

    /**
     * Values of a fixed size are immutable, so they can wait. In a single loop, the address of each store would come from
     * a long chain of loads, and a CPU that does not speculate past such a store would handle one value at a time.
     */
    private void sortInBatches(Iterable<V> values) {
        Object[] batch = new Object[BATCH];
        int[] members = new int[BATCH];
        int[] sizes = new int[bins.length];
        byte[][] buffers = new byte[bins.length][];
        for (int member = 0; member < bins.length; member++) {
            buffers[member] = bins[member].bytes();
        }
        Iterator<V> iterator = values.iterator();
        // Each use of a view throws if the function has changed the list, as an iterator does.
        List<V> view = values.getClass() == ArrayList.class && values instanceof List<V> list
                ? list.subList(0, list.size())
                : null;
        int taken = 0;
        int count;
        do {
            count = view != null ? copy(view, taken, batch, members) : take(iterator, batch, members);
            taken += count;
            int done = 0;
            while ((done = codec.encodeEach(batch, members, done, count, buffers, sizes)) < count) {
                int full = members[done];
                buffers[full] = bins[full].room((long) sizes[full] + codec.fixedBytes());
            }
        } while (view != null ? taken < view.size() : count == BATCH);
        for (int member = 0; member < bins.length; member++) {
            bins[member].skip(sizes[member]);
        }
    }

    /** One copy is quicker than a store for each value, which the collector must hear of. */
    @SuppressWarnings("unchecked")
    private int copy(List<V> list, int from, Object[] batch, int[] members) {
        int count = Math.min(BATCH, list.size() - from);
        list.subList(from, from + count).toArray(batch);
        for (int i = 0; i < count; i++) {
            members[i] = memberOf((V) batch[i]);
        }
        return count;
    }

    /** The function keeps in step with the iterator, whose state it may read. */
    private int take(Iterator<V> values, Object[] batch, int[] members) {
        int count = 0;
        for (; count < BATCH && values.hasNext(); count++) {
            V value = values.next();
            members[count] = memberOf(value);
            batch[count] = value;
        }
        return count;
    }

    private int memberOf(V value) {
        if (value == null) {
            throw bins[0].nullValue();
        }
        int member = pe.applyAsInt(value);
        if (member < 0 || member >= bins.length) {
            throw mistakes.noSuchPe(Call.ROUTE.method(), member, bins.length);
        }
        return member;
    }
}
