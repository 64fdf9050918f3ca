package dev.jshmem.btl.shm;

import dev.jshmem.btl.TransportContext;
import dev.jshmem.linux.DescriptorSocket;
import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.SharedMemory;
import dev.jshmem.linux.Syscall;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps what the PEs of one host share: each one's symmetric memory, and one dense segment with all their inboxes, which
 * the host's first PE makes. Descriptors come through {@code /proc} or, where that is forbidden, a Unix socket.
 */
final class HostMemory {
    private static final int SYMMETRIC = 0;
    private static final int INBOXES = 1;

    private final TransportContext context;
    private final int me;
    private final int leader;

    /** A PE's place among those of this host, or -1. */
    private final int[] localRanks;

    private final int localCount;
    private final long[] symmetricAddresses;
    private final List<Mapping> mappings = new ArrayList<>();
    private final @Nullable SharedMemory ownInboxes;
    private long inboxesAddress;

    HostMemory(TransportContext context) {
        this.context = context;
        me = context.pe();
        leader = context.host(me);
        localRanks = new int[context.size()];
        int count = 0;
        for (int pe = 0; pe < localRanks.length; pe++) {
            localRanks[pe] = context.host(pe) == leader ? count++ : -1;
        }
        localCount = count;
        symmetricAddresses = new long[context.size()];
        ownInboxes = me == leader ? new SharedMemory(name(me, INBOXES), inboxesBytes(), Mapping.GRANULE_BYTES) : null;
        if (ownInboxes != null) {
            SharedMappings.add(ownInboxes);
        }
    }

    /** The PE after this one among those of its host, in a ring. */
    static int nextOnHost(TransportContext context) {
        int next = context.pe();
        do {
            next = (next + 1) % context.size();
        } while (context.host(next) != context.host(context.pe()));
        return next;
    }

    /** What this PE tells the others for {@link #mapThroughProc}. */
    byte[] card() {
        SharedMemory symmetric = context.symmetricMemory();
        ByteBuffer card = ByteBuffer.allocate(4 * Long.BYTES);
        card.putLong(symmetric.address()).putLong(symmetric.descriptor());
        if (ownInboxes != null) {
            card.putLong(ownInboxes.address()).putLong(ownInboxes.descriptor());
        }
        return card.array();
    }

    /** Maps what it can, and returns this PE's outcome for {@link #finish}. */
    byte[] mapThroughProc(List<byte[]> cards) {
        return outcome(mapAll(cards, false));
    }

    /** Collective. Returns whether this host has several PEs, and each has mapped everything. */
    boolean finish(List<byte[]> cards, List<byte[]> firstOutcomes) {
        List<byte[]> outcomes = firstOutcomes;
        if (!succeeded(outcomes, false)) {
            SharedMemory symmetric = context.symmetricMemory();
            List<DescriptorSocket> sockets = new ArrayList<>();
            sockets.add(new DescriptorSocket(name(me, SYMMETRIC), context.secret(), symmetric.descriptor()));
            if (ownInboxes != null) {
                sockets.add(new DescriptorSocket(name(me, INBOXES), context.secret(), ownInboxes.descriptor()));
            }
            context.allGather(new byte[0]); // every socket listens
            outcomes = context.allGather(outcome(mapAll(cards, true)));
            sockets.forEach(DescriptorSocket::close);
        }
        if (ownInboxes != null) {
            ownInboxes.closeDescriptor();
        }
        return localCount > 1 && succeeded(outcomes, true);
    }

    boolean isLocal(int pe) {
        return localRanks[pe] >= 0;
    }

    long symmetricAddress(int pe) {
        return symmetricAddresses[pe];
    }

    long inboxAddress(int pe) {
        return inboxesAddress + localRanks[pe] * Inbox.BYTES;
    }

    void release() {
        for (Mapping mapping : mappings) {
            mapping.retire();
        }
        if (ownInboxes != null) {
            ownInboxes.closeDescriptor();
            SharedMappings.release(ownInboxes.address());
        } else if (context.inThisProcess(leader)) {
            SharedMappings.release(inboxesAddress);
        }
    }

    private boolean mapAll(List<byte[]> cards, boolean bySocket) {
        SharedMemory symmetric = context.symmetricMemory();
        boolean complete = true;
        for (int pe = 0; pe < localRanks.length; pe++) {
            if (isLocal(pe) && symmetricAddresses[pe] == 0) {
                symmetricAddresses[pe] = map(cards, pe, SYMMETRIC, symmetric.bytes(), symmetric.alignment(), bySocket);
                complete &= symmetricAddresses[pe] != 0;
            }
        }
        if (inboxesAddress == 0) {
            inboxesAddress = map(cards, leader, INBOXES, inboxesBytes(), Mapping.GRANULE_BYTES, bySocket);
            if (inboxesAddress != 0 && localCount > 1) {
                // The owner touches its inbox before any peer can, so the pages lie on its NUMA node.
                Memory.zero(inboxAddress(me), Inbox.BYTES);
            }
        }
        return complete && inboxesAddress != 0;
    }

    private long map(List<byte[]> cards, int pe, int which, long bytes, long alignment, boolean bySocket) {
        ByteBuffer card = ByteBuffer.wrap(cards.get(pe));
        if (context.inThisProcess(pe)) {
            long address = card.getLong(2 * Long.BYTES * which);
            return which == SYMMETRIC || pe == me || SharedMappings.use(address) ? address : 0;
        }
        int theirs = (int) card.getLong(2 * Long.BYTES * which + Long.BYTES);
        int descriptor = bySocket
                ? DescriptorSocket.fetch(name(pe, which), context.secret())
                : SharedMemory.openThroughProc(context.processId(pe), theirs, name(pe, which));
        if (descriptor < 0) {
            return 0;
        }
        try {
            Mapping mapping = Mapping.of(descriptor, bytes, alignment);
            mappings.add(mapping);
            return mapping.address();
        } finally {
            Syscall.CLOSE.call(descriptor, 0, 0);
        }
    }

    private static byte[] outcome(boolean mapped) {
        return new byte[] {(byte) (mapped ? 1 : 0)};
    }

    private boolean succeeded(List<byte[]> outcomes, boolean onThisHostOnly) {
        for (int pe = 0; pe < localRanks.length; pe++) {
            if (outcomes.get(pe)[0] == 0 && (isLocal(pe) || !onThisHostOnly)) {
                return false;
            }
        }
        return true;
    }

    private long inboxesBytes() {
        return Memory.alignUp(localCount * Inbox.BYTES, Mapping.GRANULE_BYTES);
    }

    private String name(int pe, int which) {
        return TransportContext.memoryName(context.jobName(), pe) + (which == INBOXES ? "-inboxes" : "");
    }
}
