package dev.jshmem.suite.model;

import dev.jshmem.Reduction;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call.Buffer;
import dev.jshmem.suite.model.Schedule.Access;
import dev.jshmem.suite.model.Schedule.Group;
import dev.jshmem.suite.model.Schedule.Mode;
import dev.jshmem.suite.model.Schedule.Range;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The steps with collectives. None is taken to synchronize, and none gets a barrier before it. */
final class Collectives {
    /** Gaussian primes of different norms: their products are exact, and have no zero part whose sign could vary. */
    private static final int[][] COMPLEX = {{2, 1}, {3, 2}, {-2, -1}, {4, 1}};

    private final Model model;
    private final Overlap overlap;
    private final Type type;
    private final Group team;
    private final int n;

    private Collectives(Model model, Overlap overlap) {
        this.overlap = overlap;
        this.model = model;
        type = model.type;
        team = model.oneOf(model.teams);
        n = team.members().size();
    }

    static void broadcast(Model model) {
        broadcast(model, Overlap.none(model));
    }

    static void broadcast(Model model, Overlap overlap) {
        Collectives on = new Collectives(model, overlap);
        int root = model.below(on.n);
        Range source = on.overlap.range(model.count());
        if (model.below(4) == 0) {
            List<byte[]> data = on.perMember(_ -> model.noise(source.length()));
            on.each(i ->
                    on.call(i, null, "broadcast", new Buffer(Buffer.Kind.ARRAY, data.get(i), data.get(root)), root));
            return;
        }
        Range destination = on.destination(source);
        on.run(
                destination,
                source,
                _ -> on.read(root, source),
                i -> on.call(i, null, "broadcast", destination.view(), source.view(), root));
    }

    static void collect(Model model) {
        collect(model, Overlap.none(model));
    }

    static void collect(Model model, Overlap overlap) {
        Collectives on = new Collectives(model, overlap);
        boolean fixed = model.coin();
        int most = on.share();
        List<Integer> counts = on.perMember(_ -> fixed ? most : model.oneOf(List.of(0, most, model.below(most + 1))));
        int total = counts.stream().mapToInt(count -> count).sum();
        Range source = on.overlap.range(most);
        Range destination = on.overlap.range(total + model.below(2), source);
        on.run(
                destination,
                source,
                _ -> on.join(from -> on.read(from, source.part(0, counts.get(from)))),
                i -> on.call(
                        i,
                        fixed ? null : Long.valueOf(total),
                        fixed ? "fcollect" : "collect",
                        destination.view(),
                        source.part(0, counts.get(i)).view()));
    }

    static void alltoall(Model model) {
        alltoall(model, Overlap.none(model));
    }

    static void alltoall(Model model, Overlap overlap) {
        Collectives on = new Collectives(model, overlap);
        boolean strided = model.coin();
        int count = on.share() / (strided ? 2 : 1);
        int to = strided ? 1 + model.below(3) : 1;
        int from = strided ? 1 + model.below(3) : 1;
        Range source = on.overlap.range(count == 0 ? 0 : (count * on.n - 1) * from + 1);
        Range destination = on.overlap.range(count == 0 ? 0 : (count * on.n - 1) * to + 1, source);
        List<byte[]> sources = on.perMember(i -> on.read(i, source));
        int width = on.type.width;
        IntFunction<byte[]> result = me -> {
            byte[] bytes = on.read(me, destination);
            for (int e = 0; e < count * on.n; e++) {
                int sent = from * (me * count + e % count);
                System.arraycopy(sources.get(e / count), sent * width, bytes, to * e * width, width);
            }
            return bytes;
        };
        on.run(destination, source, result, i -> {
            if (strided) {
                on.call(i, null, "alltoallStrided", destination.view(), source.view(), to, from, count);
            } else {
                on.call(i, null, "alltoall", destination.view(), source.view());
            }
        });
    }

    static void alltoallv(Model model) {
        Collectives on = new Collectives(model, Overlap.none(model));
        int most = on.share();
        List<long[]> counts = on.perMember(_ ->
                IntStream.range(0, on.n).mapToLong(_ -> model.below(most + 1)).toArray());
        Range source = on.overlap.range(most * on.n);
        Range destination = on.overlap.range(most * on.n, source);
        on.run(
                destination,
                source,
                me -> on.join(from ->
                        on.read(from, source.part(sum(counts.get(from), me), (int) counts.get(from)[me]))),
                i -> on.call(
                        i,
                        counts.stream().mapToLong(sent -> sent[i]).toArray(),
                        "alltoallv",
                        destination.view(),
                        source.part(0, sum(counts.get(i), on.n)).view(),
                        counts.get(i)));
    }

    static void combine(Model model) {
        combine(model, Overlap.none(model));
    }

