package dev.jshmem.runtime.collective;

import dev.jshmem.CollectiveMismatchException;
import dev.jshmem.PeFailedException;
import dev.jshmem.linux.Memory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.spml.Spml;
import dev.jshmem.spml.channel.Channel;
import dev.jshmem.spml.channel.Completion;
import dev.jshmem.spml.memory.AtomicOp;
import dev.jshmem.spml.memory.Region;
import dev.jshmem.spml.peers.Health;
import dev.jshmem.spml.progress.Condition;
import dev.jshmem.spml.progress.Waiter;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What the algorithms of one team have in common: the call in progress, and transfers, signals and waits between
 * members. Everything goes through the SPML, so it works whether or not a member is mapped.
 *
 * <p>Every collective starts with a {@link CheckedBarrier} of all members and awaits every signal that it is sent. So no
 * signal of one collective meets another's, and the counters never need resetting.
 *
 * <p>A finalize on another thread turns the members' memory into zeros, one mapping after another. So each signal and
 * each step of a meeting checks for that first, or it could pass zeros on to a member that has not finalized yet.
 */
public final class TeamChannel implements Condition {
    /** Signal: data has been put here. */
    static final int ARRIVED = 0;

    /** Signal: the sender's data may be read. */
    static final int READY = 1;

    /** Signal: the sender has finished reading. */
    static final int DONE = 2;

    /** Signal: a leader beyond the power of two has data to fold in, or gets the result. */
    static final int EXTRA = 3;

    /** The first of the signals for the rounds of an algorithm. */
    static final int ROUND = 4;

    private static final int SIGNALS = ROUND + Integer.SIZE + 1;

    private static final int CHECKS_PER_LOOK = 8;

    final HostGroups groups;
    public final BlockLayout layout;
    final Spml spml;
    final Health health;
    public final Channel channel;
    public final Waiter waiter;
    public final int me;
    public final int size;

    /** This member's block. */
    public final long own;

    /** The stage, as an operand. */
    final Operand stage = new Stage();

    /** Of the call in progress. */
    final Signature signature = new Signature();

    /** How many meetings this member has entered. */
    long sequence;

    /** Made by the first nonblocking collective, inside the gate. */
    @Nullable
    PendingQueue pending;

    private final Members members;
    private final int[] worldPes;
    private final Region control;
    private final long[] blocks;
    private final long[] awaited = new long[SIGNALS];
    private long checkedSequence;
    private long checkedDepartures;
    private long closers;
    private int checks;

    TeamChannel(Members members, HostGroups groups, long[] blocks) {
        this.members = members;
        this.groups = groups;
        this.blocks = blocks;
        layout = new BlockLayout(groups);
        spml = members.pe.spml;
        channel = members.pe.internal;
        health = spml.health();
        waiter = spml.waiter();
        control = spml.memory().controlRegion();
        worldPes = members.worldPes;
        me = members.me;
        size = blocks.length;
        own = control.localAddress(blocks[me]);
    }

    /** Sets the signature, and shows it to the members. The partner of a barrier waits for this, so a repeat is skipped. */
    void sign(long what, long count, long where) {
        if (signature.differs(what, count, where)) {
            signature.set(what, count, where);
            signature.writeTo(own + BlockLayout.SIGNATURE);
        }
    }

    /** The address of a place in a member's block, or 0 if it is not mapped. */
    long shortcut(int member, long place) {
        return spml.routes().shortcut(control, blocks[member] + place, worldPes[member]);
    }

    /** The address of a mappable operand on a member of this group. */
    long shortcut(int member, Operand operand, long at) {
        return member == me
                ? operand.bufferOffset() + at
                : spml.routes()
                        .shortcut(operand.region(), operand.offsetOn(member, worldPes[member]) + at, worldPes[member]);
    }

    /** Writes a slot of a member that is not mapped: all but the first word, and then that. */
    public void sendSlot(int member, long slot, long from, int bytes, long stamp) {
        long offset = blocks[member] + slot;
        channel.putSignal(
                control,
                offset + Long.BYTES,
                Memory.ALL,
                from + Long.BYTES,
                bytes - Long.BYTES,
                control,
                offset,
                AtomicOp.STORE,
                stamp,
                worldPes[member],
                Completion.BLOCKING);
    }

    void put(int member, Operand destination, long at, long from, long bytes) {
        channel.put(
                destination.region(),
                destination.offsetOn(member, worldPes[member]) + at,
                Memory.ALL,
                from,
                bytes,
                worldPes[member],
                Completion.BLOCKING);
    }

