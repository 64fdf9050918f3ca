package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.watch.MemoryHooks;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The methods of the JDK and the library that load or store the elements of their arguments, and which ones. */
final class MemoryCalls {
    private static final String SEGMENT = "java/lang/foreign/MemorySegment";
    private static final String VECTORS = "jdk/incubator/vector/";
    private static final ClassDesc MASK = ClassDesc.ofInternalName(VECTORS + "VectorMask");

    /**
     * A row has a class, its methods, the start of their operands, and the accesses. An operand is a Segment, a Layout, an
     * Array or object, an Int, a long (J) or something else (x). A dot ends the operands. An access is a read or a write, a
     * method of {@link MemoryHooks}, and the indices of the operands that it takes. The first row that fits applies.
     */
    private static final String TABLE = """
            MemorySegment | get | SLJ | read value 0 1 2
            MemorySegment | set | SLJ | write value 0 1 2
            MemorySegment | getAtIndex | SLJ | read valueAtIndex 0 1 2
            MemorySegment | setAtIndex | SLJ | write valueAtIndex 0 1 2
            MemorySegment | fill | S | write allOf 0 0
            MemorySegment | toArray | S | read allOf 0 0
            MemorySegment | copyFrom | SS | read allOf 1 1, write allOf 0 1
            MemorySegment | copy | SJSJJ | read bytes 0 1 4, write bytes 2 3 4
            MemorySegment | copy | SLJSLJJ | read values 0 1 2 6, write values 3 4 5 6
            MemorySegment | copy | SLJAII | read values 0 1 2 5, write elements 3 4 5
            MemorySegment | copy | AISLJI | read elements 0 1 5, write values 2 3 4 5
            System | arraycopy | AIAII | read elements 0 1 4, write elements 2 3 4
            array | clone | A | read whole 0
            Arrays | fill sort parallelSort | AII | write between 0 1 2
            Arrays | fill sort parallelSort setAll parallelSetAll | A | write whole 0
            Arrays | copyOfRange stream | AII | read between 0 1 2
            Arrays | copyOf | AI | read first 0 1
            Arrays | equals | AA. | read whole 0, read whole 1
            Arrays | toString hashCode stream | A. | read whole 0
            Symmetric | copyFrom | xJAII | read elements 2 3 4
            Symmetric | copyTo | xJAII | write elements 2 3 4
            Symmetric | gather | xAAIA | read first 1 3, write first 2 3, read first 4 3
            Symmetric | gather | xAAA | read whole 1, write allElements 2 1, read allElements 3 1
            Symmetric | scatter scatterAdd | xAAIA | read first 1 3, read first 2 3, read first 4 3
            Symmetric | scatter scatterAdd | xAAA | read whole 1, read allElements 2 1, read allElements 3 1
            Team | reduce | xxA. | write whole 2
            Team | broadcast | xAI. | read whole 1
            Team | allGather gather | xxA | read whole 2
            ValueMailbox | send | xA | read whole 1
            Global | getInto | xJAII | write elements 2 3 4
            Global | put | xJAII | read elements 2 3 4
            Global | gather | xAA | read whole 1, write allElements 2 1
            Global | scatter scatterAdd | xAA | read whole 1, read allElements 2 1
            """;

    private static final Set<String> LIBRARY = Set.of("Symmetric", "Global", "Team", "ValueMailbox");

    private record Row(String operands, List<HookCall> hooks) {}

    private static final Map<String, List<Row>> ROWS = new HashMap<>();

    static {
        for (String line : TABLE.strip().split("\n", -1)) {
            String[] columns = line.split(" \\| ", -1);
            List<HookCall> hooks = new ArrayList<>();
            for (String access : columns[3].split(", ", -1)) {
                String[] words = access.split(" ", -1);
                List<Object> arguments = new ArrayList<>();
                for (int i = 2; i < words.length; i++) {
                    arguments.add(Integer.valueOf(words[i]));
                }
                if (LIBRARY.contains(columns[0])) {
                    hooks.add(new HookCall(MemoryHooks.class, "passed", List.of(arguments.getFirst())));
                }
                hooks.add(access(words[1], words[0].equals("write"), arguments));
            }
            for (String method : columns[1].split(" ", -1)) {
                ROWS.computeIfAbsent(columns[0] + "." + method, _ -> new ArrayList<>())
                        .add(new Row(columns[2], hooks));
            }
        }
    }