    static void combine(Model model, Overlap overlap) {
        Collectives on = new Collectives(model, overlap);
        Reduction op = on.operator(on.type);
        int count = model.count() & (op.name().startsWith("COMPLEX") ? ~1 : ~0);
        List<byte[]> data = on.perMember(_ -> on.operands(op, count));
        List<byte[]> prefixes = on.prefixes(on.type, op, data);
        String method = model.oneOf(List.of("reduce", "reduce", "inclusiveScan", "exclusiveScan"));
        if (method.equals("reduce") && model.below(4) == 0) {
            on.each(i -> on.call(i, null, method, op, new Buffer(Buffer.Kind.ARRAY, data.get(i), prefixes.getLast())));
            return;
        }
        Range source = on.overlap.range(count);
        Range destination = on.destination(source);
        on.each(i -> model.store(on.pe(i), source, data.get(i)));
        on.run(
                destination,
                source,
                i -> prefixes.get(method.equals("reduce") ? on.n : method.equals("inclusiveScan") ? i + 1 : i),
                i -> on.call(i, null, method, op, destination.view(), source.view()));
    }

    static void plainValue(Model model) {
        Collectives on = new Collectives(model, Overlap.none(model));
        String method = model.oneOf(List.of(
                "reduceInt",
                "reduceLong",
                "reduceFloat",
                "reduceDouble",
                "exclusiveScanLong",
                "broadcastLong",
                "allGatherLong"));
        Type type = switch (method) {
            case "reduceInt" -> Type.INTS;
            case "reduceFloat" -> Type.FLOATS;
            case "reduceDouble" -> Type.DOUBLES;
            default -> Type.LONGS;
        };
        Reduction op =
                type.isFloating() ? model.oneOf(List.of(Reduction.values()).subList(0, 4)) : on.operator(type);
        long[] values = IntStream.range(0, on.n)
                .mapToLong(_ -> type.bits(model.below(41) - 20))
                .toArray();
        List<byte[]> prefixes = on.prefixes(type, op, on.perMember(i -> {
            byte[] bytes = new byte[type.width];
            type.set(bytes, 0, values[i]);
            return bytes;
        }));
        int root = model.below(on.n);
        on.each(i -> {
            switch (method) {
                case "broadcastLong" -> on.call(i, values[root], method, values[i], root);
                case "allGatherLong" -> on.call(i, values, method, values[i]);
                case "exclusiveScanLong" -> on.call(i, type.get(prefixes.get(i), 0), method, op, values[i]);
                default -> on.call(i, type.box(type.get(prefixes.getLast(), 0)), method, op, type.box(values[i]));
            }
        });
    }

    /** Afterwards some members check their destination at once, and some overwrite their source at once. */
    private void run(Range destination, Range source, IntFunction<byte[]> result, IntConsumer call) {
        model.schedule.admit(accesses(destination, source));
        List<byte[]> results = perMember(result);
        each(i -> model.write(pe(i), destination, results.get(i)));
        each(call);
        overlap.afterwards(accesses(destination, source), () -> useResult(destination, source));
    }

    private List<Access> accesses(Range destination, Range source) {
        List<Access> accesses = new ArrayList<>();
        for (int pe : team.members()) {
            accesses.add(new Access(pe, pe, source, Mode.READ));
            accesses.add(new Access(pe, pe, destination, Mode.WRITE));
        }
        return accesses;
    }

    private void useResult(Range destination, Range source) {
        for (int pe : team.members()) {
            if (source.overlaps(destination) || model.coin()) {
                model.verifyAround(pe, destination);
            } else {
                model.store(pe, source, model.noise(source.length()));
            }
        }
    }

    /** In place, or elsewhere and perhaps longer than needed. */
    private Range destination(Range source) {
        return model.below(3) == 0 ? source : overlap.range(source.length() + model.below(2), source);
    }

    /** One member's count where the total grows with the team. Up to three members it is in the step's size class. */
    private int share() {
        return Math.ceilDiv(model.count(), n > 3 ? n : 1);
    }

    private Reduction operator(Type of) {
        return model.oneOf(
                Arrays.stream(Reduction.values()).filter(of::supports).toList());
    }

    /** Floating-point operands are small integers, so that the order of combination does not matter. */
    private byte[] operands(Reduction op, int count) {
        byte[] data = model.noise(count);
        for (int i = 0; type.isFloating() && i < count; i++) {
            int pick = data[(i | 1) < count ? (i | 1) * type.width : i * type.width] & 3;
            type.set(data, i, type.bits(op == Reduction.COMPLEX_PROD ? COMPLEX[pick][i % 2] : model.below(9) - 4));
        }
        return data;
    }

    /** Element i combines the first i members' data. */
    private List<byte[]> prefixes(Type of, Reduction op, List<byte[]> data) {
        List<byte[]> prefixes = new ArrayList<>(List.of(of.identity(op, data.getFirst().length / of.width)));
        each(i -> prefixes.add(i == 0 ? data.getFirst() : of.combine(op, prefixes.getLast(), data.get(i))));
        return prefixes;
    }

    private byte[] join(IntFunction<byte[]> part) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        perMember(part).forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    private static int sum(long[] counts, int first) {
        return (int) Arrays.stream(counts, 0, first).sum();
    }

    private void call(int member, Object result, String method, Object... arguments) {
        overlap.call(pe(member), result, team.handle(), method, arguments);
    }

    private byte[] read(int member, Range range) {
        return model.read(pe(member), range);
    }

    private int pe(int member) {
        return team.members().get(member);
    }

    private void each(IntConsumer action) {
        IntStream.range(0, n).forEach(action);
    }

    private <T> List<T> perMember(IntFunction<T> make) {
        return IntStream.range(0, n).mapToObj(make).toList();
    }
}