    void putSignal(int member, Operand destination, long at, long from, long bytes, int signal) {
        health.checkNotFinalized();
        channel.putSignal(
                destination.region(),
                destination.offsetOn(member, worldPes[member]) + at,
                Memory.ALL,
                from,
                bytes,
                control,
                counter(member, signal),
                AtomicOp.ADD,
                1,
                worldPes[member],
                Completion.BLOCKING);
    }

    void get(int member, Operand source, long at, long to, long bytes) {
        channel.get(
                source.region(),
                source.offsetOn(member, worldPes[member]) + at,
                Memory.ALL,
                to,
                bytes,
                worldPes[member],
                Completion.BLOCKING);
    }

    /** Puts an array's first bytes to a place in a member's block, and then adds one to another place there. */
    public void putArray(int member, long place, Object array, int bytes, long signalPlace) {
        channel.putSignal(
                control,
                blocks[member] + place,
                array,
                0,
                bytes,
                control,
                blocks[member] + signalPlace,
                AtomicOp.ADD,
                1,
                worldPes[member],
                Completion.BLOCKING);
    }

    /** Puts bytes to a place in a member's block, and then adds {@code amount} to another place there. */
    void putBytes(int member, long place, byte[] bytes, int offset, int length, long signalPlace, long amount) {
        health.checkNotFinalized();
        channel.putSignal(
                control,
                blocks[member] + place,
                bytes,
                offset,
                length,
                control,
                blocks[member] + signalPlace,
                AtomicOp.ADD,
                amount,
                worldPes[member],
                Completion.BLOCKING);
    }

    public void add(int member, long place) {
        channel.update(AtomicOp.ADD, Long.BYTES, control, blocks[member] + place, 1, worldPes[member]);
    }

    void signal(int member, int signal) {
        health.checkNotFinalized();
        add(member, BlockLayout.COUNTERS + (long) signal * Long.BYTES);
        waiter.push();
    }

    /** Returns when every member's earlier puts to this one have arrived. All members call it. */
    void signalAllAndAwaitAll() {
        channel.fence();
        for (int member = 0; member < size; member++) {
            signal(member, ARRIVED);
        }
        await(ARRIVED, size);
    }

    /** Waits for this many more of a signal. */
    void await(int signal, int times) {
        awaited[signal] += times;
        awaitAtLeast(own + BlockLayout.COUNTERS + (long) signal * Long.BYTES, awaited[signal]);
    }

    public void awaitAtLeast(long address, long value) {
        long seen = Memory.getLongAcquire(address);
        if (seen < value && waiter.spinWhile(address, seen) < value) {
            waiter.await(this, address, value);
        }
    }

    public long fetch(AtomicOp op, int member, long place, long operand) {
        return channel.fetch(op, Long.BYTES, control, blocks[member] + place, operand, 0, worldPes[member]);
    }

    public void store(int member, long place, long value) {
        channel.update(AtomicOp.STORE, Long.BYTES, control, blocks[member] + place, value, worldPes[member]);
    }

    /** Copies a group member's data to the same operand on the other members, who all make this call. */
    void spread(int owner, Operand data, long bytes) {
        if (me != owner) {
            await(READY, 1);
            Memory.copy(shortcut(owner, data, 0), data.bufferOffset(), bytes);
            signal(owner, DONE);
            return;
        }
        for (int member : groups.local) {
            if (member != me) {
                signal(member, READY);
            }
        }
        await(DONE, groups.local.length - 1);
    }

    /** Fails the job if a member has left, during a wait that comes before {@code next}, which all must still enter. */
    public void checkForDesertersBefore(Call next) {
        sign(Signature.what(next), signature.count, signature.where);
        checkForDeserters(sequence + 1);
    }

    /** Records that this member will enter no further collective, for members that would wait for it in vain. */
    void markLeft() {
        Memory.setLongRelease(own + BlockLayout.ENTERED, sequence + 1);
    }

    /** The same, for a member that has closed the team but keeps its block. With memory, it may still free or reallocate. */
    public void markClosed(boolean hasMemory) {
        Memory.setLongRelease(own + BlockLayout.ENTERED, (hasMemory ? -1 : 1) * (sequence + 1));
        channel.fence();
        fetch(AtomicOp.ADD, 0, BlockLayout.CLOSERS, 1);
    }

    /** Adds the other members that have closed the team or are finalizing to {@code left}. Any thread may ask. */
    public void findDepartures(BitSet left) {
        boolean someClosed = fetch(AtomicOp.LOAD, 0, BlockLayout.CLOSERS, 0) != 0;
        for (int member = left.nextClearBit(0); member < size; member = left.nextClearBit(member + 1)) {
            if (member != me && (someClosed || spml.notices().isFinalizing(worldPes[member]))) {
                left.set(member, fetch(AtomicOp.LOAD, member, BlockLayout.ENTERED, 0) != 0);
            }
        }
    }

