package dev.jshmem.runtime.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Works out the format of a Java type, or says which part of it has none. */
final class Formats {
    /** A method handle has 255 slots for arguments, and a constructor's takes two of them itself. */
    private static final int MAX_SLOTS = 253;

    private final Class<?> outermost;
    private final Map<Class<?>, RecordFormat> records = new HashMap<>();

    private Formats(Class<?> outermost) {
        this.outermost = outermost;
    }

    static Format of(Class<?> type) {
        return new Formats(type).formatOf(type, "");
    }

    /** {@code place} says in which component the type appears, and is empty outside a record. */
    private Format formatOf(Type type, String place) {
        if (type instanceof Class<?> plain) {
            return formatOfClass(plain, place);
        }
        if (type instanceof GenericArrayType array) {
            Format element = formatOf(array.getGenericComponentType(), place);
            return new ArrayFormat(erasure(array.getGenericComponentType()), element);
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return new ListFormat(formatOf(arguments[0], place));
            }
            if (generic.getRawType() == Map.class) {
                return new MapFormat(formatOf(arguments[0], place), formatOf(arguments[1], place));
            }
            return formatOfClass(erasure(generic), place);
        }
        String problem = type instanceof WildcardType
                ? " is a wildcard. Name the exact type"
                : " is a type variable, and generic records are refused even where their type arguments are given."
                        + " Declare a record with the exact type";
        throw refusal(place, type.getTypeName() + problem);
    }

    private Format formatOfClass(Class<?> type, String place) {
        Primitive primitive = Primitive.of(type);
        if (primitive != null) {
            if (type.isPrimitive()) {
                throw refusal(place, type + " is not boxed. Pass " + primitive.box.getSimpleName() + ".class");
            }
            return new BoxFormat(primitive);
        }
        if (type == String.class) {
            return new StringFormat();
        }
        if (type.isArray()) {
            Class<?> element = type.getComponentType();
            Primitive packed = element.isPrimitive() ? Primitive.of(element) : null;
            return packed != null
                    ? new PrimitiveArrayFormat(packed)
                    : new ArrayFormat(element, formatOfClass(element, place));
        }
        if (type != Enum.class && Enum.class.isAssignableFrom(type)) {
            // A constant with a body has a subclass of its own.
            return new EnumFormat(type.isEnum() ? type : type.getSuperclass());
        }
        if (type.isRecord()) {
            return formatOfRecord(type, place);
        }
        if (type == List.class || type == Map.class) {
            throw refusal(
                    place,
                    type.getName() + " is raw. Give its type arguments in a record's component"
                            + (type == List.class ? ", or call list() on the elements' codec" : ""));
        }
        throw refusal(
                place,
                type.getName() + " is not supported. Use primitives, their boxes, String, enums, arrays, records, List"
                        + " and Map");
    }

    private Format formatOfRecord(Class<?> type, String place) {
        RecordFormat format = records.get(type);
        if (format != null) {
            return format;
        }
        RecordComponent[] components = type.getRecordComponents();
        checkSlots(type, components, place);
        try {
            format = RecordClasses.formatOf(type, components);
        } catch (InaccessibleObjectException _) {
            throw hidden(type, place);
        }
        records.put(type, format);
        int next = 0;
        for (RecordComponent component : components) {
            if (!component.getType().isPrimitive()) {
                String inner = "the component '" + component.getName() + "' of " + type.getName();
                format.references[next++] = formatOf(component.getGenericType(), inner);
            }
        }
        return format;
    }

    private void checkSlots(Class<?> type, RecordComponent[] components, String place) {
        int slots = 0;
        for (RecordComponent component : components) {
            slots += component.getType() == long.class || component.getType() == double.class ? 2 : 1;
        }
        if (slots > MAX_SLOTS) {
            throw refusal(
                    place,
                    type.getName() + " has " + slots + " components, counting a long or a double as two, and the limit"
                            + " is " + MAX_SLOTS + ". Move some into a record of their own");
        }
    }

    private static Class<?> erasure(Type type) {
        return switch (type) {
            case ParameterizedType generic -> (Class<?>) generic.getRawType();
            case GenericArrayType array ->
                erasure(array.getGenericComponentType()).arrayType();
            default -> (Class<?>) type;
        };
    }

    private IllegalArgumentException hidden(Class<?> type, String place) {
        Module library = Formats.class.getModule();
        return refusal(
                place,
                type.getModule() + " hides the record " + type.getName() + ". Add 'opens " + type.getPackageName()
                        + (library.isNamed() ? " to " + library.getName() : "") + ";' to its module-info.java");
    }

    private IllegalArgumentException refusal(String place, String problem) {
        return new IllegalArgumentException("Codec.of(" + outermost.getSimpleName() + ".class): "
                + (place.isEmpty() ? "" : "in " + place + ", ") + problem + ", or use Codec.of(encode, decode).");
    }
}
