package dev.jshmem.btl.shm;

import dev.jshmem.btl.OfferContext;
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
    /** A card holds the token in the names of a PE's two files, and the descriptor of each. */
    static final int CARD_BYTES = Long.BYTES + 2 * Integer.BYTES;

    private static final int SYMMETRIC = 0;
    private static final int INBOXES = 1;

    private final int me;
    private final byte[] card;

    /** A PE's place among those of this host, or -1. */
    private final int[] localRanks;

    private final List<Mapping> mappings = new ArrayList<>();
    private long[] symmetricAddresses;
    private int localCount;
    private long inboxesAddress;
    private boolean complete;
    private @Nullable SharedMappings inProcess;

    /** Every PE offers a file for the inboxes, since none knows yet whether it is its host's first. */
    private int inboxesDescriptor;

    HostMemory(OfferContext context) {
        me = context.pe();
        localRanks = new int[context.size()];
        symmetricAddresses = new long[context.size()];
        inboxesDescriptor = SharedMemory.createFile(name(context.memoryToken(), me, INBOXES));
        card = ByteBuffer.allocate(CARD_BYTES)
                .putLong(context.memoryToken())
                .putInt(context.memoryDescriptor())
                .putInt(inboxesDescriptor)
                .array();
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
        return card;
    }

    /** Maps what it can, and returns whether that was everything. A collective must follow before any use. */
    boolean mapThroughProc(TransportContext context, List<byte[]> cards) {
        int leader = context.host(me);
        boolean oneProcess = true;
        for (int pe = 0; pe < localRanks.length; pe++) {
            localRanks[pe] = context.host(pe) == leader ? localCount++ : -1;
            oneProcess &= !isLocal(pe) || context.inThisProcess(pe);
        }
        if (oneProcess && localCount > 1) {
            inProcess = SharedMappings.use(name(cards, leader, INBOXES), inboxesBytes(), localRanks.length);
            symmetricAddresses = inProcess.symmetricAddresses;
            inboxesAddress = inProcess.inboxesAddress();
            touchOwnInbox();
        }
        symmetricAddresses[me] = context.symmetricMemory().address();
        complete = oneProcess || mapAll(context, cards, false);
        return complete;
    }

    /** Collective. Maps what {@code /proc} did not give, and returns each PE's problem if any still lacks something. */
    List<String> mapThroughSockets(TransportContext context, List<byte[]> cards) {
        if (shareOutcome(context).isEmpty()) {
            return List.of();
        }
        List<DescriptorSocket> sockets = new ArrayList<>();
        try {
            int symmetric = context.symmetricMemory().descriptor();
            sockets.add(new DescriptorSocket(name(cards, me, SYMMETRIC), context.secret(), symmetric));
            if (context.host(me) == me) {
                sockets.add(new DescriptorSocket(name(cards, me, INBOXES), context.secret(), inboxesDescriptor));
            }
            context.shareProblem(""); // every socket listens
            complete = complete || mapAll(context, cards, true);
            return shareOutcome(context);
        } finally {
            sockets.forEach(DescriptorSocket::close);
        }
    }

    /** Says that no peer needs this PE's descriptors any more. */
    void finish() {
        if (inboxesDescriptor >= 0) {
            Syscall.CLOSE.call(inboxesDescriptor, 0, 0);
            inboxesDescriptor = -1;
        }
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
        finish();
        if (inProcess != null) {
            inProcess.release();
        }
    }

    private List<String> shareOutcome(TransportContext context) {
        return context.shareProblem(complete ? "" : "unmapped");
    }

    private boolean mapAll(TransportContext context, List<byte[]> cards, boolean bySocket) {
        SharedMemory symmetric = context.symmetricMemory();
        boolean all = true;
        for (int pe = 0; pe < localRanks.length; pe++) {
            if (isLocal(pe) && symmetricAddresses[pe] == 0) {
                int descriptor = open(context, cards, pe, SYMMETRIC, bySocket);
                symmetricAddresses[pe] = map(descriptor, symmetric.bytes(), symmetric.alignment());
                all &= symmetricAddresses[pe] != 0;
            }
        }
        if (inboxesAddress == 0) {
            int leader = context.host(me);
            int descriptor = leader == me ? inboxesDescriptor : open(context, cards, leader, INBOXES, bySocket);
            inboxesAddress = map(descriptor, inboxesBytes(), Mapping.GRANULE_BYTES);
            if (inboxesAddress != 0) {
                touchOwnInbox();
            }
        }
        return all && inboxesAddress != 0;
    }

    /** It sets the file's size first, as its owner may not have yet. It closes the descriptor if that is a peer's. */
    private long map(int descriptor, long bytes, long alignment) {
        if (descriptor < 0) {
            return 0;
        }
        try {
            Syscall.FTRUNCATE.check(Syscall.FTRUNCATE.call(descriptor, bytes, 0));
            Mapping mapping = Mapping.of(descriptor, bytes, alignment);
            mappings.add(mapping);
            return mapping.address();
        } finally {
            if (descriptor != inboxesDescriptor) {
                Syscall.CLOSE.call(descriptor, 0, 0);
            }
        }
    }

    /** The owner touches its inbox before any peer can, so the pages lie on its NUMA node. */
    private void touchOwnInbox() {
        Memory.zero(inboxAddress(me), Inbox.BYTES);
    }

    /** Returns a descriptor of one of a peer's files, or -1. */
    private static int open(TransportContext context, List<byte[]> cards, int pe, int which, boolean bySocket) {
        int theirs = ByteBuffer.wrap(cards.get(pe)).getInt(Long.BYTES + Integer.BYTES * which);
        return bySocket
                ? DescriptorSocket.fetch(name(cards, pe, which), context.secret())
                : SharedMemory.openThroughProc(context.processId(pe), theirs, name(cards, pe, which));
    }

    private long inboxesBytes() {
        return Memory.alignUp(localCount * Inbox.BYTES, Mapping.GRANULE_BYTES);
    }

    private static String name(List<byte[]> cards, int pe, int which) {
        return name(ByteBuffer.wrap(cards.get(pe)).getLong(), pe, which);
    }

    private static String name(long token, int pe, int which) {
        return OfferContext.memoryName(token, pe).concat(which == INBOXES ? "-inboxes" : "");
    }
}
