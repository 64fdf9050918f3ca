package dev.jshmem.runtime.collective;

import static dev.jshmem.runtime.collective.ParcelLinks.NOBODY;

import dev.jshmem.Reduction;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.element.ElementType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The collectives on parcels, for one call inside the team's gate. Make it first, then let the members meet, and then
 * call one algorithm. A member's parcel for itself is not copied.
 */
public final class ParcelCollectives {
    private final Collectives collectives;
    private final ParcelLinks links;
    private final TeamObserver observer;
    private final int me;
    private final int size;

    public ParcelCollectives(Collectives collectives, TeamObserver observer) {
        this.collectives = collectives;
        this.observer = observer;
        TeamChannel team = collectives.channel();
        me = team.me;
        size = team.size;
        links = new ParcelLinks(team);
        links.prepare();
    }

    /** Every member's parcel must have the size of the root's. */
    public void broadcast(Parcel parcel, int root) {
        collectives.combineArray(Call.BROADCAST, Reduction.OR, ElementType.BYTE, parcel.bytes(), parcel.size(), root);
        if (me == root) {
            observer.deliveredToEach(parcel.size());
        }
    }

    /** {@code largest} is the size of the largest member's parcel. */
    public Parcel[] allGather(Parcel own, int largest) {
        if (largest <= Exchanger.SMALL_BLOCK_BYTES - Integer.BYTES) {
            return allGatherAsWords(own, Math.ceilDiv(Integer.BYTES + largest, Long.BYTES));
        }
        Parcel[] outgoing = new Parcel[size];
        Arrays.fill(outgoing, own);
        return alltoall(outgoing, emptyParcels(size));
    }

    /** Returns every member's parcel at the root, and none elsewhere. */
    public Parcel[] gather(Parcel own, int root) {
        links.useSlots(size);
        observer.delivered(root, own.size());
        if (me != root) {
            send(root, me, own);
            return new Parcel[0];
        }
        Parcel[] all = new Parcel[size];
        for (int member = 0; member < size; member++) {
            all[member] = member == me ? own : receive(member, member);
        }
        return all;
    }

    /** Only the root's parcels matter. */
    public Parcel scatter(Parcel[] outgoing, int root) {
        links.useSlots(1);
        if (me != root) {
            return receive(root, 0);
        }
        announceAll(outgoing, 0);
        for (int step = 1; step < size; step++) {
            int to = (me + step) % size;
            links.transfer(to, outgoing[to], NOBODY, outgoing[to]);
        }
        return outgoing[me];
    }

    /** Returns the parcel from each member. Those from the others are the ones of {@code incoming}, filled. */
    public Parcel[] alltoall(Parcel[] outgoing, Parcel[] incoming) {
        links.useSlots(size);
        announceAll(outgoing, me);
        for (int step = 1; step < size; step++) {
            int to = (me + step) % size;
            int from = (me + size - step) % size;
            links.awaitAnnouncement(from, from, incoming[from]);
            links.transfer(to, outgoing[to], from, incoming[from]);
        }
        Parcel[] received = incoming.clone();
        received[me] = outgoing[me];
        return received;
    }

    /**
     * The first half of a step up a binomial tree whose root is member 0. Each child stands for a run of members, and the
     * runs follow this member without a gap, in the order in which {@code each} gets them.
     */
    public void receiveFromChildren(Consumer<Parcel> each) {
        links.useSlots(Integer.SIZE);
        for (int level = 0; (me >> level & 1) == 0 && 1 << level < size - me; level++) {
            each.accept(receive(me + (1 << level), level));
        }
    }

    /** The second half, for every member but 0. */
    public void sendToParent(Parcel parcel) {
        int parent = me - Integer.lowestOneBit(me);
        observer.delivered(parent, parcel.size());
        send(parent, Integer.numberOfTrailingZeros(me), parcel);
    }

    public static Parcel[] emptyParcels(int count) {
        Parcel[] parcels = new Parcel[count];
        for (int i = 0; i < count; i++) {
            parcels[i] = new Parcel();
        }
        return parcels;
    }

    /** Small parcels, each after its size and padded, take a logarithmic number of steps. */
    private Parcel[] allGatherAsWords(Parcel own, int count) {
        ByteBuffer block = ByteBuffer.allocate(count * Long.BYTES);
        long[] words = new long[count];
        block.putInt(own.size())
                .put(own.bytes(), 0, own.size())
                .clear()
                .asLongBuffer()
                .get(words);
        long[] all = collectives.allGather(words);
        observer.deliveredToEach(own.size());
        Parcel[] parcels = new Parcel[size];
        for (int member = 0; member < size; member++) {
            block.clear().asLongBuffer().put(all, member * count, count);
            byte[] bytes = new byte[block.getInt()];
            block.get(bytes);
            parcels[member] = new Parcel(bytes, bytes.length);
        }
        return parcels;
    }

    /** Each member starts with a different target, which spreads the load. */
    private void announceAll(Parcel[] outgoing, int slot) {
        for (int step = 0; step < size; step++) {
            int to = (me + step) % size;
            observer.delivered(to, outgoing[to].size());
            if (to != me) {
                links.announce(to, slot, outgoing[to]);
            }
        }
    }

    private void send(int to, int slot, Parcel parcel) {
        links.announce(to, slot, parcel);
        links.transfer(to, parcel, NOBODY, parcel);
    }

    private Parcel receive(int from, int slot) {
        Parcel parcel = new Parcel();
        links.awaitAnnouncement(from, slot, parcel);
        links.transfer(NOBODY, parcel, from, parcel);
        return parcel;
    }
}
