package dev.jshmem.buildtools;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.classfile.attribute.ModuleAttribute.ModuleAttributeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ModuleDesc;
import java.lang.constant.PackageDesc;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Merges the library's modules into the one that users depend on. It has the API's name and exports, so
 * that a program requires one module and grants native access to one.
 */
public final class MergedModule {
    private static final String API = "dev.jshmem";
    private static final String LAUNCHER = "dev.jshmem.oshrun";

    /** The JDK's module that calls an agent, and so must see its package. */
    private static final String AGENTS = "java.instrument";

    private MergedModule() {}

    /** Takes the checkout, the lib directory, the directory to get {@code classes} and {@code sources}, and the version. */
    public static void main(String[] arguments) throws IOException {
        Path checkout = Path.of(arguments[0]);
        Path classes = Path.of(arguments[2], "classes");
        Path sources = Path.of(arguments[2], "sources");
        FileTrees.delete(classes);
        FileTrees.delete(sources);
        List<ModuleDescriptor> parts = new ArrayList<>();
        for (Path jar : FileTrees.endingIn(Path.of(arguments[1]), ".jar")) {
            if (jar.endsWith(LibDirectory.MERGED_JAR)) {
                continue;
            }
            ModuleDescriptor part =
                    ModuleFinder.of(jar).findAll().iterator().next().descriptor();
            if (isOurs(part.name()) && !part.name().equals(LAUNCHER)) {
                Path module = checkout.resolve(String.valueOf(jar.getFileName()).replace(".jar", ""));
                addTree(module.resolve("target/classes"), classes);
                addTree(module.resolve("src/main/java"), sources);
                addTree(module.resolve("target/generated-sources/specialized"), sources);
                parts.add(part);
            }
        }
        ModuleAttribute merged =
                ModuleAttribute.of(ModuleDesc.of(API), module -> describe(module.moduleVersion(arguments[3]), parts));
        Files.write(classes.resolve("module-info.class"), ClassFile.of().buildModule(merged));
    }

    private static boolean isOurs(String module) {
        return module.equals(API) || module.startsWith(API + ".");
    }

    private static void describe(ModuleAttributeBuilder module, List<ModuleDescriptor> parts) {
        Map<String, Requires> required = new TreeMap<>();
        Map<String, List<ClassDesc>> providers = new TreeMap<>();
        var used = new TreeSet<String>();
        for (ModuleDescriptor part : parts) {
            part.requires().stream()
                    .filter(other -> !isOurs(other.name()))
                    .forEach(other -> required.merge(other.name(), other, MergedModule::stronger));
            part.provides()
                    .forEach(service -> providers
                            .computeIfAbsent(service.service(), _ -> new ArrayList<>())
                            .addAll(service.providers().stream()
                                    .map(ClassDesc::of)
                                    .toList()));
            used.addAll(part.uses());
            if (part.name().equals(API)) {
                new TreeSet<>(part.exports()).forEach(export -> module.exports(PackageDesc.of(export.source()), 0));
            }
            new TreeSet<>(part.exports())
                    .stream()
                            .filter(export -> export.targets().contains(AGENTS))
                            .forEach(export ->
                                    module.exports(PackageDesc.of(export.source()), 0, ModuleDesc.of(AGENTS)));
        }
        required.forEach((name, other) -> module.requires(
                ModuleDesc.of(name),
                other.accessFlags().stream().mapToInt(AccessFlag::mask).sum(),
                null));
        used.forEach(service -> module.uses(ClassDesc.of(service)));
        providers.forEach((service, all) -> module.provides(ClassDesc.of(service), all.toArray(ClassDesc[]::new)));
    }

    /** What one part needs at run time, the whole does. */
    private static Requires stronger(Requires first, Requires second) {
        return first.modifiers().contains(Requires.Modifier.STATIC) ? second : first;
    }

    /** Lists of services are joined. Any other file that two modules have fails the build. */
    private static void addTree(Path from, Path to) throws IOException {
        for (Path file : FileTrees.walk(from)) {
            String name = from.relativize(file).toString();
            if (Files.isDirectory(file)) {
                Files.createDirectories(to.resolve(name));
            } else if (name.startsWith("META-INF/services/")) {
                Files.write(to.resolve(name), Files.readAllLines(file), CREATE, APPEND);
            } else if (!name.startsWith("module-info.")) {
                Files.copy(file, to.resolve(name));
            }
        }
    }
}
