package dev.jshmem.runtime.team;

import dev.jshmem.AllocationHint;
import dev.jshmem.Codec;
import dev.jshmem.Context;
import dev.jshmem.Mailbox;
import dev.jshmem.Pending;
import dev.jshmem.Reduction;
import dev.jshmem.SymmetricArray;
import dev.jshmem.SymmetricBytes;
import dev.jshmem.SymmetricDoubles;
import dev.jshmem.SymmetricFloats;
import dev.jshmem.SymmetricInts;
import dev.jshmem.SymmetricLock;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.SymmetricShorts;
import dev.jshmem.Team;
import dev.jshmem.ValueMailbox;
import dev.jshmem.runtime.access.TeamContexts;
import dev.jshmem.runtime.array.ArrayFactory;
import dev.jshmem.runtime.base.Call;
import dev.jshmem.runtime.base.Members;
import dev.jshmem.runtime.base.PeState;
import dev.jshmem.runtime.collective.CollectiveGate;
import dev.jshmem.runtime.collective.Signature;
import dev.jshmem.runtime.element.Bits;
import dev.jshmem.runtime.element.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A team's lifetime, and what it owns. It passes each collective on to the class for that kind, such as {@link TeamSplits}. */
public final class RuntimeTeam implements Team, Members.Holder {
    public final CollectiveGate gate;

    final TeamBlock block;
    final TeamContexts contexts;

    private final Teams teams;
    private final PeState pe;
    private final Members members;
    private final int me;
    private final TeamCollectives calls;
    private final Config config;
    private @Nullable TeamValues valueCalls;
    private @Nullable TeamNonblocking nonblocking;
    private volatile @Nullable ArrayFactory arrays;
    private boolean closing;
    /** Closed, but its block must stay until its pending collectives have finished, and its memory has been freed. */
    private boolean blockKept;
    /** How many teams have been split from this one. */
    private long children;

    RuntimeTeam(Teams teams, TeamBlock block, CollectiveGate gate, Config config) {
        this.teams = teams;
        this.block = block;
        this.gate = gate;
        this.config = config;
        members = block.members();
        pe = members.pe;
        me = members.me;
        calls = new TeamCollectives(gate);
        contexts = new TeamContexts(members, this, teams.contextIds);
    }

    /** The same on every member for the same split. */
    long nextChildId() {
        return Signature.hash(members.id, children++);
    }

    boolean hasPending() {
        return block.collectives().hasPending();
    }

    /** With the job. */
    void end() {
        endHandles();
        block.collectives().stopWorker();
    }

    /** Ends the arrays and locks, with the job. */
    void endMemory() {
        ArrayFactory made = arrays;
        if (made != null) {
            made.allocations.endAll();
        }
    }

    @Override
    public Members members() {
        return members;
    }

    @Override
    public int myPe() {
        members.checkOpen("myPe");
        return me;
    }

    @Override
    public int nPes() {
        members.checkOpen("nPes");
        return members.size();
    }

    @Override
    public Config config() {
        members.checkOpen("config");
        return config;
    }

    @Override
    public int worldPe(int member) {
        members.checkOpen("worldPe");
        return members.worldPe("worldPe", member);
    }

    @Override
    public OptionalInt translate(int member, Team to) {
        members.checkOpen("translate");
        Members others = Members.of(pe, "translate", to);
        return member >= 0 && member < members.size() ? others.memberOf(members.worldPes[member]) : OptionalInt.empty();
    }

    @Override
    public Optional<Team> splitStrided(int start, int stride, int size, Config childConfig) {
        return new TeamSplits(teams, this).strided(start, stride, size, childConfig);
    }

    @Override
    public Grid split2d(int xRange, Config xConfig, Config yConfig) {
        return new TeamSplits(teams, this).grid(xRange, xConfig, yConfig);
    }

    @Override
    public Optional<Team> split(int color, int key) {
        return new TeamSplits(teams, this).byColor(color, key);
    }

    @Override
    public SymmetricLock allocateLock() {
        return arrays().allocateLock();
    }

    @Override
    public SymmetricBytes allocateBytes(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays().allocateBytes(length, alignmentBytes);
    }

    @Override
    public SymmetricShorts allocateShorts(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays().allocateShorts(length, alignmentBytes);
    }

