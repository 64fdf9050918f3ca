package dev.jshmem.suite.model;

import dev.jshmem.Context;
import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Schedule.Channel;
import dev.jshmem.suite.model.Schedule.Group;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The steps that make, synchronize and close teams and contexts. */
final class Teams {
    private Teams() {}

    static void split(Model model) {
        Group parent = model.oneOf(model.teams);
        if (model.below(3) == 0) {
            split2d(model, parent);
            return;
        }
        if (model.coin()) {
            splitByColor(model, parent);
            return;
        }
        int n = parent.members().size();
        int stride = model.coin() ? model.oneOf(List.of(1, -1)) : model.below(7) - 3;
        int most = stride == 0 ? 1 : (n - 1) / Math.abs(stride) + 1;
        int size = model.coin() ? most : 1 + model.below(most);
        int extent = (size - 1) * Math.abs(stride);
        int start = model.below(n - extent) + (stride < 0 ? extent : 0);
        Group team = child(model, parent, IntStream.range(0, size).map(i -> start + i * stride));
        for (int pe : parent.members()) {
            Object result = team.members().contains(pe) ? team.handle() : Optional.empty();
            model.schedule.ask(pe, result, parent.handle(), "splitStrided", start, stride, size);
        }
        adopt(model, team, parent);
    }

    /** Few colors and keys, so that both repeat. */
    static void splitByColor(Model model, Group parent) {
        int n = parent.members().size();
        int[] colors = IntStream.range(0, n)
                .map(_ -> model.oneOf(List.of(-1, 0, 0, 0, 7, 7)))
                .toArray();
        int[] keys = IntStream.range(0, n).map(_ -> model.below(3) - 1).toArray();
        Map<Integer, Group> byColor = new TreeMap<>();
        for (int i = 0; i < n; i++) {
            Object result = colors[i] < 0
                    ? Optional.empty()
                    : byColor.computeIfAbsent(
                                    colors[i],
                                    color -> child(
                                            model,
                                            parent,
                                            IntStream.range(0, n)
                                                    .filter(other -> colors[other] == color)
                                                    .boxed()
                                                    .sorted(Comparator.comparingInt(other -> keys[other]))
                                                    .mapToInt(other -> other)))
                            .handle();
            model.schedule.ask(parent.members().get(i), result, parent.handle(), "split", colors[i], keys[i]);
        }
        byColor.values().forEach(team -> adopt(model, team, parent));
    }

    private static void split2d(Model model, Group parent) {
        int n = parent.members().size();
        int xRange = 1 + model.below(n + 1);
        Handle grid = model.newName("grid");
        parent.members().forEach(pe -> model.schedule.ask(pe, grid, parent.handle(), "split2d", xRange));
        for (int i = 0; i < n; i++) {
            if (i % xRange == 0) {
                adoptAxis(model, parent, grid, "x", IntStream.range(i, Math.min(n, i + xRange)));
            }
            if (i < xRange) {
                adoptAxis(model, parent, grid, "y", IntStream.iterate(i, p -> p < n, p -> p + xRange));
            }
        }
    }

    private static void adoptAxis(Model model, Group parent, Handle grid, String axis, IntStream numbers) {
        Group team = child(model, parent, numbers);
        team.members().forEach(pe -> model.schedule.ask(pe, team.handle(), grid, axis));
        adopt(model, team, parent);
    }

    private static Group child(Model model, Group parent, IntStream numbers) {
        return new Group(
                model.newName("team"), numbers.mapToObj(parent.members()::get).toList());
    }

    private static void adopt(Model model, Group team, Group parent) {
        model.teams.add(team);
        for (int pe : team.members()) {
            model.schedule.ask(pe, team.members().indexOf(pe), team.handle(), "myPe");
            model.schedule.ask(pe, team.members().size(), team.handle(), "nPes");
            int other = model.below(parent.members().size());
            int number = team.members().indexOf(parent.members().get(other));
            OptionalInt translated = number < 0 ? OptionalInt.empty() : OptionalInt.of(number);
            model.schedule.ask(pe, translated, parent.handle(), "translate", other, team.handle());
        }
    }

    static void createContext(Model model) {
        Channel channel = new Channel(model.newName("context"), model.oneOf(model.teams));
        Context.Option[] options = model.coin()
                ? new Context.Option[0]
                : new Context.Option[] {model.oneOf(List.of(Context.Option.values()))};
        for (int pe : channel.team().members()) {
            model.schedule.ask(pe, channel.handle(), channel.team().handle(), "createContext", (Object) options);
            if (model.coin()) {
                model.schedule.call(pe, channel.handle(), "startSession", (Object) Context.SessionOption.values());
            }
        }
        model.channels.add(channel);
    }

    static void order(Model model) {
        Channel channel = model.oneOf(model.channels);
        Group team = model.oneOf(model.teams);
        switch (model.below(3)) {
            case 0 -> model.schedule.fence(model.oneOf(channel.team().members()), channel);
            case 1 -> model.schedule.quiet(model.oneOf(channel.team().members()), channel);
            default -> {
                boolean barrier = model.coin();
                team.members().forEach(pe -> model.schedule.call(pe, team.handle(), barrier ? "barrier" : "sync"));
                model.schedule.met(team, barrier);
            }
        }
    }

    static void close(Model model) {
        if (model.coin()) {
            close(model, model.oneOf(model.teams));
        } else {
            close(model, model.oneOf(model.channels));
        }
    }

    static void close(Model model, Group team) {
        if (!team.equals(model.schedule.world)) {
            team.members().forEach(pe -> model.schedule.call(pe, team.handle(), "close"));
            model.channels.stream().filter(c -> c.team().equals(team)).forEach(model.schedule::quieted);
            model.channels.removeIf(channel -> channel.team().equals(team));
            model.teams.remove(team);
        }
    }

    static void close(Model model, Channel channel) {
        if (!channel.equals(model.schedule.defaultChannel)) {
            channel.team().members().forEach(pe -> model.schedule.call(pe, channel.handle(), "close"));
            model.schedule.quieted(channel);
            model.channels.remove(channel);
        }
    }
}
