package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.watch.MemoryHooks;
import dev.jshmem.tools.check.watch.SyncHooks;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Adds the hooks to one method of the program. They leave the stack and the method's own variables as they were. */
final class MethodRewriter {
    private final ClassRewriter type;
    private final CodeBuilder code;
    private final String name;
    private final List<CodeElement> elements;
    private final MonitorExits exits;
    private final int freeSlot;
    private final boolean withMemory;
    private int line = -1;

    /** The handlers of {@code catch} clauses, and whether the next instruction is the first of one. */
    private final Set<Label> catches = new HashSet<>();

    private boolean atCatch;

    /** The constructors that have yet to run. While that includes this object's, no hook may be given it. */
    private int unconstructed;

    MethodRewriter(ClassRewriter type, MethodModel method, CodeAttribute old, CodeBuilder code, boolean withMemory) {
        this.type = type;
        this.code = code;
        name = method.methodName().stringValue();
        elements = old.elementList();
        exits = new MonitorExits(type.type, method, old, elements, code);
        freeSlot = old.maxLocals();
        for (ExceptionCatch range : old.exceptionHandlers()) {
            if (range.catchType().isPresent()) {
                catches.add(range.handler());
            }
        }
        // Tables in class initializers are what outgrows a method most often.
        this.withMemory = withMemory && !name.equals(ConstantDescs.CLASS_INIT_NAME);
        unconstructed = name.equals(ConstantDescs.INIT_NAME) ? 1 : 0;
    }

    void rewrite() {
        exits.begin();
        for (CodeElement element : elements) {
            exits.before(element);
            switch (element) {
                case LineNumber number -> {
                    line = number.line();
                    code.with(number);
                }
                case ArrayLoadInstruction load
                when isWatched(load.typeKind()) -> {
                    HookCall.invoke(code.dup2().loadConstant(location()), MemoryHooks.class, "load");
                    code.with(load);
                }
                case ArrayStoreInstruction store
                when isWatched(store.typeKind()) -> {
                    code.storeLocal(store.typeKind(), freeSlot).dup2().loadConstant(location());
                    HookCall.invoke(code, MemoryHooks.class, "store");
                    code.loadLocal(store.typeKind(), freeSlot).with(store);
                }
                case MonitorInstruction monitor
                when monitor.opcode() == Opcode.MONITORENTER -> {
                    HookCall.invoke(code.dup(), SyncHooks.class, "enterMonitor");
                    code.with(monitor);
                }
                case LabelTarget target -> {
                    atCatch |= catches.contains(target.label());
                    code.with(target);
                }
                case FieldInstruction field -> access(field);
                case NewObjectInstruction creation -> {
                    unconstructed += unconstructed > 0 ? 1 : 0;
                    code.with(creation);
                }
                case InvokeInstruction invoke -> invoke(invoke);
                case InvokeDynamicInstruction dynamic -> link(dynamic);
                default -> code.with(element);
            }
            exits.after(element);
            if (atCatch && element instanceof Instruction first) {
                atCatch = false;
                if (first instanceof StoreInstruction || first.opcode() == Opcode.POP) {
                    HookCall.invoke(code, SyncHooks.class, "caught");
                }
            }
        }
        exits.end();
    }

    private boolean isWatched(TypeKind kind) {
        return withMemory && kind != TypeKind.REFERENCE;
    }

    private int location() {
        return type.location(name, line, false);
    }

    private void invoke(InvokeInstruction invoke) {
        if (unconstructed > 0 && invoke.name().equalsString(ConstantDescs.INIT_NAME)) {
            unconstructed--;
        }
        CallRewriter call = new CallRewriter(type, name, line, Invocation.of(invoke), withMemory);
        if (call.hasHooks()) {
            call.emit(code, freeSlot);
        } else {
            code.with(invoke);
        }
    }

    private void access(FieldInstruction field) {
        String fieldName = field.name().stringValue();
        if (!type.facts.isVolatile(field.owner().asInternalName(), fieldName)
                || (unconstructed > 0 && field.opcode() == Opcode.PUTFIELD)) {
            code.with(field);
            return;
        }
        TypeKind kind = TypeKind.from(field.typeSymbol());
        int key = fieldName.hashCode();
        switch (field.opcode()) {
            case GETSTATIC ->
                HookCall.invoke(code.with(field).aconst_null().loadConstant(key), SyncHooks.class, "readField");
            case GETFIELD -> {
                code.dup().astore(freeSlot).with(field).aload(freeSlot).loadConstant(key);
                HookCall.invoke(code, SyncHooks.class, "readField");
            }
            case PUTSTATIC -> {
                HookCall.invoke(code.aconst_null().loadConstant(key), SyncHooks.class, "writeField");
                code.with(field);
            }
            default -> {
                HookCall.invoke(code.storeLocal(kind, freeSlot).dup().loadConstant(key), SyncHooks.class, "writeField");
                code.loadLocal(kind, freeSlot).with(field);
            }
        }
    }

    /** Points a method reference that needs hooks to a method that has them. One that is serializable stays as it is. */
    private void link(InvokeDynamicInstruction dynamic) {
        DirectMethodHandleDesc bootstrap = dynamic.bootstrapMethod();
        boolean isLambda = bootstrap.methodName().equals("metafactory")
                && bootstrap.owner().equals(ClassDesc.of("java.lang.invoke.LambdaMetafactory"));
        Invocation target = isLambda && dynamic.bootstrapArgs().get(1) instanceof DirectMethodHandleDesc handle
                ? Invocation.of(handle)
                : null;
        if (target == null
                || target.name().startsWith("lambda$")
                || !new CallRewriter(type, name, line, target, true).hasHooks()) {
            code.with(dynamic);
            return;
        }
        // The JDK wants a static method's parameters to have exactly the types of what is captured.
        List<ClassDesc> parameters = new ArrayList<>(target.operands());
        for (int i = 0; i < dynamic.typeSymbol().parameterCount(); i++) {
            parameters.set(i, dynamic.typeSymbol().parameterType(i));
        }
        ConstantDesc[] arguments = dynamic.bootstrapArgs().toArray(new ConstantDesc[0]);
        arguments[1] =
                type.forwarder(name, line, MethodTypeDesc.of(target.type().returnType(), parameters), target);
        code.invokedynamic(
                DynamicCallSiteDesc.of(bootstrap, dynamic.name().stringValue(), dynamic.typeSymbol(), arguments));
    }
}