    @Override
    public SymmetricInts allocateInts(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays().allocateInts(length, alignmentBytes);
    }

    @Override
    public SymmetricLongs allocateLongs(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays().allocateLongs(length, alignmentBytes);
    }

    @Override
    public SymmetricFloats allocateFloats(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays().allocateFloats(length, alignmentBytes);
    }

    @Override
    public SymmetricDoubles allocateDoubles(long length, long alignmentBytes, AllocationHint... hints) {
        return arrays().allocateDoubles(length, alignmentBytes);
    }

    @Override
    public Mailbox createMailbox(Mailbox.Handler handler) {
        return new TeamMailboxes(teams, this).create(handler);
    }

    @Override
    public <V> ValueMailbox<V> createMailbox(Codec<V> codec, ValueMailbox.Handler<V> handler) {
        return new TeamMailboxes(teams, this).create(codec, handler);
    }

    @Override
    public Context createContext(Context.Option... options) {
        boolean coversStores = !Arrays.asList(options).contains(Context.Option.NOSTORE);
        members.checkOpen("createContext");
        int id = teams.contextIds.take();
        return contexts.add(teams.newAccess(id, coversStores), id);
    }

    @Override
    public void close() {
        if (!members.isOpen()) {
            return;
        }
        if (!members.closable) {
            throw pe.mistakes.state("close", members + " lasts as long as the job. Close only teams from a split.");
        }
        if (!beginClose()) {
            return;
        }
        boolean pending = hasPending();
        boolean memory = hasMemory();
        boolean keep = pending || memory;
        try {
            contexts.completeAll();
            if (keep) {
                block.collectives().markClosed(memory);
            } else {
                block.collectives().leave();
            }
        } finally {
            endHandles();
            if (keep) {
                keepBlock();
            } else {
                teams.closed(this);
            }
        }
        if (pending) {
            teams.closedWhilePending(this);
        }
        leaveIfUnused(); // another thread may have freed an empty array meanwhile
    }

    @Override
    public void sync() {
        gate.meet(Call.SYNC);
    }

    @Override
    public void barrier() {
        gate.barrier(Call.BARRIER);
    }

    @Override
    public <A extends SymmetricArray<A>> void reduce(Reduction op, A destination, A source) {
        calls.combine(Call.REDUCE, op, destination, source, 0);
    }

    @Override
    public <A extends SymmetricArray<A>> void inclusiveScan(Reduction op, A destination, A source) {
        calls.combine(Call.INCLUSIVE_SCAN, op, destination, source, 0);
    }

    @Override
    public <A extends SymmetricArray<A>> void exclusiveScan(Reduction op, A destination, A source) {
        calls.combine(Call.EXCLUSIVE_SCAN, op, destination, source, 0);
    }

    @Override
    public <A extends SymmetricArray<A>> void broadcast(A destination, A source, int root) {
        calls.combine(Call.BROADCAST, TeamCollectives.NONE, destination, source, root);
    }

    @Override
    public <A extends SymmetricArray<A>> void fcollect(A destination, A source) {
        calls.fcollect(destination, source);
    }

    @Override
    public <A extends SymmetricArray<A>> long collect(A destination, A source) {
        return calls.collect(destination, source);
    }

    @Override
    public <A extends SymmetricArray<A>> void alltoall(A destination, A source) {
        calls.alltoall(destination, source);
    }

    @Override
    public <A extends SymmetricArray<A>> void alltoallStrided(
            A destination, A source, long destinationStride, long sourceStride, long count) {
        calls.alltoallStrided(destination, source, destinationStride, sourceStride, count);
    }

    @Override
    public <A extends SymmetricArray<A>> long[] alltoallv(A destination, A source, long[] counts) {
        return calls.alltoallv(destination, source, counts);
    }

    @Override
    public int reduceInt(Reduction op, int value) {
        return Bits.toInt(calls.combineValue(Call.REDUCE, op, ElementType.INT, value, 0));
    }

    @Override
    public long reduceLong(Reduction op, long value) {
        return calls.combineValue(Call.REDUCE, op, ElementType.LONG, value, 0);
    }

    @Override
    public float reduceFloat(Reduction op, float value) {
        return Bits.toFloat(calls.combineValue(Call.REDUCE, op, ElementType.FLOAT, Bits.of(value), 0));
    }

