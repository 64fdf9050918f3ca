package dev.jshmem.runtime.codec;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a record's subclass of {@link RecordFormat}, as a hidden class. It cannot name the record, which may be private
 * and of another loader, so it calls method handles. Those are in static final fields, where the JIT inlines them. For
 * {@code record R(long id, String name)} it amounts to:
 *
 * {@snippet :
 * void put(Object r, byte[] bytes, int at) { Packing.putLong(bytes, at + 0, (long) handle0.invokeExact(r)); }
 * void writeReferences(Object r, Encoder out) { references[0].writeNullable(handle1.invokeExact(r), out); }
 * Object build(byte[] bytes, int at, Decoder in) {
 *     return handle2.invokeExact(Packing.getLong(bytes, at + 0), references[0].readNullable(in));
 * }
 * }
 */
final class RecordClasses {
    private static final ClassDesc SELF = ClassDesc.of(RecordFormat.class.getName() + "Of");
    private static final ClassDesc RECORD_FORMAT = describe(RecordFormat.class);
    private static final ClassDesc FORMAT = describe(Format.class);
    private static final ClassDesc PACKING = describe(Packing.class);
    private static final ClassDesc ENCODER = describe(Encoder.class);
    private static final ClassDesc DECODER = describe(Decoder.class);
    private static final ClassDesc BYTES = CD_byte.arrayType();
    private static final MethodTypeDesc CONSTRUCTOR = MethodTypeDesc.of(CD_void, describe(RecordComponent[].class));

    private final RecordComponent[] components;

    /** For each component, its primitive type or {@code Object}. */
    private final ClassDesc[] types;

    /** For each component, its offset in the block or its index among the references. */
    private final int[] places;

    private RecordClasses(RecordComponent[] components) {
        this.components = components;
        types = new ClassDesc[components.length];
        places = new int[components.length];
        int offset = 0;
        int references = 0;
        for (int i = 0; i < components.length; i++) {
            Primitive primitive = RecordFormat.primitiveOf(components[i]);
            types[i] = primitive == null ? CD_Object : describe(primitive.type);
            places[i] = primitive == null ? references++ : offset;
            offset += primitive == null ? 0 : primitive.bytes;
        }
    }

    /**
     * The format of a record, with its references still to be filled in.
     *
     * @throws java.lang.reflect.InaccessibleObjectException if the record's module hides it
     */
    static RecordFormat formatOf(Class<?> record, RecordComponent[] components) {
        try {
            List<MethodHandle> handles = handles(record, components);
            byte[] bytes = ClassFile.of().build(SELF, new RecordClasses(components)::writeClass);
            Class<?> written = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(bytes, handles, true)
                    .lookupClass();
            return (RecordFormat)
                    written.getConstructor(RecordComponent[].class).newInstance((Object) components);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no codec could be written for " + record.getName(), e);
        }
    }

