package dev.jshmem.runtime.collective;

import dev.jshmem.linux.Memory;

/**
 * Moves parcels of any size between pairs of members, through their blocks. Between two {@link #prepare}s, a member may
 * send each other member one parcel.
 *
 * <pre>
 * stage    +0    left to the meetings
 *          +128  two words for each member, which only that member adds to:
 *                the size of its parcel plus one, and how many pieces it has asked this member for
 *                the slots, which a call divides among those that may send to this member
 * scratch        two pieces
 * </pre>
 *
 * <p>The sender first announces the size. A parcel that fits its slot comes with that, and needs no answer. A larger one
 * comes in pieces that the receiver asks for. It asks one sender at a time, so each gets the whole scratch space however
 * large the team is.
 */
final class ParcelLinks {
    /** For a {@link #transfer} that only sends, or only receives. */
    static final int NOBODY = -1;

    private static final int MEETING_BYTES = 128;
    private static final int WORDS_BYTES = 2 * Long.BYTES;
    private static final int PIECES = 2;
    private static final int PIECE_BYTES = BlockLayout.SCRATCH_BYTES / PIECES;

    private final TeamChannel team;
    private final long words;
    private final long slots;
    private final long pieces;
    private int slotBytes;

    ParcelLinks(TeamChannel team) {
        this.team = team;
        words = team.layout.stage() + MEETING_BYTES;
        slots = words + (long) team.size * WORDS_BYTES;
        pieces = team.layout.scratch();
    }

    /** Comes before the meeting, after which the others may write here. */
    void prepare() {
        Memory.zero(team.own + words, slots - words);
    }

    /** All members choose the same number, before they send. */
    void useSlots(int count) {
        slotBytes = (int) ((pieces - slots) / count & -Long.BYTES);
    }

    /** Starts to send, and waits for nobody. A {@link #transfer} to that member must follow. */
    void announce(int to, int slot, Parcel parcel) {
        int inSlot = parcel.size() <= slotBytes ? parcel.size() : 0;
        team.putBytes(to, slot(slot), parcel.bytes(), 0, inSlot, sizeWord(team.me), parcel.size() + 1L);
    }

    /** Starts to receive. A {@link #transfer} from that member must follow. */
    void awaitAnnouncement(int from, int slot, Parcel parcel) {
        long word = team.own + sizeWord(from);
        team.awaitAtLeast(word, 1);
        parcel.expect((int) (Memory.getLongAcquire(word) - 1));
        if (parcel.size() <= slotBytes) {
            parcel.fill(team.own + slot(slot), 0, parcel.size());
        }
    }

    /** Finishes one parcel each way. Their pieces alternate, so that a ring of senders does not wait for itself. */
    void transfer(int to, Parcel outgoing, int from, Parcel incoming) {
        int toSend = to == NOBODY ? 0 : pieceCount(outgoing);
        int toReceive = from == NOBODY ? 0 : pieceCount(incoming);
        for (int piece = 0; piece < Math.min(PIECES, toReceive); piece++) {
            ask(from);
        }
        for (int piece = 0; piece < Math.max(toSend, toReceive); piece++) {
            int at = piece * PIECE_BYTES;
            long place = pieces + (long) (piece % PIECES) * PIECE_BYTES;
            int signal = TeamChannel.ROUND + piece % PIECES;
            if (piece < toSend) {
                team.awaitAtLeast(team.own + askedWord(to), piece + 1L);
                int bytes = Math.min(PIECE_BYTES, outgoing.size() - at);
                team.putBytes(
                        to, place, outgoing.bytes(), at, bytes, BlockLayout.COUNTERS + (long) signal * Long.BYTES, 1);
            }
            if (piece < toReceive) {
                team.await(signal, 1);
                incoming.fill(team.own + place, at, Math.min(PIECE_BYTES, incoming.size() - at));
                if (piece + PIECES < toReceive) {
                    ask(from);
                }
            }
        }
    }

    private void ask(int sender) {
        team.health.checkNotFinalized();
        team.add(sender, askedWord(team.me));
        team.waiter.push();
    }

    private int pieceCount(Parcel parcel) {
        return parcel.size() <= slotBytes ? 0 : Math.ceilDiv(parcel.size(), PIECE_BYTES);
    }

    private long slot(int index) {
        return slots + (long) index * slotBytes;
    }

    private long sizeWord(int member) {
        return words + (long) member * WORDS_BYTES;
    }

    private long askedWord(int member) {
        return sizeWord(member) + Long.BYTES;
    }
}
