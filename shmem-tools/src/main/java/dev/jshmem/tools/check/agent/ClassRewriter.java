package dev.jshmem.tools.check.agent;

import dev.jshmem.tools.check.watch.Locations;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the hooks to one class of the program. */
final class ClassRewriter {
    private static final int LONG_METHOD_BYTES = 2000;

    final ClassModel type;
    final ClassFacts facts;
    private final Coverage coverage;

    /** A method reference has no code of the program's to put hooks in, so it gets a method, as a lambda has. */
    private record Forwarder(String name, MethodTypeDesc type, Invocation call, int line) {}

    private final List<Forwarder> forwarders = new ArrayList<>();
    private final @Nullable String file;

    ClassRewriter(ClassModel type, ClassFacts facts, Coverage coverage) {
        this.type = type;
        this.facts = facts;
        this.coverage = coverage;
        file = type.findAttribute(Attributes.sourceFile())
                .map(source -> source.sourceFile().stringValue())
                .orElse(null);
        facts.add(type);
    }

    /** Throws {@link IllegalArgumentException} if a method becomes too long. */
    byte[] rewrite() {
        return Rewriting.FILES.transformClass(type, new ClassTransform() {
            @Override
            public void accept(ClassBuilder builder, ClassElement element) {
                if (element instanceof MethodModel method && method.code().orElse(null) instanceof CodeAttribute old) {
                    boolean memory = coverage == Coverage.ALL
                            || (coverage == Coverage.SHORT_METHODS && old.codeLength() < LONG_METHOD_BYTES);
                    Rewriting.replaceCode(
                            builder,
                            method,
                            code -> new MethodRewriter(ClassRewriter.this, method, old, code, memory).rewrite());
                } else {
                    builder.with(element);
                }
            }

            @Override
            public void atEnd(ClassBuilder builder) {
                forwarders.forEach(forwarder -> add(builder, forwarder));
            }
        });
    }

    /** Whether its calls of the library are the program's. */
    boolean announcesLines() {
        return coverage != Coverage.SYNCHRONIZATION;
    }

    int location(String method, int line, boolean isElementCall) {
        String name = type.thisClass().asInternalName().replace('/', '.');
        return Locations.of(new StackTraceElement(name, method, file, line), isElementCall);
    }

    /** Returns a static method of this class that makes a call with its hooks. */
    DirectMethodHandleDesc forwarder(String method, int line, MethodTypeDesc signature, Invocation call) {
        String name = "lambda$" + method.replaceAll("[<>]", "") + "$checked" + forwarders.size();
        forwarders.add(new Forwarder(name, signature, call, line));
        boolean inInterface = type.flags().has(AccessFlag.INTERFACE);
        return MethodHandleDesc.ofMethod(
                inInterface ? DirectMethodHandleDesc.Kind.INTERFACE_STATIC : DirectMethodHandleDesc.Kind.STATIC,
                type.thisClass().asSymbol(),
                name,
                signature);
    }

    private void add(ClassBuilder builder, Forwarder forwarder) {
        int flags = ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC;
        builder.withMethodBody(forwarder.name, forwarder.type, flags, code -> {
            code.lineNumber(Math.max(0, forwarder.line));
            int slot = 0;
            for (ClassDesc parameter : forwarder.type.parameterList()) {
                code.loadLocal(TypeKind.from(parameter), slot);
                slot += TypeKind.from(parameter).slotSize();
            }
            new CallRewriter(this, forwarder.name, forwarder.line, forwarder.call, true).emit(code, slot);
            code.return_(TypeKind.from(forwarder.type.returnType()));
        });
    }
}
