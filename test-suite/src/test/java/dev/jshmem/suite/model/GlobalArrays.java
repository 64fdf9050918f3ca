package dev.jshmem.suite.model;

import dev.jshmem.Reduction;
import dev.jshmem.global.Distribution;
import dev.jshmem.suite.harness.GlobalType;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call.Buffer;
import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Schedule.Group;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The life of a global array and its redistributed copy. The model of both is one plain array. */
final class GlobalArrays {
    private static final int MOST_INDICES = 2000;

    private final Model model;
    private final Schedule schedule;
    private final Type type;
    private final Group team;
    private final List<Integer> members;
    private final int length;
    private final byte[] elements;

    private GlobalArrays(Model model) {
        this.model = model;
        schedule = model.schedule;
        type = model.type;
        team = model.oneOf(model.teams);
        members = team.members();
        length = 1 + model.count();
        elements = new byte[length * type.width];
    }

    static void step(Model model) {
        new GlobalArrays(model).live();
    }

    /** Only the calls' own barriers separate its phases. */
    private void live() {
        Handle first = model.newName("global");
        Handle second = model.newName("global");
        Distribution before = distribution();
        Distribution after = distribution();
        int member = model.below(members.size());
        schedule.ask(model.oneOf(members), members.get(member), team.handle(), "worldPe", member);

        collectively(pe -> schedule.ask(pe, first, new GlobalType(type), "allocate", team.handle(), before));
        int from = 0;
        for (int pe : members) {
            int count = model.below(length - from + 1);
            write(pe, first, from, count);
            from += count;
        }
        collectively(pe -> schedule.ask(pe, second, first, "redistribute", after));
        members.forEach(pe -> read(pe, first));
        planAndGather(second, after);
        collectively(pe -> schedule.call(pe, second, "free"));

        if (type.hasAtomics() && !type.isFloating()) { // sums of floats would depend on their order
            members.forEach(pe -> add(pe, first));
            collectively(pe -> schedule.ask(pe, second, first, "redistribute", after));
            members.forEach(pe -> read(pe, second));
            collectively(pe -> schedule.call(pe, second, "free"));
        }
        collectively(pe -> schedule.call(pe, first, "free"));
    }

    private void collectively(IntConsumer call) {
        members.forEach(call::accept);
        schedule.met(team, true);
    }

    private Distribution distribution() {
        int pes = members.size();
        long[] lengths = new long[pes];
        int left = length;
        for (int pe = 0; pe < pes; left -= (int) lengths[pe++]) {
            lengths[pe] = pe == pes - 1 ? left : model.coin() ? 0 : model.below(left + 1);
        }
        return model.oneOf(List.of(
                Distribution.block(length, pes),
                Distribution.cyclic(length, pes),
                Distribution.blockCyclic(length, 1 + model.below(model.coin() ? 9 : length), pes),
                Distribution.ofLengths(lengths)));
    }

    private void write(int pe, Handle array, int from, int count) {
        byte[] values = model.noise(count);
        System.arraycopy(values, 0, elements, from * type.width, values.length);
        if (count == 1) {
            schedule.call(pe, array, "put", from, type.box(type.get(values, 0)));
        } else if (count > MOST_INDICES || model.coin()) {
            schedule.call(pe, array, "put", from, Buffer.source(values), 0, count);
        } else {
            long[] backwards =
                    LongStream.range(0, count).map(i -> from + count - 1 - i).toArray();
            schedule.call(pe, array, "scatter", backwards, Buffer.source(at(backwards)));
        }
    }

    private void read(int pe, Handle array) {
        int from = model.below(length);
        int count = model.below(length - from + 1);
        byte[] range = Arrays.copyOfRange(elements, from * type.width, (from + count) * type.width);
        schedule.call(pe, array, "getInto", from, Buffer.expecting(range), 0, count);
        schedule.ask(pe, type.box(type.get(elements, from)), array, "get", from);
        long[] indices = indices();
        schedule.call(pe, array, "gather", indices, Buffer.expecting(at(indices)));
    }

    private void add(int pe, Handle array) {
        long[] indices = indices();
        byte[] values = model.noise(indices.length);
        for (int i = 0; i < indices.length; i++) {
            int index = (int) indices[i];
            type.set(elements, index, type.combine(Reduction.SUM, type.get(elements, index), type.get(values, i)));
        }
        schedule.call(pe, array, "scatterAdd", indices, Buffer.source(values));
    }

    /** The first round takes the array's elements, and the others new ones from Java arrays. */
    private void planAndGather(Handle array, Distribution distribution) {
        Handle plan = model.newName("plan");
        List<long[]> wanted = members.stream().map(_ -> indices()).toList();
        collectively(pe -> schedule.ask(pe, plan, array, "planGather", wanted.get(members.indexOf(pe))));
        for (int round = 0, rounds = 1 + model.below(4); round < rounds; round++) {
            byte[] values = round == 0 ? elements : model.noise(length);
            for (int member = 0; member < members.size(); member++) {
                if (round == 0) {
                    schedule.call(members.get(member), plan, "start");
                } else {
                    Buffer part = Buffer.source(pick(values, partOf(distribution, member)));
                    schedule.call(members.get(member), plan, "start", part, 0);
                }
            }
            for (int member = 0; member < members.size(); member++) {
                Buffer expected = Buffer.expecting(pick(values, wanted.get(member)));
                schedule.call(members.get(member), plan, "finishInto", expected, 0);
            }
        }
        members.stream().filter(_ -> model.coin()).forEach(pe -> schedule.call(pe, plan, "close"));
    }

    private long[] partOf(Distribution distribution, int member) {
        return LongStream.range(0, length)
                .filter(index -> distribution.owner(index) == member)
                .toArray();
    }

    /** Scattered, or in one run. */
    private long[] indices() {
        int count = Math.min(model.count(), MOST_INDICES);
        int start = model.below(length);
        return model.coin()
                ? LongStream.range(start, Math.min(length, start + count)).toArray()
                : IntStream.range(0, count).mapToLong(_ -> model.below(length)).toArray();
    }

    private byte[] at(long[] indices) {
        return pick(elements, indices);
    }

    private byte[] pick(byte[] values, long[] indices) {
        byte[] picked = new byte[indices.length * type.width];
        for (int i = 0; i < indices.length; i++) {
            type.set(picked, i, type.get(values, (int) indices[i]));
        }
        return picked;
    }
}
