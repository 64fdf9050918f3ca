package dev.jshmem.runtime.job;

import dev.jshmem.tool.CallSites;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Whether the current thread is in {@code close()} because an exception leaves a {@code try} block.
 *
 * <p>Such a close would wait for peers that may be waiting for this PE, and keep the exception from ever showing. Java
 * does not tell a resource why it is closed, so this reads the callers' bytecode, which takes some tens of
 * milliseconds. In any doubt the answer is the milder one.
 */
enum Unwinding {
    NO,
    /** The program may catch the exception and go on. */
    CATCHABLE,
    /** The exception will end the job. */
    FATAL;

    /** javac's handler for a resource: store, null check, close, and then addSuppressed, within so many instructions. */
    private static final int HANDLER_INSTRUCTIONS = 10;

    static Unwinding ofThisThread() {
        List<StackFrame> callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.dropWhile(frame -> !CallSites.isProgram(frame.getClassName()))
                        .filter(frame -> !frame.getClassName().startsWith("com.sun.tools.javac.launcher."))
                        .toList());
        Unwinding known = NO;
        try {
            for (StackFrame frame : callers) {
                if (frame.getDeclaringClass() == Lifecycle.class) { // Shmem.run, which fails the job
                    return known == NO ? NO : FATAL;
                }
                Code code = Code.of(frame);
                int thrownAt =
                        known == NO ? code.rethrowAfterClose(frame.getByteCodeIndex()) : frame.getByteCodeIndex();
                if (thrownAt < 0) {
                    return NO;
                }
                known = CATCHABLE;
                if (code.mayCatch(thrownAt)) {
                    return known;
                }
            }
        } catch (IOException | RuntimeException unreadable) {
            return known;
        }
        return known != NO && UncaughtFailures.coverThisThread() ? FATAL : known;
    }

    private record Code(CodeAttribute attribute, NavigableMap<Integer, Instruction> instructions) {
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
                return new Code(attribute, instructions);
            }
        }

        /**
         * The position of the throw that follows a close, or -1. A finally block has: close, load, throw. A resource
         * has: close, goto, store, load, load, addSuppressed, load, throw.
         */
        int rethrowAfterClose(int position) {
            List<Integer> next = from(position, 8);
            int load = next.size() == 8 && calls(next.get(5), "addSuppressed") ? 6 : 1;
            boolean rethrows = next.size() > load + 1
                    && calls(position, "close")
                    && instructions.get(next.get(load)) instanceof LoadInstruction
                    && instructions.get(next.get(load + 1)) instanceof ThrowInstruction;
            return rethrows ? next.get(load + 1) : -1;
        }

        /** A finally block and another resource's handler throw the exception on, so they do not count. */
        boolean mayCatch(int position) {
            for (ExceptionCatch handler : attribute.exceptionHandlers()) {
                if (position >= attribute.labelToBci(handler.tryStart())
                        && position < attribute.labelToBci(handler.tryEnd())
                        && handler.catchType().isPresent()
                        && from(attribute.labelToBci(handler.handler()), HANDLER_INSTRUCTIONS).stream()
                                .noneMatch(inHandler -> calls(inHandler, "addSuppressed"))) {
                    return true;
                }
            }
            return false;
        }

        private List<Integer> from(int position, int count) {
            return instructions.tailMap(position, true).keySet().stream()
                    .limit(count)
                    .toList();
        }

        private boolean calls(int position, String method) {
            return instructions.get(position) instanceof InvokeInstruction call
                    && call.name().equalsString(method);
        }
    }
}
