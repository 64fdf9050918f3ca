package dev.jshmem.suite.model;

import dev.jshmem.Cmp;
import dev.jshmem.SignalOp;
import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Call.View;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The calls of a program so far, kept free of races. It tracks which PEs know each access to be over, and before a
 * conflicting one adds the weakest synchronization that the standard says is enough.
 */
public final class Schedule {
    /** A team, with its members' world numbers. */
    record Group(Handle handle, List<Integer> members) {
        boolean includes(Group other) {
            return members.containsAll(other.members);
        }
    }

    /** A context, which every member of its team has. The default one also stands with the team of an array on it. */
    record Channel(Handle handle, Group team) {
        int number(int worldPe) {
            return team.members().indexOf(worldPe);
        }

        /** The number that the context's own calls take, and the world's arrays on it. */
        int ownNumber(int worldPe) {
            return handle.equals(Handle.SHMEM) ? worldPe : number(worldPe);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Channel channel && handle.equals(channel.handle);
        }

        @Override
        public int hashCode() {
            return handle.hashCode();
        }
    }

    /** Some elements of a symmetric array. */
    record Range(Handle array, int index, int length) {
        boolean overlaps(Range other) {
            return array.equals(other.array) && index < other.index + other.length && other.index < index + length;
        }

        Range part(int offset, int count) {
            return new Range(array, index + offset, count);
        }

        View on(Handle context) {
            return new View(array, index, length, context);
        }

        View view() {
            return on(Handle.SHMEM);
        }
    }

    enum Mode {
        READ,
        WRITE,
        /** A put's or an atomic's write at its target: the only kind that a fence orders. */
        UPDATE
    }

    /** A use by PE {@code actor} of PE {@code owner}'s copy, in an operation aimed at {@code target}. */
    static final class Access {
        private final int actor;
        private final int owner;
        private final Range range;
        private final Mode mode;
        private Channel channel;
        private int target;
        private boolean pending;
        private boolean fenced;
        private int knownTo;

        Access(int actor, int owner, Range range, Mode mode) {
            this.actor = actor;
            this.owner = owner;
            this.range = range;
            this.mode = mode;
            this.knownTo = 1 << actor;
        }

        Access via(Channel channel, int target, boolean needsQuiet) {
            this.channel = channel;
            this.target = target;
            pending = needsQuiet;
            knownTo = needsQuiet ? 0 : knownTo;
            return this;
        }

        void arrivedAtOwner() {
            knownTo |= 1 << owner;
        }

        private boolean pendingOn(int pe, Channel context) {
            return pending && actor == pe && channel.equals(context);
        }
    }

    private static final int ALL_TARGETS = -1;

    final Group world;
    final Channel defaultChannel;
    public final List<Call> calls = new ArrayList<>();
    final Necessity necessity = new Necessity();
    private final List<Access> open = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private int flags;
    private boolean resolving;

    Schedule(int pes) {
        world = new Group(Handle.WORLD, IntStream.range(0, pes).boxed().toList());
        defaultChannel = new Channel(Handle.SHMEM, world);
    }

    void call(int pe, Object receiver, String method, Object... arguments) {
        ask(pe, null, receiver, method, arguments);
    }

    void ask(int pe, Object result, Object receiver, String method, Object... arguments) {
        calls.add(new Call(pe, receiver, method, List.of(arguments), result, resolving));
    }

    /** The places of some calls without which the finished program races. */
    public List<Integer> neededCalls() {
        int flagAllocations = world.members().size(); // they are put first once the number of flags is known
        return necessity.needed.stream().map(place -> place + flagAllocations).toList();
    }

    /** A word of the flag array that nobody has used. */
    int newFlag() {
        return flags++;
    }

    /** Announces the accesses of the next calls, which do not conflict with each other. */
    void admit(List<Access> accesses) {
        resolving = true;
        for (Access next : accesses) {
            for (Access earlier : List.copyOf(open)) {
                if (earlier.owner == next.owner
                        && earlier.range.overlaps(next.range)
                        && (earlier.mode != Mode.READ || next.mode != Mode.READ)
                        && (earlier.knownTo & (1 << next.actor)) == 0) {
                    separate(earlier, next);
                }
            }
        }
        resolving = false;
        open.addAll(accesses);
    }