    @Override
    public double reduceDouble(Reduction op, double value) {
        return Bits.toDouble(calls.combineValue(Call.REDUCE, op, ElementType.DOUBLE, Bits.of(value), 0));
    }

    @Override
    public long exclusiveScanLong(Reduction op, long value) {
        return calls.combineValue(Call.EXCLUSIVE_SCAN, op, ElementType.LONG, value, 0);
    }

    @Override
    public long broadcastLong(long value, int root) {
        return calls.combineValue(Call.BROADCAST, TeamCollectives.NONE, ElementType.LONG, value, root);
    }

    @Override
    public long[] allGatherLong(long value) {
        return calls.allGatherLong(value);
    }

    @Override
    public void reduce(Reduction op, byte[] data) {
        calls.combineArray(Call.REDUCE, op, ElementType.BYTE, data, data.length, 0);
    }

    @Override
    public void reduce(Reduction op, short[] data) {
        calls.combineArray(Call.REDUCE, op, ElementType.SHORT, data, data.length, 0);
    }

    @Override
    public void reduce(Reduction op, int[] data) {
        calls.combineArray(Call.REDUCE, op, ElementType.INT, data, data.length, 0);
    }

    @Override
    public void reduce(Reduction op, long[] data) {
        calls.combineArray(Call.REDUCE, op, ElementType.LONG, data, data.length, 0);
    }

    @Override
    public void reduce(Reduction op, float[] data) {
        calls.combineArray(Call.REDUCE, op, ElementType.FLOAT, data, data.length, 0);
    }

    @Override
    public void reduce(Reduction op, double[] data) {
        calls.combineArray(Call.REDUCE, op, ElementType.DOUBLE, data, data.length, 0);
    }

