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
final class OpenPackets {
    /** Stands for no packet. It has no room, so one check in an offer covers both a full packet and none. */
    private static final byte[] NONE = {};

    private static final int NOBODY = -1;

    private final byte[][] packets;
    private final int[] lengths;
    /** For each packet, where the messages begin that no flush has sent. */
    private final int[] unsent;

    private int open;
    /** The member whose packet is lent. */
    private int lent = NOBODY;

    OpenPackets(int members) {
        packets = new byte[members][];
        lengths = new int[members];
        unsent = new int[members];
        Arrays.fill(packets, NONE);
    }

    /** The whole fast path of a word. Returns false if there is no room, or no such member. */
    boolean offer(long word, int member) {
        if (member < 0 || member >= packets.length) {
            return false;
        }
        byte[] packet = packets[member];
        int length = lengths[member];
        if (length > packet.length - Long.BYTES) {
            return false;
        }
        Packets.setWord(packet, length, word);
        publish(member, length + Long.BYTES);
        return true;
    }

    /** Adds a message for a member that exists, and before it its size if {@code sized}. Returns false if there is no room. */
    boolean offer(byte[] message, int size, boolean sized, int member) {
        byte[] packet = packets[member];
        int length = lengths[member];
        int start = sized ? length + Packets.SIZE_BYTES : length;
        if (size > packet.length - start) {
            return false;
        }
        if (sized) {
            Packets.setSize(packet, length, size);
        }
        System.arraycopy(message, 0, packet, start, size);
        publish(member, start + size);
        return true;
    }

    boolean isLent() {
        return lent != NOBODY;
    }

    /** Lends the packet if there is such a member, and {@code size} bytes fit at its {@link #length}. */
    byte @Nullable [] lend(int size, int member) {
        if (member < 0 || member >= packets.length || isLent() || lengths[member] > packets[member].length - size) {
            return null;
        }
        lent = member;
        return packets[member];
    }

    int length(int member) {
        return lengths[member];
    }

    void endLoan() {
        lent = NOBODY;
    }

    /** After a loan, gives the packet its new length. Returns false if it has been recalled. */
    boolean commit(byte[] packet, int length, int member) {
        if (packets[member] != packet) {
            return false;
        }
        publish(member, length);
        return true;
    }

    /** It must come before an offer that may have interrupted a loan, and exclude a flush. */
    void recall() {
        if (isLent()) {
            packets[lent] = packets[lent].clone();
            lent = NOBODY;
        }
    }

    boolean isEmpty() {
        return open == 0;
    }

    /** Passes the member's packet on, if it has one, and starts an empty one. */
    void restart(int member, Backlog backlog) {
        seal(member, backlog);
        packets[member] = backlog.emptyPacket();
        lengths[member] = Packets.HEADER_BYTES;
        unsent[member] = Packets.HEADER_BYTES;
        open++;
    }

    /**
     * Sends what is packed for the members that have room, and returns how many those were. The packets stay open. So the
     * owner need take no lock, and what cannot leave yet goes on sharing one packet.
     */
    int flush(Backlog backlog) {
        int flushed = 0;
        for (int member = 0; open > 0 && member < packets.length; member++) {
            int length = lengths[member];
            VarHandle.acquireFence(); // pairs with the fence in publish
            if (length > unsent[member] && backlog.tryShip(member, packets[member], unsent[member], length)) {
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
        byte[] packet = packets[member];
        if (packet.length == 0) {
            return;
        }
        int from = unsent[member];
        int bytes = lengths[member] - from;
        packets[member] = NONE;
        unsent[member] = lengths[member];
        open--;
        if (bytes == 0) {
            backlog.recycle(packet);
            return;
        }
        if (from > Packets.HEADER_BYTES) {
            System.arraycopy(packet, from, packet, Packets.HEADER_BYTES, bytes);
        }
        Packets.setHeader(packet, Packets.HEADER_BYTES + bytes, 0);
        backlog.add(member, packet);
    }

    /** Makes every later offer fail, so that the send takes the slow path and finds the mailbox closed. */
    void shut() {
        Arrays.fill(packets, NONE);
        open = 0;
    }

    private void publish(int member, int length) {
        VarHandle.releaseFence();
        lengths[member] = length;
    }
}
