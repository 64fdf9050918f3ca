package dev.jshmem.runtime.mailbox;

import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.collective.TeamChannel;
import dev.jshmem.spml.memory.AtomicOp;
import java.util.BitSet;

/**
 * One member's end of a mailbox's rings. Each pair of members has a ring of packets at the receiver, which the sender
 * fills as far as its credits allow. Nothing here waits for a member. One thread at a time.
 *
 * <p>It lies behind the team's own part of each member's block:
 *
 * <pre>
 * +0    how often members have begun to stall; they add to it
 * +8    how often they have resumed
 * +16   the chain of this member's {@link DeliveryPause}; it writes it, and others read it
 * +24   1 while this member has sent what no finish has covered; likewise
 * +64   the slots of the {@link Termination}
 * +256  for each member, the packets that have arrived from it
 *       for each member, the credits that it has given
 *       for each member, its ring. {@link Packets} has the layout of a slot
 * </pre>
 */
public final class PacketRings implements PacketSink {
    private static final int STALLS = 0;
    private static final int RESUMES = 8;
    private static final int PAUSE_CHAIN = 16;
    private static final int UNFINISHED = 24;
    private static final int TERMINATION = 64;
    private static final int ARRIVED = 256;

    private static final int RING_PACKETS = 8;
    private static final int PACKETS_PER_CREDIT = RING_PACKETS / 2;

    /** Packets shrink as the team grows, so that a member's rings stay within this. */
    private static final int RINGS_BUDGET_BYTES = 4 << 20;

    private static final int MIN_PACKET_WORDS = 16;
    private static final int MAX_PACKET_WORDS = 1024;
    private static final int LINE_BYTES = 64;

    private final TeamChannel team;
    private final Termination termination;
    private final int packetWords;
    private final long base;
    private final long credits;
    private final long firstRing;

    // Packets, for each member.
    private final long[] shipped;
    private final long[] consumed;

    /** The bytes of messages shipped to each member since {@link #takeBytesTo} was last called. */
    private final long[] payloads;

    // Packets and notices of stalls, for all members together.
    private long sent;
    private long received;

    PacketRings(TeamChannel team) {
        this.team = team;
        packetWords = packetWords(team.size);
        base = Memory.alignUp(team.layout.blockBytes(), LINE_BYTES);
        credits = base + ARRIVED + tableBytes(team.size);
        firstRing = credits + tableBytes(team.size);
        termination = new Termination(team, base + TERMINATION);
        shipped = new long[team.size];
        consumed = new long[team.size];
        payloads = new long[team.size];
    }

    /** What it adds to the block of a team of this size. */
    public static long bytes(int members) {
        long ringBytes = (long) RING_PACKETS * packetWords(members) * Long.BYTES;
        return LINE_BYTES + ARRIVED + 2 * tableBytes(members) + members * ringBytes;
    }

    @Override
    public int packetBytes() {
        return packetWords * Long.BYTES;
    }

    @Override
    public boolean hasRoom(int member) {
        return shipped[member] - creditsFrom(member) * PACKETS_PER_CREDIT < RING_PACKETS;
    }

    @Override
    public void ship(int member, Object packet) {
        team.channel.fence(); // the count of arrivals must not grow before the earlier packets are there
        long arrived = base + ARRIVED + (long) team.me * Long.BYTES;
        int length = Packets.length(packet);
        team.putArray(member, slot(team.me, shipped[member]), packet, length, arrived);
        shipped[member]++;
        payloads[member] += length - Packets.HEADER_BYTES;
        sent++;
    }

    /** For tools. */
    long takeBytesTo(int member) {
        long count = payloads[member];
        payloads[member] = 0;
        return count;
    }

    /** The packets that have arrived from a member and have not been handed over. */
    int waiting(int member) {
        return (int) (Memory.getLongAcquire(team.own + base + ARRIVED + (long) member * Long.BYTES) - consumed[member]);
    }

    /** Hands over what has arrived from a member, until a pause begins. Returns the number of packets that were waiting. */
    int deliver(int member, PacketReader reader, DeliveryPause pause) {
        int packets = waiting(member);
        for (int i = 0; i < packets && reader.read(team.own + slot(member, consumed[member]), member, pause); i++) {
            received++;
            if (++consumed[member] % PACKETS_PER_CREDIT == 0) {
                team.add(member, credits + (long) team.me * Long.BYTES);
                team.waiter.push();
            }
        }
        return packets;
    }

    void publishPauseChain(long chain) {
        Memory.setLongRelease(team.own + base + PAUSE_CHAIN, chain);
    }

    @Override
    public long pauseChainOf(int member) {
        return team.fetch(AtomicOp.LOAD, member, base + PAUSE_CHAIN, 0);
    }

    @Override
    public void announce(boolean stalled) {
        for (int member = 0; member < team.size; member++) {
            team.add(member, base + (stalled ? STALLS : RESUMES));
        }
        team.waiter.push();
        sent += team.size;
    }

    boolean isAnyMemberStalled() {
        return own(STALLS) > own(RESUMES);
    }

    /**
     * For a member in its finish: takes the next steps towards the end, and returns true once it has come. Only a member
     * that is {@code idle}, with no work and nothing held back, reports its totals.
     */
    boolean tryFinish(boolean idle) {
        return termination.advance(idle, sent, received + own(STALLS) + own(RESUMES));
    }

    /** Grows with each step that {@link #tryFinish} takes. */
    long stepsTowardsEnd() {
        return termination.steps();
    }

    /** Whether this member has shipped a packet since its last report, which the finish therefore does not cover. */
    boolean hasSentSinceReport() {
        return sent != termination.reportedSent();
    }

    /** After a finish that covers all its packets: waits for their credits, so that none arrives after the block is reused. */
    void awaitCredits() {
        for (int member = 0; member < team.size; member++) {
            team.awaitAtLeast(team.own + credits + (long) member * Long.BYTES, shipped[member] / PACKETS_PER_CREDIT);
        }
    }

    /** During a long wait for members: fails the job if one has left without its finish. */
    void checkForDeserters() {
        team.checkForDesertersBefore(Call.FINISH);
    }

    void markClosed() {
        team.markClosed(false);
    }

    void findDepartures(BitSet left) {
        team.findDepartures(left);
    }

    void publishUnfinished(boolean unfinished) {
        Memory.setLongRelease(team.own + base + UNFINISHED, unfinished ? 1 : 0);
    }

    boolean isUnfinished(int member) {
        return team.fetch(AtomicOp.LOAD, member, base + UNFINISHED, 0) != 0;
    }

    private long creditsFrom(int member) {
        return Memory.getLongAcquire(team.own + credits + (long) member * Long.BYTES);
    }

    private long own(int field) {
        return Memory.getLongAcquire(team.own + base + field);
    }

    private long slot(int sender, long packet) {
        return firstRing + ((long) sender * RING_PACKETS + packet % RING_PACKETS) * packetWords * Long.BYTES;
    }

    private static long tableBytes(int members) {
        return Memory.alignUp((long) members * Long.BYTES, LINE_BYTES);
    }

    private static int packetWords(int members) {
        int affordable = RINGS_BUDGET_BYTES / (RING_PACKETS * Long.BYTES) / members;
        return Math.clamp(Integer.highestOneBit(affordable), MIN_PACKET_WORDS, MAX_PACKET_WORDS);
    }
}
