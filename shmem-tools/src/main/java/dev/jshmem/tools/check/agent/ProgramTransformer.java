package dev.jshmem.tools.check.agent;

import dev.jshmem.tool.CallSites;
import dev.jshmem.tools.check.threads.WeakIdentityMap;
import dev.jshmem.tools.check.watch.MemoryHooks;
import dev.jshmem.tools.check.watch.ThreadRegistry;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the classes that are rewritten, and says what is lost where one cannot be. */
final class ProgramTransformer implements ClassFileTransformer {
    /** The library uses these too. The program's calls to them count as calls to concurrent objects. */
    private static final List<String> SHARED_LIBRARIES = List.of("org.agrona.", "org.jctools.", "com.sun.");

    private final Instrumentation instrumentation;
    private final WeakIdentityMap<ClassFacts> facts = new WeakIdentityMap<>();

    ProgramTransformer(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String internalName,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] file) {
        String name = internalName == null ? "" : internalName.replace('/', '.');
        boolean ofGlobalArrays = name.startsWith("dev.jshmem.global.");
        if (name.isEmpty() || !(ofGlobalArrays || isOfProgram(name, module, loader))) {
            return null;
        }
        ClassLoader finder = loader == null ? ClassLoader.getSystemClassLoader() : loader;
        try {
            if (!reachesHooks(module, loader)) {
                ThreadRegistry.loseOrder("the loader of " + name + " cannot see the checker's classes");
                return null;
            }
            ClassFacts known = facts.get(finder);
            known = known != null ? known : facts.putIfAbsent(finder, new ClassFacts(finder));
            // Global arrays pass buffers of their own from thread to thread, and that is all that matters of them.
            return rewrite(name, file, known, ofGlobalArrays ? Coverage.SYNCHRONIZATION : Coverage.ALL);
        } catch (RuntimeException | LinkageError e) {
            ThreadRegistry.loseOrder("the checker's agent could not rewrite " + name + " (" + e + ")");
            return null;
        }
    }

    private static byte @Nullable [] rewrite(String name, byte[] file, ClassFacts facts, Coverage coverage) {
        try {
            return new ClassRewriter(Rewriting.FILES.parse(file), facts, coverage).rewrite();
        } catch (IllegalArgumentException tooLong) {
            if (coverage != Coverage.ALL) {
                throw tooLong;
            }
            byte[] rewritten = rewrite(name, file, facts, Coverage.SHORT_METHODS);
            ThreadRegistry.addGap("the longest methods of " + name + " have no room for more code, so their loads and"
                    + " stores of Java arrays and segments are not seen.");
            return rewritten;
        }
    }

    private static boolean isOfProgram(String name, Module module, @Nullable ClassLoader loader) {
        for (String library : SHARED_LIBRARIES) {
            if (name.startsWith(library)) {
                return false;
            }
        }
        boolean ofJdk = loader == null
                || loader.equals(ClassLoader.getPlatformClassLoader())
                || (module.isNamed() && module.getName().startsWith("jdk."));
        return !ofJdk && CallSites.isProgram(name);
    }

    private boolean reachesHooks(Module module, @Nullable ClassLoader loader) {
        Class<?> hooks = MemoryHooks.class;
        try {
            if (!Objects.equals(loader, hooks.getClassLoader())
                    && !hooks.equals(Class.forName(hooks.getName(), false, loader))) {
                return false;
            }
        } catch (ClassNotFoundException e) {
            return false;
        }
        Module own = hooks.getModule();
        if (!module.canRead(own)) {
            instrumentation.redefineModule(module, Set.of(own), Map.of(), Map.of(), Set.of(), Map.of());
        }
        if (!own.isExported(hooks.getPackageName(), module)) {
            Map<String, Set<Module>> export = Map.of(hooks.getPackageName(), Set.of(module));
            instrumentation.redefineModule(own, Set.of(), export, Map.of(), Set.of(), Map.of());
        }
        return true;
    }
}
