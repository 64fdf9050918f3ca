package dev.jshmem.tools.check.agent;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call in the program's code.
 *
 * @param owner with slashes
 */
record Invocation(Opcode opcode, String owner, String name, MethodTypeDesc type, boolean onInterface) {
    static Invocation of(InvokeInstruction call) {
        return new Invocation(
                call.opcode(),
                call.owner().asInternalName(),
                call.name().stringValue(),
                call.typeSymbol(),
                call.isInterface());
    }

    /** Null for a constructor, a private method or a field. */
    static @Nullable Invocation of(DirectMethodHandleDesc handle) {
        Opcode opcode = switch (handle.kind()) {
            case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
            case VIRTUAL -> Opcode.INVOKEVIRTUAL;
            case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
            default -> null;
        };
        String owner = handle.owner().descriptorString();
        return opcode == null || handle.owner().isArray()
                ? null
                : new Invocation(
                        opcode,
                        owner.substring(1, owner.length() - 1),
                        handle.methodName(),
                        MethodTypeDesc.ofDescriptor(handle.lookupDescriptor()),
                        handle.isOwnerInterface());
    }

    ClassDesc ownerType() {
        return owner.startsWith("[") ? ClassDesc.ofDescriptor(owner) : ClassDesc.ofInternalName(owner);
    }

    /** A constructor's receiver is left out, since no other method may be given it. */
    boolean hasReceiver() {
        return opcode != Opcode.INVOKESTATIC && !name.equals(ConstantDescs.INIT_NAME);
    }

    /** The receiver, if it has one, and then the arguments. */
    List<ClassDesc> operands() {
        return hasReceiver() ? type.insertParameterTypes(0, ownerType()).parameterList() : type.parameterList();
    }

    void emit(CodeBuilder code) {
        code.invoke(opcode, ownerType(), name, type, onInterface);
    }
}
