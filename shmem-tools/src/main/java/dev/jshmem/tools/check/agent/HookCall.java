package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.watch.MemoryHooks;
import dev.jshmem.tools.check.watch.SyncHooks;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A call of a hook with some of another call's operands.
 *
 * @param arguments each an operand's index, or an {@link Argument}
 */
record HookCall(Class<?> hooks, String name, List<Object> arguments) {
    /** Pushes a value. */
    interface Argument {
        void load(CodeBuilder code, Operands operands);
    }

    /** Where a call's operands are kept while its hooks run. */
    interface Operands {
        /** Returns its kind. */
        TypeKind load(int index);

        int location();
    }

    static final Argument LOCATION = (code, operands) -> code.loadConstant(operands.location());
    static final Argument NULL = (code, _) -> code.aconst_null();

    private static final Map<String, MethodTypeDesc> TYPES = new HashMap<>();

    static {
        for (Class<?> hooks : List.of(MemoryHooks.class, SyncHooks.class)) {
            for (Method method : hooks.getDeclaredMethods()) {
                MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                TYPES.put(
                        hooks.getName() + method.getName(),
                        type.describeConstable().orElseThrow());
            }
        }
    }

    static Argument constant(int value) {
        return (code, _) -> code.loadConstant(value);
    }

    static Argument constant(boolean value) {
        return constant(value ? 1 : 0);
    }

    static HookCall sync(String name, Object... arguments) {
        return new HookCall(SyncHooks.class, name, List.of(arguments));
    }

    /** For arguments that are on the stack already. */
    static void invoke(CodeBuilder code, Class<?> hooks, String name) {
        code.invokestatic(ClassDesc.of(hooks.getName()), name, typeOf(hooks, name));
    }

    void emit(CodeBuilder code, Operands operands) {
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof Argument argument) {
                argument.load(code, operands);
            } else if (operands.load((Integer) arguments.get(i)) == TypeKind.INT
                    && typeOf(hooks, name).parameterType(i).equals(ConstantDescs.CD_long)) {
                code.i2l();
            }
        }
        invoke(code, hooks, name);
    }

    private static MethodTypeDesc typeOf(Class<?> hooks, String name) {
        return Objects.requireNonNull(TYPES.get(hooks.getName() + name), name);
    }
}
