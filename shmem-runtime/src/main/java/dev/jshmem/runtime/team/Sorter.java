package dev.jshmem.runtime.team;

import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Mistakes;
import dev.jshmem.runtime.codec.Encoder;
import dev.jshmem.runtime.codec.RuntimeCodec;
import dev.jshmem.runtime.collective.Parcel;
import java.util.Iterator;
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

    Parcel[] sort(Iterator<V> values) {
        if (codec.fixedBytes() == RuntimeCodec.VARIABLE) {
            sortOneByOne(values);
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
    private void sortInBatches(Iterator<V> values) {
        Object[] batch = new Object[BATCH];
        int[] members = new int[BATCH];
        int[] sizes = new int[bins.length];
        byte[][] buffers = new byte[bins.length][];
        for (int member = 0; member < bins.length; member++) {
            buffers[member] = bins[member].bytes();
        }
        int count;
        do {
            count = take(values, batch, members);
            int done = 0;
            while ((done = codec.encodeEach(batch, members, done, count, buffers, sizes)) < count) {
                int full = members[done];
                buffers[full] = bins[full].room((long) sizes[full] + codec.fixedBytes());
            }
        } while (count == BATCH);
        for (int member = 0; member < bins.length; member++) {
            bins[member].skip(sizes[member]);
        }
    }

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