    /** Ends the job because a member's signature is not this one's. */
    RuntimeException mismatch(int member, Signature theirs) {
        health.checkNotFinalized(); // or the member's signature reads as zeros
        if (theirs.call() == Call.FINALIZE) {
            return deserted(member, "finalized", me, signature);
        }
        if (signature.call() == Call.FINALIZE) {
            return deserted(me, "finalized", member, theirs);
        }
        String message = "PE " + worldPes[me] + " called " + signature + " on " + members + ", but PE "
                + worldPes[member] + " called " + theirs
                + (signature.what == theirs.what
                                && signature.count == theirs.count
                                && theirs.call() != Call.CREATE_MAILBOX
                        ? " with other arrays, slices or arguments"
                        : "")
                + ". All members must call a team's collectives in the same order, with the same arguments."
                + signature
                        .differingArgument(theirs)
                        .map(name -> " The calls differ in " + name + ".")
                        .orElse("");
        health.fail(worldPes[me], message);
        return new CollectiveMismatchException(message);
    }

    @Override
    public boolean isMet(long address, long value) {
        return Memory.getLongAcquire(address) >= value;
    }

    /** Fails the job if a member has left without making the call in progress. */
    @Override
    public void checkPossible(long address, long value) {
        checkForDeserters(sequence);
    }

    @Override
    public String describeWait(long address, long value) {
        return "the other members of " + members + " in " + signature;
    }

    private void checkForDeserters(long meeting) {
        if (signature.call() == Call.TOOL) {
            // Tools finish after every member has announced its finalize. A member that leaves their collectives early
            // goes on to a last meeting, where the signatures differ.
            return;
        }
        if (members.closable && checks++ % CHECKS_PER_LOOK == 0) {
            closers = fetch(AtomicOp.LOAD, 0, BlockLayout.CLOSERS, 0);
        }
        long departures = closers + spml.notices().finalizingCount();
        if (checkedSequence == meeting && checkedDepartures == departures) {
            return;
        }
        checkedSequence = meeting;
        checkedDepartures = departures;
        if (signature.call() == Call.FINALIZE) {
            spml.notices().announceFinalizing();
            return;
        }
        for (int member = 0; member < size && departures > 0; member++) {
            boolean finalizing = spml.notices().isFinalizing(worldPes[member]);
            long mark = finalizing || closers > 0 ? fetch(AtomicOp.LOAD, member, BlockLayout.ENTERED, 0) : 0;
            // A negative mark is of a member that has closed the team, but still has memory of it to free.
            boolean mayCome = mark == 0 || (mark < 0 && signature.call().outlivesTeam());
            if (!mayCome && Math.abs(mark) <= meeting) {
                String left = signature.call().outlivesTeam()
                        ? "closed the team with nothing to free, or finalized"
                        : signature.call() == Call.FINISH ? "closed the mailbox" : "closed the team";
                throw deserted(member, finalizing ? "finalized" : left, me, signature);
            }
            if (finalizing && mark <= 0) { // it is finishing its pending collectives, and sets its mark then
                checkedSequence = -1;
            }
        }
    }

    private PeFailedException deserted(int deserter, String how, int caller, Signature call) {
        int pe = worldPes[deserter];
        // A send or a poll also finds out that the finish after it cannot come.
        String need = call.call() == Call.FINISH
                ? "to finish " + members + ". Every member must call finish() after the last send of any member"
                : "in " + call + " on " + members + ". Every member must call each collective";
        String message = "PE " + pe + " has " + how + ", but PE " + worldPes[caller] + " needs it " + need
                + "; look for an early return or an exception on PE " + pe + ".";
        health.fail(pe, message);
        return new PeFailedException(pe, message);
    }

    private long counter(int member, int signal) {
        return blocks[member] + BlockLayout.COUNTERS + (long) signal * Long.BYTES;
    }

    private final class Stage implements Operand {
        @Override
        public Object buffer() {
            return Memory.ALL;
        }

        @Override
        public long bufferOffset() {
            return own + layout.stage();
        }

        @Override
        public boolean isMappable() {
            return true;
        }

        @Override
        public Region region() {
            return control;
        }

        @Override
        public long offsetOn(int member, int worldPe) {
            return blocks[member] + layout.stage();
        }

        @Override
        public long place() {
            return 0;
        }
    }
}
