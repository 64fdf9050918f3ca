package dev.jshmem.spml.peers;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.mca.Parameter;
import java.util.Arrays;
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
    }

    /** Collective: opens transports, best first, until every PE reaches every other. */
    public void open(TransportContext context) {
        sendsEverything = context.parameters().flag(Parameter.SPML_PUT_VIA_SEND);
        mappedAddresses[me] = context.symmetricMemory().address();
        for (int index = 0; index < choices.size(); index++) {
            TransportChoice choice = choices.get(index);
            if (context.size() == 1 && !choice.requested() && !choice.provider().isConfigured(context.parameters())) {
                continue;
            }
            Optional<Transport> opened = choice.provider().open(context, choice.requested());
            if (opened.isPresent()) {
                add(new Link(choice.name(), opened.get(), index, context.size(), context.parameters()));
            }
            if (exchangeStatus(context) && context.size() > 1) {
                break;
            }
        }
        int unreached = firstUnreached();
        if (unreached >= 0) {
            throw new ShmemException("PE " + me + " on " + context.hostName(me) + ": init: no transport reaches PE "
                    + unreached + " on " + context.hostName(unreached) + ". Allowed: "
                    + choices.stream().map(TransportChoice::name).toList()
                    + ". Leave out --mca btl to allow them all.");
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

    private void add(Link link) {
        all = Arrays.copyOf(all, all.length + 1);
        all[all.length - 1] = link;
        for (int pe = 0; pe < byPeer.length; pe++) {
            if (pe != me && byPeer[pe] == null && link.transport.reaches(pe)) {
                byPeer[pe] = link;
                mappedAddresses[pe] = link.transport.attach(pe);
                mapsAnyPeer |= mappedAddresses[pe] != 0;
                mapsEveryPeer &= mappedAddresses[pe] != 0;
                anyPeRegistersHeap |= link.capabilities.registersHeap();
            }
        }
    }

    private int firstUnreached() {
        for (int pe = 0; pe < byPeer.length; pe++) {
            if (pe != me && byPeer[pe] == null) {
                return pe;
            }
        }
        return -1;
    }

    /** Learns which hosts' PEs map each other, and returns whether every PE reaches all others. */
    private boolean exchangeStatus(TransportContext context) {
        byte[] own = {
            (byte) (firstUnreached() < 0 ? 1 : 0), (byte) (mapsAnyPeer ? 1 : 0), (byte) (anyPeRegistersHeap ? 1 : 0)
        };
        List<byte[]> statuses = context.allGather(own);
        boolean connected = true;
        for (int pe = 0; pe < mappingGroups.length; pe++) {
            connected &= statuses.get(pe)[0] == 1;
            anyPeRegistersHeap |= statuses.get(pe)[2] == 1;
            mappingGroups[pe] = statuses.get(pe)[1] == 1 ? context.host(pe) : pe;
        }
        return connected;
    }
}