    private MemoryCalls() {}

    /** The hooks to run before a call. */
    static List<HookCall> before(Invocation call) {
        if (call.owner().startsWith(VECTORS)) {
            return ofVector(call);
        } else if (call.owner().equals(SEGMENT) && call.name().equals("asByteBuffer")) {
            return List.of(new HookCall(MemoryHooks.class, "byteBuffer", List.of(0)));
        } else if (call.owner().equals("java/lang/invoke/VarHandle")
                && shape(call).startsWith("xS")) {
            return List.of(new HookCall(MemoryHooks.class, "varHandle", List.of(1)));
        }
        for (Row row : ROWS.getOrDefault(family(call.owner()) + "." + call.name(), List.of())) {
            if (shape(call).startsWith(row.operands)) {
                return row.hooks;
            }
        }
        return List.of();
    }

    /** The loads and stores of a vector's lanes side by side, with or without a mask. */
    private static List<HookCall> ofVector(Invocation call) {
        boolean write = call.name().equals("intoArray") || call.name().equals("intoMemorySegment");
        boolean read = call.name().equals("fromArray") || call.name().equals("fromMemorySegment");
        List<ClassDesc> operands = call.operands();
        if (!(write || read)
                || !shape(call).matches("x(AIx?|SJxx?)\\.")
                || !call.owner().matches(".*/\\w*Vector(Species)?")) {
            return List.of();
        }
        int last = operands.size() - 1;
        HookCall.Argument mask = !operands.get(last).equals(MASK)
                ? HookCall.NULL
                : (code, values) -> {
                    values.load(last);
                    code.invokevirtual(MASK, "toArray", MethodTypeDesc.of(ConstantDescs.CD_boolean.arrayType()));
                };
        return List.of(access(
                "vector",
                write,
                List.of(
                        1,
                        2,
                        sizeOf(operands.getFirst(), write, "length"),
                        sizeOf(operands.getFirst(), write, write ? "byteSize" : "vectorByteSize"),
                        mask)));
    }

    /** The hooks cannot name the incubating classes, so the program's code asks the vector, or its species. */
    private static HookCall.Argument sizeOf(ClassDesc type, boolean isVector, String method) {
        return (code, operands) -> {
            operands.load(0);
            Opcode opcode = isVector ? Opcode.INVOKEVIRTUAL : Opcode.INVOKEINTERFACE;
            code.invoke(opcode, type, method, MethodTypeDesc.of(ConstantDescs.CD_int), !isVector);
        };
    }

    private static HookCall access(String hook, boolean write, List<Object> operands) {
        List<Object> arguments = new ArrayList<>(operands);
        arguments.add(HookCall.constant(write));
        arguments.add(HookCall.LOCATION);
        return new HookCall(MemoryHooks.class, hook, arguments);
    }

    private static String family(String owner) {
        return switch (owner) {
            case SEGMENT, "java/lang/System", "java/util/Arrays", "dev/jshmem/Team", "dev/jshmem/ValueMailbox" ->
                owner.substring(owner.lastIndexOf('/') + 1);
            case String name when name.startsWith("dev/jshmem/Symmetric") -> "Symmetric";
            case String name when name.startsWith("dev/jshmem/global/Global") -> "Global";
            default -> owner.startsWith("[") ? "array" : "";
        };
    }

    private static String shape(Invocation call) {
        StringBuilder shape = new StringBuilder();
        for (ClassDesc operand : call.operands()) {
            String type = operand.descriptorString();
            if (type.equals("I") || type.equals("J")) {
                shape.append(type);
            } else if (type.equals("L" + SEGMENT + ";")) {
                shape.append('S');
            } else if (type.startsWith("Ljava/lang/foreign/ValueLayout")) {
                shape.append('L');
            } else {
                shape.append(operand.isArray() || operand.equals(ConstantDescs.CD_Object) ? 'A' : 'x');
            }
        }
        return shape.append('.').toString();
    }
}