    @Override
    public void broadcast(byte[] data, int root) {
        calls.combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.BYTE, data, data.length, root);
    }

    @Override
    public void broadcast(short[] data, int root) {
        calls.combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.SHORT, data, data.length, root);
    }

    @Override
    public void broadcast(int[] data, int root) {
        calls.combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.INT, data, data.length, root);
    }

    @Override
    public void broadcast(long[] data, int root) {
        calls.combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.LONG, data, data.length, root);
    }

    @Override
    public void broadcast(float[] data, int root) {
        calls.combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.FLOAT, data, data.length, root);
    }

    @Override
    public void broadcast(double[] data, int root) {
        calls.combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.DOUBLE, data, data.length, root);
    }

    @Override
    public <V> V broadcast(Codec<V> codec, @Nullable V value, int root) {
        return valueCalls().broadcast(codec, value, root);
    }

    @Override
    public <V> List<V> allGather(Codec<V> codec, V value) {
        return valueCalls().allGather(codec, value);
    }

    @Override
    public <V> List<V> gather(Codec<V> codec, V value, int root) {
        return valueCalls().gather(codec, value, root);
    }

    @Override
    public <V> V scatter(Codec<V> codec, @Nullable List<V> values, int root) {
        return valueCalls().scatter(codec, values, root);
    }

    @Override
    public <V> List<V> alltoall(Codec<V> codec, List<V> values) {
        return valueCalls().alltoall(codec, values);
    }

    @Override
    public <V> List<V> route(Codec<V> codec, Iterable<V> values, ToIntFunction<? super V> pe) {
        return valueCalls().route(codec, values, pe);
    }

    @Override
    public <V> V reduce(Codec<V> codec, BinaryOperator<V> op, V value) {
        return valueCalls().reduce(codec, op, value);
    }

    @Override
    public Pending barrierNb() {
        return nonblocking().barrier();
    }

    @Override
    public <A extends SymmetricArray<A>> Pending reduceNb(Reduction op, A destination, A source) {
        return nonblocking().combine(Call.REDUCE, op, destination, source, 0);
    }

    @Override
    public <A extends SymmetricArray<A>> Pending broadcastNb(A destination, A source, int root) {
        return nonblocking().combine(Call.BROADCAST, TeamCollectives.NONE, destination, source, root);
    }

    @Override
    public <A extends SymmetricArray<A>> Pending fcollectNb(A destination, A source) {
        return nonblocking().fcollect(destination, source);
    }

    @Override
    public <A extends SymmetricArray<A>> Pending alltoallNb(A destination, A source) {
        return nonblocking().alltoall(destination, source);
    }

    @Override
    public Pending reduceNb(Reduction op, byte[] data) {
        return nonblocking().combineArray(Call.REDUCE, op, ElementType.BYTE, data, data.length, 0);
    }

    @Override
    public Pending reduceNb(Reduction op, short[] data) {
        return nonblocking().combineArray(Call.REDUCE, op, ElementType.SHORT, data, data.length, 0);
    }

    @Override
    public Pending reduceNb(Reduction op, int[] data) {
        return nonblocking().combineArray(Call.REDUCE, op, ElementType.INT, data, data.length, 0);
    }

    @Override
    public Pending reduceNb(Reduction op, long[] data) {
        return nonblocking().combineArray(Call.REDUCE, op, ElementType.LONG, data, data.length, 0);
    }

    @Override
    public Pending reduceNb(Reduction op, float[] data) {
        return nonblocking().combineArray(Call.REDUCE, op, ElementType.FLOAT, data, data.length, 0);
    }

    @Override
    public Pending reduceNb(Reduction op, double[] data) {
        return nonblocking().combineArray(Call.REDUCE, op, ElementType.DOUBLE, data, data.length, 0);
    }

    @Override
    public Pending broadcastNb(byte[] data, int root) {
        return nonblocking()
                .combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.BYTE, data, data.length, root);
    }

    @Override
    public Pending broadcastNb(short[] data, int root) {
        return nonblocking()
                .combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.SHORT, data, data.length, root);
    }

    @Override
    public Pending broadcastNb(int[] data, int root) {
        return nonblocking()
                .combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.INT, data, data.length, root);
    }

    @Override
    public Pending broadcastNb(long[] data, int root) {
        return nonblocking()
                .combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.LONG, data, data.length, root);
    }

    @Override
    public Pending broadcastNb(float[] data, int root) {
        return nonblocking()
                .combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.FLOAT, data, data.length, root);
    }

    @Override
    public Pending broadcastNb(double[] data, int root) {
        return nonblocking()
                .combineArray(Call.BROADCAST, TeamCollectives.NONE, ElementType.DOUBLE, data, data.length, root);
    }

    @Override
    public String toString() {
        return members.toString();
    }

    /** Made at first use. Threads that race make equal ones. */
    private TeamNonblocking nonblocking() {
        TeamNonblocking made = nonblocking;
        if (made == null) {
            made = new TeamNonblocking(gate);
            nonblocking = made;
        }
        return made;
    }

    /** Made at first use, so that a program with no values loads none of their classes. */
    private synchronized TeamValues valueCalls() {
        if (valueCalls == null) {
            valueCalls = new TeamValues(gate);
        }
        return valueCalls;
    }

    /** Made at first use, since most teams have no memory. */
    private ArrayFactory arrays() {
        ArrayFactory made = arrays;
        return made != null ? made : makeArrays();
    }

    private synchronized ArrayFactory makeArrays() {
        ArrayFactory made = arrays;
        if (made == null) {
            made = teams.arraysOf(this, this::leaveIfUnused);
            arrays = made;
        }
        return made;
    }

    private void endHandles() {
        members.end();
        contexts.endAll();
    }

    private boolean hasMemory() {
        ArrayFactory made = arrays;
        return made != null && !made.allocations.isEmpty();
    }

    private synchronized void keepBlock() {
        blockKept = true;
        gate.reopen();
    }

    /** Finishes the close of a team that has kept its block, if nothing needs that any more. */
    void leaveIfUnused() {
        if (!members.isOpen() && beginLeave()) {
            try {
                block.collectives().leave();
            } finally {
                teams.closed(this);
            }
        }
    }

    /** If another thread is inside the gate, that one comes here next. */
    private synchronized boolean beginLeave() {
        if (!blockKept || !pe.isOpen() || hasMemory() || hasPending() || !gate.tryShut()) {
            return false;
        }
        blockKept = hasMemory(); // another thread may have reallocated an empty array just before
        if (blockKept) {
            gate.reopen();
        }
        return !blockKept;
    }

    /** Returns false if another thread has begun already. */
    private synchronized boolean beginClose() {
        if (closing) {
            return false;
        }
        if (!gate.tryShut()) {
            throw pe.mistakes.state(
                    "close", "another thread is in a collective on " + members + ". Let it finish first.");
        }
        closing = true;
        return true;
    }
}
