package dev.jshmem.btl.shm;

import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.Transport;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.btl.TransportOffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Names this PE's memory files and its token for the choice of a kernel copy, and then connects its host's PEs. */
final class ShmOffer implements TransportOffer {
    private final CopyElection election;
    private final HostMemory memory;
    private final byte[] address;

    /** The PEs whose hosts have several, which all map each other. */
    private final BitSet mapped = new BitSet();

    ShmOffer(OfferContext context) {
        election = new CopyElection(context);
        memory = new HostMemory(context);
        byte[] forElection = election.offer();
        address = Arrays.copyOf(memory.card(), HostMemory.CARD_BYTES + forElection.length);
        System.arraycopy(forElection, 0, address, HostMemory.CARD_BYTES, forElection.length);
    }

    @Override
    public byte[] address() {
        return address;
    }

    /** One round of status serves the mapping and the election. More follow only if some PE has a problem. */
    @Override
    public Optional<Transport> open(TransportContext context, List<byte[]> addresses, BitSet unreached) {
        ShmTransport transport = null;
        try {
            byte[][] offers = new byte[addresses.size()][];
            for (int pe = 0; pe < offers.length; pe++) {
                offers[pe] = Arrays.copyOfRange(addresses.get(pe), HostMemory.CARD_BYTES, address.length);
            }
            boolean complete = memory.mapThroughProc(context, addresses);
            String objection = election.vote(context, Arrays.asList(offers));
            List<String> problems =
                    context.shareProblem(complete || !objection.isEmpty() ? objection : CopyElection.NO_OBJECTION);
            noteMappedHosts(context, problems.isEmpty() ? List.of() : memory.mapThroughSockets(context, addresses));
            memory.finish();
            KernelCopy copy = election.decide(context, Arrays.asList(offers), problems);
            if (mapsHostOf(context.pe())) {
                transport = new ShmTransport(context, memory, copy, election.losers());
            }
            return Optional.ofNullable(transport);
        } finally {
            if (transport == null) {
                withdraw();
            }
        }
    }

    @Override
    public boolean mapsHostOf(int pe) {
        return mapped.get(pe);
    }

    @Override
    public void withdraw() {
        election.abandon();
        memory.release();
    }

    private void noteMappedHosts(TransportContext context, List<String> failures) {
        BitSet hosts = new BitSet();
        for (int pe = 0; pe < context.size(); pe++) {
            if (context.host(pe) != pe) {
                hosts.set(context.host(pe));
            }
        }
        for (int pe = 0; pe < failures.size(); pe++) {
            if (hosts.get(context.host(pe)) && !failures.get(pe).isEmpty()) {
                hosts.clear(context.host(pe));
            }
        }
        for (int pe = 0; pe < context.size(); pe++) {
            mapped.set(pe, hosts.get(context.host(pe)));
        }
    }
}