    /** The accessors and then the constructor, with every reference type erased to {@code Object}. */
    private static List<MethodHandle> handles(Class<?> record, RecordComponent[] components)
            throws ReflectiveOperationException {
        List<MethodHandle> handles = new ArrayList<>();
        Class<?>[] parameters = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            Method accessor = components[i].getAccessor();
            accessor.setAccessible(true);
            handles.add(erase(MethodHandles.lookup().unreflect(accessor)));
            parameters[i] = components[i].getType();
        }
        Constructor<?> canonical = record.getDeclaredConstructor(parameters);
        canonical.setAccessible(true);
        handles.add(erase(MethodHandles.lookup().unreflectConstructor(canonical).asFixedArity()));
        return handles;
    }

    private static MethodHandle erase(MethodHandle handle) {
        return handle.asType(handle.type().erase());
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    private static String handle(int index) {
        return "handle" + index;
    }

    private void writeClass(ClassBuilder type) {
        type.withSuperclass(RECORD_FORMAT).withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC);
        for (int i = 0; i <= components.length; i++) {
            type.withField(handle(i), CD_MethodHandle, ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
        }
        type.withMethodBody(
                ConstantDescs.CLASS_INIT_NAME, ConstantDescs.MTD_void, ClassFile.ACC_STATIC, this::storeHandles);
        type.withMethodBody(ConstantDescs.INIT_NAME, CONSTRUCTOR, ClassFile.ACC_PUBLIC, RecordClasses::callSuper);
        type.withMethodBody("put", MethodTypeDesc.of(CD_void, CD_Object, BYTES, CD_int), 0, this::put);
        type.withMethodBody(
                "writeReferences", MethodTypeDesc.of(CD_void, CD_Object, ENCODER), 0, this::writeReferences);
        type.withMethodBody("build", MethodTypeDesc.of(CD_Object, BYTES, CD_int, DECODER), 0, this::build);
    }

    private void storeHandles(CodeBuilder code) {
        MethodTypeDesc classDataAt = MethodTypeDesc.of(
                CD_Object, CD_MethodHandles_Lookup, ConstantDescs.CD_String, ConstantDescs.CD_Class, CD_int);
        for (int i = 0; i <= components.length; i++) {
            code.invokestatic(CD_MethodHandles, "lookup", MethodTypeDesc.of(CD_MethodHandles_Lookup))
                    .ldc(ConstantDescs.DEFAULT_NAME)
                    .ldc(CD_MethodHandle)
                    .loadConstant(i)
                    .invokestatic(CD_MethodHandles, "classDataAt", classDataAt)
                    .checkcast(CD_MethodHandle)
                    .putstatic(SELF, handle(i), CD_MethodHandle);
        }
        code.return_();
    }

    private static void callSuper(CodeBuilder code) {
        code.aload(0)
                .aload(1)
                .invokespecial(RECORD_FORMAT, ConstantDescs.INIT_NAME, CONSTRUCTOR)
                .return_();
    }

    private void put(CodeBuilder code) {
        for (int i = 0; i < components.length; i++) {
            Primitive primitive = RecordFormat.primitiveOf(components[i]);
            if (primitive != null) {
                code.aload(2).iload(3).loadConstant(places[i]).iadd();
                loadComponent(code, i);
                code.invokestatic(
                        PACKING, "put" + primitive.suffix, MethodTypeDesc.of(CD_void, BYTES, CD_int, types[i]));
            }
        }
        code.return_();
    }

    private void writeReferences(CodeBuilder code) {
        for (int i = 0; i < components.length; i++) {
            if (!types[i].isPrimitive()) {
                loadFormat(code, i);
                loadComponent(code, i);
                code.aload(2).invokevirtual(FORMAT, "writeNullable", MethodTypeDesc.of(CD_void, CD_Object, ENCODER));
            }
        }
        code.return_();
    }

    private void build(CodeBuilder code) {
        code.getstatic(SELF, handle(components.length), CD_MethodHandle);
        for (int i = 0; i < components.length; i++) {
            Primitive primitive = RecordFormat.primitiveOf(components[i]);
            if (primitive == null) {
                loadFormat(code, i);
                code.aload(3).invokevirtual(FORMAT, "readNullable", MethodTypeDesc.of(CD_Object, DECODER));
            } else {
                code.aload(1).iload(2).loadConstant(places[i]).iadd();
                code.invokestatic(PACKING, "get" + primitive.suffix, MethodTypeDesc.of(types[i], BYTES, CD_int));
            }
        }
        code.invokevirtual(CD_MethodHandle, "invokeExact", MethodTypeDesc.of(CD_Object, types))
                .areturn();
    }

    /** The record is the method's first argument. */
    private void loadComponent(CodeBuilder code, int component) {
        code.getstatic(SELF, handle(component), CD_MethodHandle)
                .aload(1)
                .invokevirtual(CD_MethodHandle, "invokeExact", MethodTypeDesc.of(types[component], CD_Object));
    }

    private void loadFormat(CodeBuilder code, int component) {
        code.aload(0)
                .getfield(RECORD_FORMAT, "references", FORMAT.arrayType())
                .loadConstant(places[component])
                .aaload();
    }
}
