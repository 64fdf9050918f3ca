package dev.jshmem.tools.check.agent;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What both transformers need of the class-file API. */
final class Rewriting {
    /**
     * Computing frames would take the whole class hierarchy, which may have gaps that the JVM never minds. So the old
     * ones are kept, and a jump that no longer fits fails, as mending it would need a new one.
     */
    static final ClassFile FILES =
            ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.ShortJumpsOption.FAIL_ON_SHORT_JUMPS);

    private Rewriting() {}

    /** A list that may be added to. */
    static List<StackMapFrameInfo> framesOf(CodeModel code) {
        return new ArrayList<>(code.findAttribute(Attributes.stackMapTable())
                .map(StackMapTableAttribute::entries)
                .orElse(List.of()));
    }

    static void addFrames(CodeBuilder code, List<StackMapFrameInfo> frames) {
        if (!frames.isEmpty()) {
            code.with(StackMapTableAttribute.of(frames));
        }
    }

    /** Copies a method with other code. */
    static void replaceCode(ClassBuilder to, MethodModel method, Consumer<CodeBuilder> code) {
        to.transformMethod(method, (builder, element) -> {
            if (element instanceof CodeModel old) {
                // The builder of a transform is the only one that knows the old labels.
                builder.transformCode(old, new CodeTransform() {
                    @Override
                    public void accept(CodeBuilder unused, CodeElement alsoUnused) {}

                    @Override
                    public void atEnd(CodeBuilder rewritten) {
                        code.accept(rewritten);
                    }
                });
            } else {
                builder.with(element);
            }
        });
    }
}
