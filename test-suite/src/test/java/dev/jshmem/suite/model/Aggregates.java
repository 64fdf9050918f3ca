package dev.jshmem.suite.model;

import dev.jshmem.Reduction;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call.Buffer;
import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Schedule.Access;
import dev.jshmem.suite.model.Schedule.Channel;
import dev.jshmem.suite.model.Schedule.Group;
import dev.jshmem.suite.model.Schedule.Mode;
import dev.jshmem.suite.model.Schedule.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The steps that move many scattered elements in one call: gathers, scatters, and rounds of a mailbox. */
final class Aggregates {
    /** Enough to fill several batches or packets for one target. */
    private static final int MOST = 6000;

    private final Model model;
    private final Type type;
    private final Channel channel;
    private final List<Integer> members;
    private final Range range;

    private Aggregates(Model model) {
        this.model = model;
        type = model.type;
        channel = model.oneOf(model.channels);
        members = channel.team().members();
        range = model.range(1 + count(model));
    }

    static void gather(Model model) {
        Aggregates on = new Aggregates(model);
        int origin = model.oneOf(on.members);
        on.admit(List.of(origin), Mode.READ);
        int[] cells = on.drawCells();
        byte[] expected = new byte[cells.length * on.type.width];
        for (int i = 0; i < cells.length; i++) {
            on.type.set(expected, i, on.read(cells[i]));
        }
        on.emit(origin, "gather", cells, Buffer.expecting(expected));
    }

    static void scatter(Model model) {
        Aggregates on = new Aggregates(model);
        int origin = model.oneOf(on.members);
        on.admit(List.of(origin), Mode.UPDATE);
        int[] cells = Arrays.stream(on.drawCells()).distinct().toArray(); // two puts to one element would race
        byte[] values = model.noise(cells.length);
        for (int i = 0; i < cells.length; i++) {
            on.write(cells[i], on.type.get(values, i));
        }
        on.emit(origin, "scatter", cells, Buffer.source(values));
        model.verifyAround(model.oneOf(on.members), on.range);
    }

    /** Every member adds at once. Floating-point values are small integers, so that the order does not matter. */
    static void scatterAdd(Model model) {
        Type type = model.type;
        if (!type.hasAtomics()) {
            scatter(model);
            return;
        }
        Aggregates on = new Aggregates(model);
        if (type.isFloating()) {
            on.members.forEach(pe -> model.store(pe, on.range, new byte[on.range.length() * type.width]));
        }
        on.admit(on.members, Mode.UPDATE);
        for (int origin : on.members) {
            int[] cells = on.drawCells();
            byte[] values = model.noise(cells.length);
            for (int i = 0; i < cells.length; i++) {
                if (type.isFloating()) {
                    type.set(values, i, type.bits(model.below(200) - 100));
                }
                on.write(cells[i], type.combine(Reduction.SUM, on.read(cells[i]), type.get(values, i)));
            }
            on.emit(origin, "scatterAdd", cells, Buffer.source(values));
        }
        model.verifyAround(model.oneOf(on.members), on.range);
    }

    /** A mailbox's life, of one round or two. */
    static void mailbox(Model model) {
        Group team = model.oneOf(model.teams);
        Handle mailbox = model.newName("mailbox");
        team.members().forEach(pe -> model.schedule.ask(pe, mailbox, team.handle(), "createMailbox", Handle.POSTMAN));
        useAndClose(model, team, mailbox);
    }

    static void valueMailbox(Model model) {
        Group team = model.oneOf(model.teams);
        Handle mailbox = model.newName("mailbox");
        team.members()
                .forEach(pe -> model.schedule.ask(pe, mailbox, Handle.POSTMAN, "createValueMailbox", team.handle()));
        useAndClose(model, team, mailbox);
    }

    private static void useAndClose(Model model, Group team, Handle mailbox) {
        for (int round = model.below(2); round < 2; round++) {
            round(model, team, mailbox);
        }
        team.members().forEach(pe -> model.schedule.call(pe, mailbox, "close"));
    }

    /** Each member must get every sender's messages in order, and the finish counts as a barrier. Some poll for them first. */
    private static void round(Model model, Group team, Handle mailbox) {
        List<Integer> members = team.members();
        List<Runnable> receipts = new ArrayList<>();
        int[] due = new int[members.size()];
        for (int pe : members) {
            int[] to = IntStream.range(0, count(model))
                    .map(_ -> model.below(members.size()))
                    .toArray();
            long[] values = Arrays.stream(to)
                    .mapToLong(_ -> model.below(Integer.MAX_VALUE) * 0x9E3779B97F4A7C15L)
                    .toArray();
            model.schedule.call(pe, Handle.POSTMAN, "sendAll", mailbox, values, to);
            Arrays.stream(to).forEach(member -> due[member]++);
            for (int receiver : members) {
                long[] expected = IntStream.range(0, to.length)
                        .filter(i -> members.get(to[i]) == receiver)
                        .mapToLong(i -> values[i])
                        .toArray();
                receipts.add(
                        () -> model.schedule.ask(receiver, expected, Handle.POSTMAN, "takeFrom", members.indexOf(pe)));
            }
        }
        for (int member = 0; member < due.length; member++) {
            if (model.coin()) {
                model.schedule.call(members.get(member), Handle.POSTMAN, "pollFor", mailbox, due[member]);
            }
        }
        members.forEach(pe -> model.schedule.call(pe, mailbox, "finish"));
        model.schedule.met(team, true);
        receipts.forEach(Runnable::run);
    }

    private static int count(Model model) {
        return Math.min(model.count(), MOST);
    }

    /** A cell is one element of the range on one member. */
    private int[] drawCells() {
        return IntStream.range(0, count(model))
                .map(_ -> model.below(range.length() * members.size()))
                .toArray();
    }

    private void admit(List<Integer> origins, Mode mode) {
        model.schedule.admit(origins.stream()
                .flatMap(origin -> members.stream()
                        .map(pe -> new Access(origin, pe, range, mode).via(channel, pe, mode == Mode.UPDATE)))
                .toList());
    }

    private long read(int cell) {
        return type.get(model.read(members.get(cell % members.size()), element(cell)), 0);
    }

    private void write(int cell, long bits) {
        byte[] bytes = new byte[type.width];
        type.set(bytes, 0, bits);
        model.write(members.get(cell % members.size()), element(cell), bytes);
    }

    private Range element(int cell) {
        return range.part(cell / members.size(), 1);
    }

    private void emit(int origin, String method, int[] cells, Buffer values) {
        long[] indices =
                Arrays.stream(cells).mapToLong(cell -> cell / members.size()).toArray();
        int[] pes = Arrays.stream(cells).map(cell -> cell % members.size()).toArray();
        Object array = range.on(channel.handle());
        if (model.coin()) {
            model.schedule.call(origin, array, method, indices, values, pes);
        } else {
            model.schedule.call(
                    origin, array, method, Arrays.copyOf(indices, cells.length + 1), values, cells.length, pes);
        }
    }
}
