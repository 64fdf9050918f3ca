package dev.jshmem.suite.model;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The sequential model: every PE's memory, the teams and the contexts, as each step of a program leaves them. */
public final class Model {
    private static final int LARGE_BYTES = 256 * 1024;

    final Type type;
    final Schedule schedule;

    // The open teams and contexts that a step may use. Inside {@link #within} they are those that its arrays suit.
    List<Group> teams = new ArrayList<>();
    List<Channel> channels = new ArrayList<>();

    private final List<Group> allTeams = teams;
    private final List<Channel> allChannels = channels;
    private final Map<Handle, byte[][]> arrays = new LinkedHashMap<>();
    private final Map<Handle, Group> owners = new LinkedHashMap<>();

    /** The team whose arrays the steps use and allocate. */
    private Group owner;

    private SplittableRandom random = new SplittableRandom(0);
    private int size;
    private int names;

    private Model(Type type, int pes) {
        this.type = type;
        schedule = new Schedule(pes);
        owner = schedule.world;
        teams.add(schedule.world);
        channels.add(schedule.defaultChannel);
    }

    /** The program for these steps. It ends by comparing all memory with the model and releasing what it made. */
    public static Schedule plan(Type type, int pes, List<Step> steps) {
        Model model = new Model(type, pes);
        model.allocate(40);
        model.allocate(700);
        for (Step step : steps) {
            model.random = new SplittableRandom(step.seed());
            model.size = step.size();
            step.kind().extend(model);
        }
        List.copyOf(model.teams).reversed().forEach(team -> Teams.close(model, team));
        List.copyOf(model.channels).forEach(channel -> Teams.close(model, channel));
        model.owner.members().forEach(pe -> model.schedule.call(pe, Handle.SHMEM, "barrierAll"));
        model.schedule.met(model.schedule.world, true);
        List.copyOf(model.arrays.keySet())
                .forEach(array -> model.within(model.owners.get(array), () -> model.free(array)));

        List<Object> flags = List.of(Handle.SHMEM, Type.LONGS, model.schedule.newFlag() + 1);
        for (int pe : model.owner.members()) {
            model.schedule.calls.addFirst(new Call(pe, Handle.MEMORY, "allocate", flags, Handle.FLAGS, false));
            model.schedule.call(pe, Handle.MEMORY, "free", Handle.FLAGS);
        }
        return model.schedule;
    }

    /** The teams other than the world that are open, or still have an array. */
    List<Group> possibleOwners() {
        return Stream.concat(allTeams.stream(), owners.values().stream())
                .filter(team -> !team.equals(schedule.world))
                .distinct()
                .toList();
    }

    boolean isOpen(Group team) {
        return allTeams.contains(team);
    }

