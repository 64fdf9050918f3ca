package dev.jshmem.runtime.job;

import dev.jshmem.tool.CallSites;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Whether the current thread is in {@code close()} because an exception leaves a {@code try} block.
 *
 * <p>Such a close would wait for peers that may be waiting for this PE, and keep the exception from ever showing. Java
 * does not tell a resource why it is closed, so this reads the callers' bytecode, which takes some tens of
 * milliseconds. The answer is {@link #FATAL} only if every handler in the exception's way is one that the compiler
 * wrote, and that throws the exception on.
 */
enum Unwinding {
    NO,
    /** The program may catch the exception and go on. */
    CATCHABLE,
    /** The exception will end the job. */
    FATAL;

    /** How many of the program's methods may lie between the handler and the library. Each costs a class file. */
    private static final int MAX_WRAPPERS = 8;

    /** @param uncaughtEndsJob whether an exception that ends this thread ends the job */
    static Unwinding ofThisThread(boolean uncaughtEndsJob) {
        List<StackFrame> callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames ->
                        frames.filter(frame -> !passesExceptionsOn(frame)).toList());
        Unwinding known = NO;
        int wrappers = 0;
        try {
            for (StackFrame frame : callers) {
                int position = frame.getByteCodeIndex();
                if (isShmemRun(frame)) {
                    return known == NO ? NO : FATAL;
                } else if (known == CATCHABLE) {
                    if (Code.of(frame).mayCatch(position)) {
                        return CATCHABLE;
                    }
                } else if (CallSites.isProgram(frame.getClassName())) {
                    Code code = Code.of(frame);
                    List<Integer> rethrows = code.rethrowsAfter(position);
                    if (rethrows.stream().anyMatch(code::mayCatch)) {
                        return CATCHABLE;
                    } else if (!rethrows.isEmpty()) {
                        known = CATCHABLE;
                    } else if (++wrappers > MAX_WRAPPERS || code.mayExitAfter(position)) {
                        return NO;
                    }
                }
            }
        } catch (IOException | RuntimeException unreadable) {
            return known;
        }
        return known != NO && uncaughtEndsJob ? FATAL : known;
    }

    /** It catches whatever its program throws, and fails the job. */
    private static boolean isShmemRun(StackFrame frame) {
        return frame.getDeclaringClass() == Lifecycle.class
                && frame.getMethodName().equals("run");
    }

    /** These catch an exception only to hand it to the thread's handler of uncaught ones. */
    private static boolean passesExceptionsOn(StackFrame frame) {
        return frame.getClassName().startsWith("com.sun.tools.javac.launcher.")
                || frame.getClassName().startsWith("java.lang.VirtualThread");
    }

    /** The bytecode of one method. A position is the offset of an instruction in it. */
    private record Code(CodeAttribute attribute, NavigableMap<Integer, Instruction> instructions) {
        /**
         * javac's handler for a resource, in the words of {@link #spell}. It stores the exception, closes the resource
         * unless that is null, adds a failure of the close to the exception, and throws the exception.
         */
        private static final Pattern RESOURCE_HANDLER = Pattern.compile(
                "store(\\d+) (?:load\\d+ IFNULL )?load\\d+ close GOTO store(\\d+) load\\1 load\\2 addSuppressed"
                        + " load\\1 ATHROW\\b");

        private static final int RESOURCE_HANDLER_INSTRUCTIONS = 12;

        /** The shortest finally block, from its call on. A catch block of this form does the same. */
        private static final Pattern CLOSE_AND_THROW = Pattern.compile("close load\\d+ ATHROW");

        static Code of(StackFrame frame) throws IOException {
            String file = "/" + frame.getClassName().replace('.', '/') + ".class";
            try (InputStream in = frame.getDeclaringClass().getResourceAsStream(file)) {
                if (in == null) {
                    throw new IOException(file);
                }
                MethodModel method = ClassFile.of().parse(in.readAllBytes()).methods().stream()
                        .filter(candidate -> candidate.methodName().equalsString(frame.getMethodName())
                                && candidate.methodType().equalsString(frame.getDescriptor()))
                        .findFirst()
                        .orElseThrow();
                CodeAttribute attribute =
                        method.findAttribute(Attributes.code()).orElseThrow();
                NavigableMap<Integer, Instruction> instructions = new TreeMap<>();
                int position = 0;
                for (CodeElement element : attribute) {
                    if (element instanceof Instruction instruction) {
                        instructions.put(position, instruction);
                        position += instruction.sizeInBytes();
                    }
                }
                if (!(instructions.get(frame.getByteCodeIndex()) instanceof InvokeInstruction)) {
                    throw new IOException(file + " is not the code that runs"); // an agent may have rewritten it
                }
                return new Code(attribute, instructions);
            }
        }

        /** The throws of which one must follow this call. There are none unless an exception is on its way out. */
        List<Integer> rethrowsAfter(int call) {
            for (ExceptionCatch handler : attribute.exceptionHandlers()) {
                Set<Integer> body = rethrowingBody(handler);
                if (body.contains(call)) {
                    return throwsAmong(body);
                }
            }
            return CLOSE_AND_THROW.matcher(spell(call, 3)).matches() ? List.of(next(next(call))) : List.of();
        }

        /** Whether this method may stop an exception that is thrown at this position. */
        boolean mayCatch(int position) {
            for (ExceptionCatch handler : attribute.exceptionHandlers()) {
                if (covers(handler, position)) { // the first is the innermost
                    List<Integer> rethrows = throwsAmong(rethrowingBody(handler));
                    return rethrows.isEmpty()
                            || rethrows.stream().anyMatch(rethrow -> rethrow <= position || mayCatch(rethrow));
                }
            }
            return false;
        }

        boolean mayExitAfter(int position) {
            return instructions.tailMap(position).values().stream().anyMatch(Code::isExit);
        }

        /**
         * The positions that a handler can reach, if the compiler wrote it and every way through it ends in a throw.
         * Otherwise none. A handler with no type is that of a finally or synchronized block.
         */
        private Set<Integer> rethrowingBody(ExceptionCatch handler) {
            int start = at(handler.handler());
            if (handler.catchType().isPresent() && !isForResource(handler)) {
                return Set.of();
            }
            Set<Integer> body = new HashSet<>();
            for (Deque<Integer> open = new ArrayDeque<>(List.of(start)); !open.isEmpty(); ) {
                int position = open.pop();
                Instruction instruction = instruction(position);
                if (position < start || instruction instanceof ReturnInstruction || isExit(instruction)) {
                    return Set.of();
                }
                if (body.add(position)) {
                    open.addAll(successors(position));
                    for (ExceptionCatch inner : attribute.exceptionHandlers()) {
                        if (covers(inner, position) && !covers(inner, start)) {
                            open.add(at(inner.handler()));
                        }
                    }
                }
            }
            return body;
        }

        private boolean isForResource(ExceptionCatch handler) {
            return handler.catchType().orElseThrow().name().equalsString("java/lang/Throwable")
                    && RESOURCE_HANDLER
                            .matcher(spell(at(handler.handler()), RESOURCE_HANDLER_INSTRUCTIONS))
                            .lookingAt();
        }

        /** Where control may go from an instruction, exceptions aside. */
        private List<Integer> successors(int position) {
            List<Integer> targets = new ArrayList<>();
            switch (instruction(position)) {
                case ThrowInstruction _ -> {}
                case BranchInstruction branch -> {
                    targets.add(at(branch.target()));
                    if (branch.opcode() != Opcode.GOTO && branch.opcode() != Opcode.GOTO_W) {
                        targets.add(next(position));
                    }
                }
                case TableSwitchInstruction table -> {
                    targets.add(at(table.defaultTarget()));
                    table.cases().forEach(entry -> targets.add(at(entry.target())));
                }
                case LookupSwitchInstruction lookup -> {
                    targets.add(at(lookup.defaultTarget()));
                    lookup.cases().forEach(entry -> targets.add(at(entry.target())));
                }
                default -> targets.add(next(position));
            }
            return targets;
        }

        /** Instructions as words: a load or store with its variable, a call by its method, and others by opcode. */
        private String spell(int position, int count) {
            return instructions.tailMap(position).values().stream()
                    .limit(count)
                    .map(instruction -> switch (instruction) {
                        case LoadInstruction load -> "load" + load.slot();
                        case StoreInstruction store -> "store" + store.slot();
                        case InvokeInstruction call -> call.name().stringValue();
                        default -> instruction.opcode().name();
                    })
                    .collect(Collectors.joining(" "));
        }

        private static boolean isExit(Instruction instruction) {
            return instruction instanceof InvokeInstruction call
                    && call.owner().asInternalName().startsWith("java/lang/")
                    && (call.name().equalsString("exit") || call.name().equalsString("halt"));
        }

        private List<Integer> throwsAmong(Set<Integer> positions) {
            return positions.stream()
                    .filter(position -> instruction(position) instanceof ThrowInstruction)
                    .toList();
        }

        private boolean covers(ExceptionCatch handler, int position) {
            return position >= at(handler.tryStart()) && position < at(handler.tryEnd());
        }

        private Instruction instruction(int position) {
            return Objects.requireNonNull(instructions.get(position));
        }

        private int next(int position) {
            return position + instruction(position).sizeInBytes();
        }

        private int at(Label label) {
            return attribute.labelToBci(label);
        }
    }
}
