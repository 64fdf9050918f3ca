package dev.jshmem.spml.peers;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import dev.jshmem.mca.Parameter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** The open transports, and which one leads to each peer. Filled by {@link #open} before any other thread sees it. */
public final class Links {
    private final int me;
    private final List<TransportChoice> choices;
    private final Link[] byPeer;
    private final long[] mappedAddresses;
    private final int[] mappingGroups;
    private Link[] all = new Link[0];
    private boolean sendsEverything;
    private boolean anyPeRegistersHeap;
    private boolean mapsAnyPeer;
    private boolean mapsEveryPeer = true;

    /** @param choices the allowed transports, best first */
    public Links(int me, int size, List<TransportChoice> choices) {
        this.me = me;
        this.choices = choices;
        byPeer = new Link[size];
        mappedAddresses = new long[size];
        mappingGroups = new int[size];
        for (int pe = 0; pe < size; pe++) {
            mappingGroups[pe] = pe;
        }
    }

    /** Collective: opens the offered transports, best first. Each peer gets the first that reaches it. */
    public void open(TransportContext context, CardExchange cards) {
        sendsEverything = context.parameters().flag(Parameter.SPML_PUT_VIA_SEND);
        mappedAddresses[me] = context.symmetricMemory().address();
        boolean allMapEachOther = false;
        for (int index = 0; index < choices.size() && !allMapEachOther; index++) {
            if (!cards.hasAddresses(index)) {
                if (context.shareProblem(unreached().isEmpty() ? "" : "unconnected")
                        .isEmpty()) {
                    break;
                }
                cards.offerRest(index);
            }
            if (cards.isOffered(index)) {
                allMapEachOther = open(index, cards.take(index), cards.addresses(index), context);
            }
        }
        int unreached = unreached().nextSetBit(0);
        if (unreached >= 0) {
            throw new ShmemException(context.who(me) + ": init: no transport reaches " + context.who(unreached)
                    + ". Allowed: "
                    + allowedNames()
                    + ", since " + context.parameters().statement(Parameter.BTL) + ". An empty btl allows them all.");
        }
    }

    public int me() {
        return me;
    }

    public int size() {
        return byPeer.length;
    }

    /** The link to a peer. There is none to this PE itself. */
    public Link to(int pe) {
        return byPeer[pe];
    }

    /** Not a copy, for speed. */
    public Link[] all() {
        return all;
    }

    /** How many transports the job allows. Every {@link Link#index} is lower. */
    public int allowedCount() {
        return choices.size();
    }

    public List<String> allowedNames() {
        return choices.stream().map(TransportChoice::name).toList();
    }

    /** Where {@code pe}'s symmetric memory is mapped here, or 0. */
    public long mappedAddress(int pe) {
        return mappedAddresses[pe];
    }

    /** Whether operations on {@code pe}'s symmetric memory are loads and stores. */
    public boolean isDirect(int pe) {
        return mappedAddresses[pe] != 0 && (pe == me || !sendsEverything);
    }

    /** Whether {@code spml_put_via_send} is set. */
    public boolean sendsEverything() {
        return sendsEverything;
    }

    /** The lowest of the PEs that map {@code pe}'s memory. */
    public int mappingGroup(int pe) {
        return mappingGroups[pe];
    }

    public boolean anyPeRegistersHeap() {
        return anyPeRegistersHeap;
    }

    public boolean mapsAnyPeer() {
        return mapsAnyPeer;
    }

    public boolean mapsEveryPeer() {
        return mapsEveryPeer;
    }

    /** Returns whether the job has several PEs, which now all map each other. */
    private boolean open(int index, TransportOffer offer, List<byte[]> addresses, TransportContext context) {
        Optional<Transport> opened = offer.open(context, addresses, unreached());
        if (opened.isPresent()) {
            add(new Link(choices.get(index).name(), opened.get(), index, size(), context.parameters()));
        }
        anyPeRegistersHeap |= !sendsEverything && offer.anyPeRegistersHeap();
        boolean oneGroup = size() > 1;
        for (int pe = 0; pe < mappingGroups.length; pe++) {
            if (offer.mapsHostOf(pe)) {
                mappingGroups[pe] = context.host(pe);
            }
            oneGroup &= mappingGroups[pe] == 0;
        }
        return oneGroup;
    }

    private void add(Link link) {
        all = Arrays.copyOf(all, all.length + 1);
        all[all.length - 1] = link;
        for (int pe = 0; pe < byPeer.length; pe++) {
            if (pe != me && byPeer[pe] == null && link.transport.reaches(pe)) {
                byPeer[pe] = link;
                mappedAddresses[pe] = link.transport.attach(pe);
                mapsAnyPeer |= mappedAddresses[pe] != 0;
                mapsEveryPeer &= mappedAddresses[pe] != 0;
            }
        }
    }

    private BitSet unreached() {
        BitSet peers = new BitSet();
        for (int pe = 0; pe < byPeer.length; pe++) {
            peers.set(pe, pe != me && byPeer[pe] == null);
        }
        return peers;
    }
}
