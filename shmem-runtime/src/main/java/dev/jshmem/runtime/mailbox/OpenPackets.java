package dev.jshmem.runtime.mailbox;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The packet that is being filled for each member of a mailbox. One thread at a time, except that another may
 * {@link #flush} during an offer or a loan.
 *
 * <p>A packet can be <i>lent</i>, so that a codec writes straight into it. The codec may run the program's code, which may
 * send or finish in turn. The loan is then <i>recalled</i>: a copy takes the packet's place, and the codec keeps the old one.
 */
@SuppressWarnings("ReferenceEquality") // packets are told apart by identity
final class OpenPackets {
    private static final int NOBODY = -1;
    private static final long[][] NO_PACKETS = {};

    // The array for the other kind of mailbox is empty, and packets is the one in use.
    private final long[][] wordPackets;
    private final byte[][] bytePackets;
    private final Object[] packets;

    /** Stands for no packet. It has no room, so one check in an offer covers both a full packet and none. */
    private final Object none;

    private final boolean sized;

    // For each packet, in its elements: its length, and where the messages begin that no flush has sent.
    private final int[] lengths;
    private final int[] unsent;

    private int open;
    /** The member whose packet is lent. */
    private int lent = NOBODY;

    private boolean fenced;
    /** The word packets until fences begin, and then none. That spares the fast path a test. */
    private long[][] unfencedPackets;

    OpenPackets(Contents contents, int members) {
        boolean words = contents == Contents.WORDS;
        wordPackets = new long[words ? members : 0][];
        bytePackets = new byte[words ? 0 : members][];
        packets = words ? wordPackets : bytePackets;
        unfencedPackets = wordPackets;
        none = Packets.allocate(contents, 0);
        sized = contents == Contents.SIZED_VALUES;
        lengths = new int[members];
        unsent = new int[members];
        Arrays.fill(packets, none);
    }

    /** The whole fast path of a word. It is {@link #offer}, but always fails once fences have begun. */
    boolean offerUnfenced(long word, int member) {
        return offer(unfencedPackets, false, word, member);
    }

    /** Returns false if there is no room, or no such member. */
    boolean offer(long word, int member) {
        return offer(wordPackets, true, word, member);
    }

    private boolean offer(long[][] from, boolean fence, long word, int member) {
        if (member < 0 || member >= from.length) {
            return false;
        }
        long[] packet = from[member];
        int length = lengths[member];
        if (length >= packet.length) {
            return false;
        }
        packet[length] = word;
        publish(member, length + 1, fence);
        return true;
    }

    /** Adds an encoded value for a member that exists. Returns false if there is no room. */
    boolean offer(byte[] value, int size, int member) {
        byte[] packet = bytePackets[member];
        int length = lengths[member];
        int start = sized ? length + Packets.SIZE_BYTES : length;
        if (size > packet.length - start) {
            return false;
        }
        if (sized) {
            Packets.setSize(packet, length, size);
        }
        System.arraycopy(value, 0, packet, start, size);
        publish(member, start + size, fenced);
        return true;
    }

    boolean isLent() {
        return lent != NOBODY;
    }

    /** Lends the packet if there is such a member, and {@code size} bytes fit at its {@link #length}. */
    byte @Nullable [] lend(int size, int member) {
        if (member < 0
                || member >= bytePackets.length
                || isLent()
                || lengths[member] > bytePackets[member].length - size) {
            return null;
        }
        lent = member;
        return bytePackets[member];
    }

    int length(int member) {
        return lengths[member];
    }

    void endLoan() {
        lent = NOBODY;
    }

    /** After a loan, gives the packet its new length. Returns false if it has been recalled. */
    boolean commit(byte[] packet, int length, int member) {
        if (bytePackets[member] != packet) {
            return false;
        }
        publish(member, length, fenced);
        return true;
    }

    /** It must come before an offer that may have interrupted a loan, and exclude a flush. */
    void recall() {
        if (isLent()) {
            bytePackets[lent] = bytePackets[lent].clone();
            lent = NOBODY;
        }
    }

    /**
     * The thread that fills the packets calls it once others may flush them. It is not done from the start, since the
     * fences slow a series of sends by up to a fifth.
     */
    void beginFences() {
        fenced = true;
        unfencedPackets = NO_PACKETS;
    }

    boolean isEmpty() {
        return open == 0;
    }

    /** Passes the member's packet on, if it has one, and starts an empty one. */
    void restart(int member, Backlog backlog) {
        seal(member, backlog);
        packets[member] = backlog.emptyPacket();
        lengths[member] = Packets.start(none);
        unsent[member] = lengths[member];
        open++;
    }

    /**
     * Sends what is packed for the members that have room, and returns how many those were. The packets stay open. So their
     * filler need take no lock, and what cannot leave yet goes on sharing one packet.
     *
     * @param filler another thread that may be in an offer meanwhile
     */
    int flush(Backlog backlog, @Nullable Thread filler) {
        int flushed = 0;
        for (int member = 0; open > 0 && member < packets.length; member++) {
            int length = lengths[member];
            if (length > unsent[member] && backlog.canShip(member)) {
                seeStoresOf(filler);
                backlog.shipRange(member, packets[member], unsent[member], length);
                unsent[member] = length;
                flushed++;
            }
        }
        return flushed;
    }

    /** Passes every packet on, however short, and returns how many there were. */
    int sealAll(Backlog backlog) {
        int sealed = open;
        for (int member = 0; open > 0; member++) {
            seal(member, backlog);
        }
        return sealed;
    }

    /** Passes the member's packet on, if it has one. */
    void seal(int member, Backlog backlog) {
        recall();
        Object packet = packets[member];
        if (packet == none) {
            return;
        }
        int from = unsent[member];
        packets[member] = none;
        unsent[member] = lengths[member];
        open--;
        if (from == lengths[member]) {
            backlog.recycle(packet);
        } else {
            Packets.fill(packet, packet, from, lengths[member], 0);
            backlog.add(member, packet);
        }
    }

    /** Makes every later offer fail, so that the send takes the slow path and finds the mailbox closed. */
    void shut() {
        Arrays.fill(packets, none);
        open = 0;
    }

    private void publish(int member, int length, boolean fence) {
        if (fence) {
            VarHandle.releaseFence();
        }
        lengths[member] = length;
    }

    /** After a length has been read: makes the messages that it covers visible. */
    private void seeStoresOf(@Nullable Thread filler) {
        if (filler != null && !fenced) {
            // To take a thread's stack, the JVM brings it to a safepoint, where its earlier stores are complete.
            var _ = filler.getStackTrace();
        }
        VarHandle.acquireFence(); // pairs with the fence in publish
    }
}