    /** Has the steps work on one team's arrays. On the default context, those take that team's PE numbers. */
    void within(Group team, Runnable steps) {
        owner = team;
        teams = allTeams.stream().filter(team::includes).toList();
        channels = Stream.concat(
                        Stream.of(new Channel(Handle.SHMEM, team)),
                        allChannels.stream().skip(1).filter(channel -> team.includes(channel.team())))
                .toList();
        steps.run();
        owner = schedule.world;
        teams = allTeams;
        channels = allChannels;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean coin() {
        return random.nextBoolean();
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    byte[] noise(int elements) {
        byte[] bytes = new byte[elements * type.width];
        random.nextBytes(bytes);
        return bytes;
    }

    /** A number of elements in the step's size class. */
    int count() {
        return switch (size) {
            case 0 -> below(5);
            case 1 -> below(70);
            case 2 -> below(1 << (8 + below(9))) / type.width;
            default -> (LARGE_BYTES + 8 + below(LARGE_BYTES / 2)) / type.width;
        };
    }

    Handle newName(String prefix) {
        return new Handle(prefix + names++);
    }

    /** A range that overlaps none of the others, in a new array if need be. The ends of arrays are favoured. */
    Range range(int length, Range... others) {
        List<Handle> own = arrays.keySet().stream()
                .filter(array -> owners.get(array).equals(owner))
                .toList();
        List<Handle> roomy =
                own.stream().filter(array -> whole(array).length() >= length).toList();
        for (int attempt = 0; attempt < 8 && !roomy.isEmpty(); attempt++) {
            Handle array = oneOf(roomy);
            int slack = whole(array).length() - length;
            int index = oneOf(List.of(0, slack, below(slack + 1), below(Math.min(slack, 20) + 1)));
            Range range = new Range(array, index, length);
            if (Arrays.stream(others).noneMatch(range::overlaps)) {
                return range;
            }
        }
        if (isOpen(owner)) {
            return new Range(allocate(length + 3), below(4), length);
        }
        Range whole = whole(oneOf(own)); // a closed team's arrays can only grow
        reallocate(whole.array(), whole.length() + length);
        return new Range(whole.array(), whole.length(), length);
    }

    Range whole(Handle array) {
        return new Range(array, 0, arrays.get(array)[0].length / type.width);
    }

    byte[] read(int pe, Range range) {
        int from = range.index() * type.width;
        return Arrays.copyOfRange(arrays.get(range.array())[pe], from, from + range.length() * type.width);
    }

    void write(int pe, Range range, byte[] data) {
        System.arraycopy(data, 0, arrays.get(range.array())[pe], range.index() * type.width, data.length);
    }

    /** The PE writes its own copy. */
    void store(int pe, Range range, byte[] data) {
        schedule.admit(List.of(new Access(pe, pe, range, Mode.WRITE)));
        schedule.necessity.touched(pe, range);
        write(pe, range, data);
        if (range.length() == 1) {
            schedule.call(pe, range.array(), "setLocal", range.index(), type.box(type.get(data, 0)));
        } else {
            schedule.call(pe, range.array(), "copyFrom", range.index(), Buffer.source(data), 0, range.length());
        }
    }

    /** The PE compares its own copy with the model. */
    void verify(int pe, Range range) {
        schedule.admit(List.of(new Access(pe, pe, range, Mode.READ)));
        schedule.necessity.touched(pe, range);
        byte[] expected = read(pe, range);
        if (range.length() == 1) {
            schedule.ask(pe, type.box(type.get(expected, 0)), range.array(), "getLocal", range.index());
        } else {
            schedule.call(pe, range.array(), "copyTo", range.index(), Buffer.expecting(expected), 0, range.length());
        }
    }

    /** The same with the neighbouring elements, which must be untouched. */
    void verifyAround(int pe, Range range) {
        int from = Math.max(0, range.index() - 2);
        int to = Math.min(whole(range.array()).length(), range.index() + range.length() + 2);
        verify(pe, new Range(range.array(), from, to - from));
    }

    void local() {
        Range range = range(count());
        if (coin()) {
            store(oneOf(owner.members()), range, noise(range.length()));
        } else {
            verify(oneOf(owner.members()), range);
        }
    }

    void allocate() {
        allocate(1 + count());
    }

    private Handle allocate(int length) {
        Handle array = newName("array");
        arrays.put(array, new byte[schedule.world.members().size()][length * type.width]);
        owners.put(array, owner);
        for (int pe : owner.members()) {
            if (owner.equals(schedule.world)) {
                schedule.ask(pe, array, Handle.MEMORY, "allocate", Handle.SHMEM, type, length);
            } else {
                schedule.ask(pe, array, owner.handle(), type.allocator, length);
                schedule.call(pe, array, "named", array.name());
            }
        }
        schedule.met(owner, true);
        // Noise shows a stray read; the PEs that keep their zeros show that a block starts clean.
        owner.members().stream().filter(_ -> below(4) > 0).forEach(pe -> store(pe, whole(array), noise(length)));
        return array;
    }

    void reallocate() {
        reallocate(range(1).array(), 1 + count());
    }

    private void reallocate(Handle array, int length) {
        quietContexts();
        owner.members().forEach(pe -> schedule.ask(pe, array, memory(), "reallocate", array, length));
        schedule.met(owner, true);
        byte[][] copies = arrays.get(array);
        Arrays.setAll(copies, pe -> Arrays.copyOf(copies[pe], length * type.width));
    }

    void free() {
        free(range(1).array());
    }

    private void free(Handle array) {
        owner.members().forEach(pe -> verify(pe, whole(array)));
        quietContexts();
        owner.members().forEach(pe -> schedule.call(pe, memory(), "free", array));
        schedule.met(owner, true);
        arrays.remove(array);
        owners.remove(array);
    }

    /** Only the world can expose memory. */
    private Handle memory() {
        return owner.equals(schedule.world) ? Handle.MEMORY : Handle.HEAP;
    }

    /** The heap's barriers complete the default context alone. */
    private void quietContexts() {
        for (Channel channel : channels.subList(1, channels.size())) {
            channel.team().members().forEach(pe -> schedule.quiet(pe, channel));
        }
    }
}
