package dev.jshmem.tools.check.agent;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.ref.WeakReference;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the rewriting needs to know of the classes that one loader sees. It reads their files, and loads none. */
final class ClassFacts {
    private static final Facts OF_JDK = new Facts(List.of(), Map.of());

    /** {@code fields} says of each whether it is volatile. The superclass is the last parent. */
    private record Facts(List<String> parents, Map<String, Boolean> fields) {}

    private final WeakReference<ClassLoader> loader;
    private final Map<String, Optional<Facts>> known = new ConcurrentHashMap<>();

    ClassFacts(ClassLoader loader) {
        this.loader = new WeakReference<>(loader);
    }

    /** For the class that is being loaded, which may have no file. */
    void add(ClassModel type) {
        known.put(type.thisClass().asInternalName(), Optional.of(factsOf(type)));
    }

    /** In doubt it says yes, which can hide a race but not invent one. */
    boolean isVolatile(String owner, String field) {
        Facts facts = of(owner);
        if (facts == null) {
            return true;
        }
        Boolean own = facts.fields.get(field);
        return own != null ? own : !facts.parents.isEmpty() && isVolatile(facts.parents.getLast(), field);
    }

    /** Whether a class, or any that it extends or implements short of the JDK's own, has such a name. */
    boolean descendsFrom(String name, Predicate<String> wanted) {
        if (wanted.test(name)) {
            return true;
        }
        Facts facts = of(name);
        for (String parent : facts == null ? List.<String>of() : facts.parents) {
            if (descendsFrom(parent, wanted)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Facts of(String name) {
        if (name.startsWith("java/") || name.startsWith("jdk/") || name.startsWith("[")) {
            return OF_JDK;
        }
        Optional<Facts> facts = known.get(name);
        if (facts == null) {
            facts = read(name); // outside the map, since reading may load a class
            known.putIfAbsent(name, facts);
        }
        return facts.orElse(null);
    }

    private Optional<Facts> read(String name) {
        ClassLoader finder = loader.get();
        try (InputStream file = finder == null ? null : finder.getResourceAsStream(name + ".class")) {
            return file == null ? Optional.empty() : Optional.of(factsOf(Rewriting.FILES.parse(file.readAllBytes())));
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    private static Facts factsOf(ClassModel type) {
        List<String> parents = new ArrayList<>();
        for (ClassEntry parent : type.interfaces()) {
            parents.add(parent.asInternalName());
        }
        parents.add(type.superclass().isPresent() ? type.superclass().get().asInternalName() : "java/lang/Object");
        Map<String, Boolean> fields = new HashMap<>();
        for (FieldModel field : type.fields()) {
            fields.put(field.fieldName().stringValue(), field.flags().has(AccessFlag.VOLATILE));
        }
        return new Facts(parents, fields);
    }
}
