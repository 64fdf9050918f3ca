package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.watch.TaskHook;
import dev.jshmem.tools.check.watch.ThreadRegistry;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessFlag;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link JdkRule}s. The JDK's classes cannot see the checker's, so they call through a class that this defines
 * among them.
 */
@SuppressWarnings("EnumOrdinal") // the index of a hook within one JVM
final class JdkTransformer implements ClassFileTransformer {
    private static final ClassDesc RELAY = ClassDesc.of("java.lang.JShmemCheckRelay");
    private static final ClassDesc CALLBACK = ClassDesc.of(BiConsumer.class.getName());
    private static final MethodTypeDesc CALL = MethodTypeDesc.of(
            ConstantDescs.CD_void, ConstantDescs.CD_Object, ConstantDescs.CD_Object, ConstantDescs.CD_int);

    static void install(Instrumentation instrumentation)
            throws ReflectiveOperationException, UnmodifiableClassException {
        Module base = Object.class.getModule();
        // A class loader of its own, so that the package is not opened to the program's classes too.
        Class<?> opener = new ClassLoader(null) {
            Class<?> define(byte[] file) {
                return defineClass(null, file, 0, file.length);
            }
        }.define(opener());
        instrumentation.redefineModule(
                base, Set.of(), Map.of(), Map.of("java.lang", Set.of(opener.getModule())), Set.of(), Map.of());
        var lookup = (MethodHandles.Lookup) opener.getMethod("lookup").invoke(null);
        Class<?> relay = MethodHandles.privateLookupIn(Object.class, lookup).defineClass(relay());
        List<Object> callbacks = new ArrayList<>();
        for (TaskHook hook : TaskHook.values()) {
            callbacks.add(hook.callback());
        }
        relay.getField("hooks").set(null, callbacks.toArray());

        List<Class<?>> loaded = new ArrayList<>();
        JdkRule.classes(); // a transformer must not be the first to load what it needs
        rewrite(opener(), List.of(), true);
        instrumentation.addTransformer(new JdkTransformer(), true);
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (base.equals(type.getModule())
                    && !JdkRule.of(type.getName().replace('.', '/')).isEmpty()) {
                loaded.add(type);
            }
        }
        instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] file) {
        List<JdkRule> rules = loader != null || name == null ? List.of() : JdkRule.of(name);
        if (rules.isEmpty()) {
            return null;
        }
        try {
            return rewrite(file, rules, JdkRule.isOptional(Objects.requireNonNull(name)));
        } catch (RuntimeException e) {
            ThreadRegistry.loseOrder(
                    "the checker's agent does not know this JDK's " + name + " (" + e.getMessage() + ")");
            return null;
        }
    }

    /** Throws if a rule has no place and is not {@code optional}, as in a JDK that has changed. */
    static byte[] rewrite(byte[] file, List<JdkRule> rules, boolean optional) {
        Set<JdkRule> unused = Collections.newSetFromMap(new IdentityHashMap<>());
        unused.addAll(rules);
        byte[] rewritten = Rewriting.FILES.transformClass(Rewriting.FILES.parse(file), (builder, element) -> {
            if (element instanceof MethodModel method && method.code().isPresent() && mayApply(rules, method)) {
                Rewriting.replaceCode(builder, method, code -> rewrite(method, rules, unused, code));
            } else {
                builder.with(element);
            }
        });
        if (!optional && !unused.isEmpty()) {
            throw new IllegalArgumentException(
                    "it has no " + unused.iterator().next().name());
        }
        return rewritten;
    }

    private static boolean mayApply(List<JdkRule> rules, MethodModel method) {
        for (JdkRule rule : rules) {
            if (rule.position() == JdkRule.Position.READ
                    || rule.position() == JdkRule.Position.CALL
                    || method.methodName().equalsString(rule.name())) {
                return true;
            }
        }
        return false;
    }

    private static void rewrite(MethodModel method, List<JdkRule> rules, Set<JdkRule> unused, CodeBuilder code) {
        String name = method.methodName().stringValue();
        boolean isStatic = method.flags().has(AccessFlag.STATIC);
        CodeModel old = method.code().orElseThrow();
        for (JdkRule rule : at(JdkRule.Position.ENTRY, name, rules, unused)) {
            call(code.aload(rule.slot()).aload(0), rule);
        }
        for (CodeElement element : old) {
            if (element instanceof ReturnInstruction) {
                for (JdkRule rule : at(JdkRule.Position.RETURN, name, rules, unused)) {
                    call((isStatic ? code.ldc("") : code.aload(0)).aconst_null(), rule);
                }
                for (JdkRule rule : at(JdkRule.Position.RESULT, name, rules, unused)) {
                    call(code.dup().aconst_null(), rule);
                }
            } else if (element instanceof InvokeInstruction invoke
                    && invoke.typeSymbol().parameterCount() == 0) {
                for (JdkRule rule : at(JdkRule.Position.CALL, invoke.name().stringValue(), rules, unused)) {
                    call(code.dup().aload(0), rule);
                }
            } else if (element instanceof FieldInstruction field && field.opcode() == Opcode.GETFIELD) {
                List<JdkRule> reads = at(JdkRule.Position.READ, field.name().stringValue(), rules, unused);
                if (!reads.isEmpty()) {
                    call(code.dup().with(field).swap().aconst_null(), reads.getFirst());
                    continue;
                }
            }
            code.with(element);
        }
        Rewriting.addFrames(code, Rewriting.framesOf(old));
    }

    private static List<JdkRule> at(JdkRule.Position position, String name, List<JdkRule> rules, Set<JdkRule> unused) {
        List<JdkRule> found = new ArrayList<>();
        for (JdkRule rule : rules) {
            if (rule.position() == position && rule.name().equals(name)) {
                found.add(rule);
                unused.remove(rule);
            }
        }
        return found;
    }

    private static void call(CodeBuilder code, JdkRule rule) {
        code.loadConstant(rule.hook().ordinal()).invokestatic(RELAY, "call", CALL);
    }

    /** A class whose {@code call(a, b, i)} runs {@code hooks[i].accept(a, b)}. */
    private static byte[] relay() {
        ClassDesc hooks = ConstantDescs.CD_Object.arrayType();
        int shared = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
        return Rewriting.FILES.build(
                RELAY,
                type -> type.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL)
                        .withField("hooks", hooks, shared)
                        .withMethodBody(
                                "call",
                                CALL,
                                shared,
                                code -> code.getstatic(RELAY, "hooks", hooks)
                                        .iload(2)
                                        .aaload()
                                        .checkcast(CALLBACK)
                                        .aload(0)
                                        .aload(1)
                                        .invokeinterface(CALLBACK, "accept", CALL.dropParameterTypes(2, 3))
                                        .return_()));
    }

    /** A class whose {@code lookup()} returns its own lookup. */
    private static byte[] opener() {
        MethodTypeDesc lookup = MethodTypeDesc.of(ConstantDescs.CD_MethodHandles_Lookup);
        return Rewriting.FILES.build(
                ClassDesc.of("Opener"),
                type -> type.withFlags(ClassFile.ACC_PUBLIC)
                        .withMethodBody(
                                "lookup",
                                lookup,
                                ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                                code -> code.invokestatic(ConstantDescs.CD_MethodHandles, "lookup", lookup)
                                        .areturn()));
    }
}