    private void separate(Access earlier, Access next) {
        boolean orderable = earlier.pending && earlier.mode == Mode.UPDATE;
        if (earlier.actor == next.actor) {
            if (!orderable || next.mode != Mode.UPDATE || !earlier.channel.equals(next.channel)) {
                complete(earlier);
            } else if (!earlier.fenced) {
                fence(earlier.actor, earlier.channel);
            }
        } else if (orderable && earlier.owner == next.actor) {
            fence(earlier.actor, earlier.channel);
            notify(earlier.actor, next.actor, earlier.channel);
            open.stream()
                    .filter(a -> a.pendingOn(earlier.actor, earlier.channel) && a.mode == Mode.UPDATE)
                    .filter(a -> a.owner == next.actor)
                    .forEach(Access::arrivedAtOwner);
        } else {
            if (earlier.pending && !earlier.channel.equals(defaultChannel)) {
                complete(earlier);
            }
            quiet(earlier.actor, defaultChannel);
            notify(earlier.actor, next.actor, defaultChannel);
            share(1 << earlier.actor, 1 << next.actor);
        }
    }

    private void complete(Access access) {
        if (random.nextBoolean()) {
            quiet(access.actor, access.channel);
        } else {
            call(access.actor, access.channel.handle(), "quiet", (Object)
                    new int[] {access.channel.ownNumber(access.target)});
            completed(access.actor, access.channel, access.target);
        }
    }

    /** Has one PE wait for another, and orders no access. */
    void tell(int from, int to) {
        notify(from, to, defaultChannel);
    }

    private void notify(int from, int to, Channel channel) {
        int flag = newFlag();
        View word = new View(Handle.FLAGS, flag, 1, channel.handle());
        switch (random.nextInt(5)) {
            case 0 -> call(from, word, "put", 0, 1L, channel.ownNumber(to));
            case 1 -> call(from, word, "atomicSet", 0, 1L, channel.ownNumber(to));
            case 2 -> call(from, word, "atomicInc", 0, channel.ownNumber(to));
            case 3 -> call(from, word, "signal", 0, 1L, SignalOp.SET, channel.ownNumber(to));
            default -> call(from, word, "signal", 0, 1L, SignalOp.ADD, channel.ownNumber(to));
        }
        await(to, flag, 1);
    }

    void await(int pe, int flag, long value) {
        View word = new View(Handle.FLAGS, flag, 1, Handle.SHMEM);
        switch (random.nextInt(4)) {
            case 0 -> ask(pe, value, word, "waitUntil", 0, Cmp.NE, 0L);
            case 1 -> call(pe, word, "waitUntilAll", Cmp.EQ, value);
            case 2 -> ask(pe, 0L, word, "waitUntilAny", Cmp.GE, new long[] {value});
            default -> ask(pe, value, Handle.FLAGS, "waitUntil", flag, Cmp.UNSIGNED_GT, 0L);
        }
    }

    void fence(int pe, Channel channel) {
        call(pe, channel.handle(), "fence");
        necessity.ordered(pe, channel, calls);
        open.stream().filter(a -> a.pendingOn(pe, channel)).forEach(a -> a.fenced = true);
    }

    void quiet(int pe, Channel channel) {
        call(pe, channel.handle(), "quiet");
        completed(pe, channel, ALL_TARGETS);
    }

    /** Notes that the PE's latest call has quieted the default context. */
    void quieted(int pe) {
        completed(pe, defaultChannel, ALL_TARGETS);
    }

    /** Notes that every member has quieted the context. */
    void quieted(Channel channel) {
        channel.team().members().forEach(pe -> completed(pe, channel, ALL_TARGETS));
    }

    /** Notes a sync of the team, or a barrier. */
    void met(Group team, boolean barrier) {
        if (barrier) {
            team.members().forEach(pe -> completed(pe, defaultChannel, ALL_TARGETS));
        }
        int members = team.members().stream().mapToInt(pe -> 1 << pe).sum();
        share(members, members);
    }

    private void completed(int pe, Channel channel, int target) {
        necessity.ordered(pe, channel, calls);
        for (Access access : open) {
            if (access.pendingOn(pe, channel) && (target == ALL_TARGETS || access.target == target)) {
                access.pending = false;
                access.knownTo |= 1 << pe;
            }
        }
    }

    /** Only what is complete is visible to all, so only that is passed on. */
    private void share(int tellers, int hearers) {
        open.stream().filter(a -> !a.pending && (a.knownTo & tellers) != 0).forEach(a -> a.knownTo |= hearers);
        open.removeIf(a ->
                !a.pending && Integer.bitCount(a.knownTo) == world.members().size());
    }
}
