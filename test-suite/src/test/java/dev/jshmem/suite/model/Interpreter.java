package dev.jshmem.suite.model;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricArray;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call.Buffer;
import dev.jshmem.suite.model.Call.Handle;
import dev.jshmem.suite.model.Call.View;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Runs one PE's calls of a generated program, and compares what they give with the model's predictions. */
public final class Interpreter {
    private final Type type;
    private final Arena confined;
    private final Map<Handle, Object> handles = new HashMap<>();
    private final Map<Object, List<Runnable>> afterQuiet = new HashMap<>();

    private Interpreter(Type type, Arena confined) {
        this.type = type;
        this.confined = confined;
    }

    public static void run(Shmem shmem, Memory memory, Type type, List<Call> program) {
        try (Arena confined = Arena.ofConfined()) {
            run(shmem, memory, type, program, confined, (_, step) -> step.run());
        }
    }

    /** The {@code runner} makes each call and waits for it, on any thread that may use {@code confined}. */
    public static void run(
            Shmem shmem,
            Memory memory,
            Type type,
            List<Call> program,
            Arena confined,
            BiConsumer<Call, Runnable> runner) {
        Interpreter interpreter = new Interpreter(type, confined);
        interpreter.handles.putAll(Map.of(Handle.SHMEM, shmem, Handle.WORLD, shmem.world(), Handle.MEMORY, memory));
        interpreter.handles.put(Handle.HEAP, Memory.HEAP);
        interpreter.handles.put(Handle.POSTMAN, new Postman());
        program.stream()
                .filter(call -> call.pe() == shmem.myPe())
                .forEach(call -> runner.accept(call, () -> interpreter.execute(call)));
        interpreter.afterQuiet.values().forEach(checks -> checks.forEach(Runnable::run));
    }

    private void execute(Call call) {
        List<Runnable> onCompletion = new ArrayList<>();
        Object[] arguments = call.arguments().stream()
                .map(argument -> argument instanceof Buffer b ? create(call, b, onCompletion) : resolve(argument))
                .toArray();
        Object result = Api.call(resolve(call.receiver()), call.method(), arguments);
        if (call.result() instanceof Handle name) {
            handles.put(name, result instanceof Optional<?> team ? team.orElseThrow() : result);
        } else if (call.result() != null && !Objects.deepEquals(call.result(), result)) {
            throw new AssertionError(call + " gave " + Call.show(result));
        }
        if (call.method().endsWith("Nbi") && call.receiver() instanceof View view) {
            afterQuiet.computeIfAbsent(view.context(), _ -> new ArrayList<>()).addAll(onCompletion);
            return;
        }
        if (call.method().endsWith("Nb")) {
            afterQuiet.put(call.result(), onCompletion);
            return;
        }
        boolean completes = call.method().equals("await") || (call.method().equals("quiet") && arguments.length == 0);
        if (completes && afterQuiet.containsKey(call.receiver())) {
            onCompletion.addAll(afterQuiet.remove(call.receiver()));
        }
        onCompletion.forEach(Runnable::run);
    }

    private Object resolve(Object operand) {
        if (operand instanceof View view) {
            SymmetricArray<?> array = (SymmetricArray<?>) resolve(view.array());
            if (view.index() != 0 || view.length() != array.length()) {
                array = array.slice(view.index(), view.length());
            }
            return view.context().equals(Handle.SHMEM) ? array : Api.call(array, "with", resolve(view.context()));
        }
        return operand instanceof Handle name ? Objects.requireNonNull(handles.get(name), name.name()) : operand;
    }

    private Object create(Call call, Buffer buffer, List<Runnable> onCompletion) {
        int size = buffer.before().length;
        Object created = switch (buffer.kind()) {
            case ARRAY -> type.newArray(size / type.width);
            case HEAP_SEGMENT -> MemorySegment.ofArray(new byte[size]);
            case CONFINED_SEGMENT -> confined.allocate(size, 8);
            case SHARED_SEGMENT -> Arena.ofAuto().allocate(size, 8);
            case UNALIGNED_SEGMENT -> Arena.ofAuto().allocate(size + 1L, 8).asSlice(1);
        };
        MemorySegment memory = created instanceof MemorySegment segment ? segment : Type.memoryOf(created);
        memory.copyFrom(MemorySegment.ofArray(buffer.before()));
        onCompletion.add(() -> {
            byte[] seen = memory.toArray(ValueLayout.JAVA_BYTE);
            int wrong = Arrays.mismatch(seen, buffer.after());
            if (wrong >= 0) {
                int at = wrong / type.width;
                throw new AssertionError("%s left %s in element %d; the model has %s"
                        .formatted(call, type.box(type.get(seen, at)), at, type.box(type.get(buffer.after(), at))));
            }
            // The buffer is ours again: a transport that still reads it now delivers rubbish.
            memory.fill((byte) 0x5a);
        });
        return created;
    }
}
