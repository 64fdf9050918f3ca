package dev.jshmem.spml.progress;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;

/**
 * Makes a {@link StackOverflowError} happen before a call takes a lock or claims room in a transport, and not in the
 * middle, where even a {@code finally} block may overflow again. A program that catches the error can then go on.
 *
 * <p>On entry to a method, the JVM checks that the stack can hold its local variables. Compiled code checks that too, in
 * case it must fall back to the interpreter. So the check is a call of a method with thousands of variables, which costs
 * a few stores. Java source cannot declare one in reasonable space, and the class-file API takes long to load, so its
 * class is written out here.
 *
 * <p>A lock or a collective is made of operations, and an operation may wait. Each of the three checks for 8 KiB more
 * than the next, so that a check cannot fail in the middle of a call that has passed its own.
 */
public final class StackRoom {
    /** This covers the way through a transport even when nothing is compiled yet. */
    private static final MethodHandle FOR_WAIT = define(16 << 10);

    private static final MethodHandle FOR_OPERATION = define(24 << 10);

    /**
     * Not final, so that the JIT cannot inline it. An inlined check is made on entry to the compiled method, even if its
     * branch is not taken, and a send from a mailbox's handler must be able to skip it.
     */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle forSeveral = define(32 << 10);

    /** Not final, or the JIT would see that the division cannot fail, and need no fallback. */
    @SuppressWarnings("FieldCanBeFinal")
    private static int divisor = 1;

    private StackRoom() {}

    /** Before an operation: throws {@link StackOverflowError} if little of the stack is left. */
    public static void check() {
        call(FOR_OPERATION);
    }

    /** Before a job's first message, and outside any collective: the first call of each check needs far more room. */
    public static void checkEverySize() {
        checkForWait();
        check();
        checkForSeveralOperations();
    }

    static void checkForWait() {
        call(FOR_WAIT);
    }

    /** The only check that is never inlined, and so the only one that a caller can skip by a branch. */
    public static void checkForSeveralOperations() {
        call(forSeveral);
    }

    private static void call(MethodHandle divide) {
        try {
            divide.invokeExact(divisor);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable impossible) {
            throw new LinkageError("divide", impossible);
        }
    }

    private static MethodHandle define(int frameBytes) {
        try {
            MethodHandles.Lookup defined =
                    MethodHandles.lookup().defineHiddenClass(classFile(frameBytes / Long.BYTES), true);
            return defined.findStatic(defined.lookupClass(), "divide", MethodType.methodType(void.class, int.class));
        } catch (IOException | ReflectiveOperationException impossible) {
            throw new LinkageError("divide", impossible);
        }
    }

    /** {@code class LargeFrame { static void divide(int n) { int unused = 1 / n; } }}, as in JVMS chapter 4. */
    private static byte[] classFile(int localVariables) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        writeShorts(out, 0, 69, 8); // Java 25, with the constants 1 to 7
        for (String text :
                new String[] {"dev/jshmem/spml/progress/LargeFrame", "java/lang/Object", "divide", "(I)V", "Code"}) {
            out.writeByte(1); // a text
            out.writeUTF(text);
        }
        for (int name = 1; name <= 2; name++) {
            out.writeByte(7); // a class
            out.writeShort(name);
        }
        writeShorts(
                out, Modifier.FINAL, 6, 7, 0, 0, 1); // this class, its superclass, no interface or field, one method
        writeShorts(out, Modifier.STATIC, 3, 4, 1, 5); // the method's name and type, and one attribute: its code
        byte[] code = {0x04, 0x1a, 0x6c, 0x57, (byte) 0xb1}; // iconst_1, iload_0, idiv, pop, return
        out.writeInt(12 + code.length);
        writeShorts(out, 2, localVariables);
        out.writeInt(code.length);
        out.write(code);
        writeShorts(out, 0, 0, 0); // no handlers, and no attributes of the code or the class
        return bytes.toByteArray();
    }

    private static void writeShorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) {
            out.writeShort(value);
        }
    }
}
