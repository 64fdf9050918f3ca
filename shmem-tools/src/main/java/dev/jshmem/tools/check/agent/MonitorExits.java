package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.watch.SyncHooks;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AccessFlag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds a hook wherever one method gives up a monitor, also by an exception. A class initializer counts as holding one. These
 * are the only hooks that need handlers, and so new frames.
 */
final class MonitorExits {
    private static final StackMapFrameInfo.VerificationTypeInfo THROWABLE =
            StackMapFrameInfo.ObjectVerificationTypeInfo.of(ConstantDescs.CD_Throwable);

    /** The handler that a compiler adds to a {@code synchronized} block, and the labels of the hook in front of it. */
    private record BlockHandler(
            int monitorSlot, StackMapFrameInfo frame, Label hookStart, Label hookEnd, Label onError) {}

    private final ClassModel type;
    private final CodeBuilder code;
    private final List<StackMapFrameInfo> frames;
    private final boolean isInitializer;
    private final boolean isStatic;
    private final boolean holdsThroughout;
    private final Map<Label, BlockHandler> handlers = new LinkedHashMap<>();
    private final Label start;

    /** Whether the next exit of a monitor has had its hook, at the start of its handler. */
    private boolean inHandler;

    MonitorExits(ClassModel type, MethodModel method, CodeAttribute old, List<CodeElement> elements, CodeBuilder code) {
        this.type = type;
        this.code = code;
        frames = Rewriting.framesOf(old);
        isInitializer = method.methodName().equalsString(ConstantDescs.CLASS_INIT_NAME);
        isStatic = method.flags().has(AccessFlag.STATIC);
        holdsThroughout = isInitializer || method.flags().has(AccessFlag.SYNCHRONIZED);
        start = code.newLabel();
        for (ExceptionCatch range : old.exceptionHandlers()) {
            int handler = old.labelToBci(range.handler());
            if (old.labelToBci(range.tryStart()) <= handler && handler < old.labelToBci(range.tryEnd())) {
                addBlockHandler(range.handler(), old, elements);
            }
        }
    }

    void begin() {
        // First in the table. Such a handler covers itself, so a hook that overflowed the stack would run for ever.
        handlers.values()
                .forEach(handler -> code.exceptionCatchAll(handler.hookStart, handler.hookEnd, handler.onError));
        if (isInitializer) {
            HookCall.invoke(code, SyncHooks.class, "beginInitializer");
        } else if (holdsThroughout) {
            HookCall.invoke(loadMonitor(), SyncHooks.class, "enterMonitor");
        }
        code.labelBinding(start);
    }

    void before(CodeElement element) {
        if (element instanceof ReturnInstruction && holdsThroughout) {
            exitMethod();
        } else if (element instanceof MonitorInstruction monitor && monitor.opcode() == Opcode.MONITOREXIT) {
            if (!inHandler) {
                HookCall.invoke(code.dup(), SyncHooks.class, "exitMonitor");
            }
            inHandler = false;
        }
    }

    void after(CodeElement element) {
        BlockHandler handler = element instanceof LabelTarget target ? handlers.get(target.label()) : null;
        if (handler != null) {
            Label rest = code.newLabel();
            HookCall.invoke(
                    code.labelBinding(handler.hookStart).aload(handler.monitorSlot), SyncHooks.class, "exitMonitor");
            code.labelBinding(handler.hookEnd).goto_(rest);
            code.labelBinding(handler.onError).goto_(rest);
            code.labelBinding(rest);
            frames.add(StackMapFrameInfo.of(handler.onError, handler.frame.locals(), handler.frame.stack()));
            frames.add(StackMapFrameInfo.of(rest, handler.frame.locals(), handler.frame.stack()));
            inHandler = true;
        }
    }

    void end() {
        if (holdsThroughout) {
            Label handler = code.newBoundLabel();
            exitMethod();
            code.athrow().exceptionCatchAll(start, handler, handler);
            frames.add(StackMapFrameInfo.of(
                    handler,
                    isStatic ? List.of() : List.of(StackMapFrameInfo.ObjectVerificationTypeInfo.of(type.thisClass())),
                    List.of(THROWABLE)));
        }
        if (type.majorVersion() >= ClassFile.JAVA_6_VERSION) {
            Rewriting.addFrames(code, frames);
        }
    }

    /** Such a handler may store the exception, and then loads the monitor and exits it. */
    private void addBlockHandler(Label handler, CodeAttribute old, List<CodeElement> elements) {
        List<Instruction> first = elements.stream()
                .dropWhile(element -> !(element instanceof LabelTarget target
                        && target.label().equals(handler)))
                .filter(Instruction.class::isInstance)
                .map(Instruction.class::cast)
                .dropWhile(StoreInstruction.class::isInstance)
                .limit(2)
                .toList();
        if (first.size() == 2
                && first.get(0) instanceof LoadInstruction load
                && first.get(1).opcode() == Opcode.MONITOREXIT) {
            for (StackMapFrameInfo frame : frames) {
                if (old.labelToBci(frame.target()) == old.labelToBci(handler)) {
                    handlers.put(
                            handler,
                            new BlockHandler(load.slot(), frame, code.newLabel(), code.newLabel(), code.newLabel()));
                }
            }
        }
    }

    private void exitMethod() {
        if (isInitializer) {
            HookCall.invoke(code, SyncHooks.class, "endInitializer");
        } else {
            HookCall.invoke(loadMonitor(), SyncHooks.class, "exitMonitor");
        }
    }

    private CodeBuilder loadMonitor() {
        if (!isStatic) {
            return code.aload(0);
        }
        // Before Java 5, a class is no constant.
        return type.majorVersion() >= ClassFile.JAVA_5_VERSION ? code.ldc(type.thisClass()) : code.ldc("");
    }
}
