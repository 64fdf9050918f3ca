package dev.jshmem.oshrun.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Shortage;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A source file, compiled once for all PEs together with the sources that it uses, by the rules of {@code java
 * File.java}.
 *
 * @param jar where PEs find the classes while this process lives
 */
record SourceProgram(String jar, String mainClass) {

    static SourceProgram compile(Path file, String userPath, List<String> jvmOptions)
            throws LaunchException, IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<String> options = options(userPath, jvmOptions);
        List<JavaFileObject> source = List.of(new MainSource(file));
        DiagnosticCollector<JavaFileObject> unreadable = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(unreadable, null, UTF_8)) {
            // The package decides where other sources lie, so it is read first. Errors show in the second pass.
            JavacTask parser = (JavacTask) compiler.getTask(Writer.nullWriter(), files, null, options, null, source);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packageName = Objects.toString(unit.getPackageName(), "");
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, sourcePath(file, packageName));

            MemoryJar classes = new MemoryJar(files);
            StringWriter messages = new StringWriter();
            boolean compiled = compiler.getTask(messages, classes, null, options, null, source)
                    .call();
            Shortage shortage = compiled ? null : Shortage.in(unreadable.getDiagnostics() + withoutLiterals(messages));
            if (shortage != null) {
                throw new LaunchException(LaunchException.FAILURE, shortage.explain());
            }
            for (Diagnostic<?> complaint : unreadable.getDiagnostics()) {
                System.err.println(complaint);
            }
            if (!compiled) {
                throw new LaunchException(
                        LaunchException.FAILURE,
                        file + " does not compile:\n" + messages.toString().stripTrailing());
            }
            String mainClass = mainClass(unit, file);
            return new SourceProgram(
                    classes.publish(), packageName.isEmpty() ? mainClass : packageName + "." + mainClass);
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage("the compiler refuses an option: " + e.getMessage() + ".");
        }
    }

    /** The compiler quotes the program's lines, whose strings may say anything. */
    private static String withoutLiterals(StringWriter messages) {
        return messages.toString().replaceAll("\".*", "");
    }

    private static List<String> options(String userPath, List<String> jvmOptions) {
        List<String> options = new ArrayList<>(List.of("-proc:none", "-g", "-Xlint:none", "-Xprefer:source"));
        // Linking a string concatenation would cost each PE tens of milliseconds.
        options.add("-XDstringConcat=inline");
        options.add("-cp");
        options.add(System.getProperty("java.class.path") + expandWildcards(userPath));
        for (String option : jvmOptions) {
            if (option.equals("--enable-preview")) {
                options.addAll(List.of(
                        option, "--source", String.valueOf(Runtime.version().feature())));
            } else if (option.startsWith("--add-modules=") || option.startsWith("--add-exports=")) {
                options.add(option);
            }
        }
        return options;
    }

    /** The java and javac commands expand {@code lib/*}, but the compiler's API does not. */
    private static String expandWildcards(String path) {
        StringBuilder expanded = new StringBuilder();
        for (String entry : path.split(":", -1)) {
            File[] listed = entry.equals("*") || entry.endsWith("/*")
                    ? new File(entry.substring(0, entry.length() - 1) + ".").listFiles()
                    : null;
            if (listed == null) {
                expanded.append(':').append(entry.isEmpty() ? "." : entry);
                continue;
            }
            for (File file : listed) {
                if (file.getName().endsWith(".jar") || file.getName().endsWith(".JAR")) {
                    expanded.append(':').append(file);
                }
            }
        }
        return expanded.toString();
    }

    /** The root of the file's package tree. A file that lies outside its package's directory stands alone. */
    private static List<Path> sourcePath(Path file, String packageName) {
        Path directory = file.toAbsolutePath().normalize().getParent();
        if (!packageName.isEmpty()) {
            for (String part : List.of(packageName.split("\\.", -1)).reversed()) {
                directory = directory != null && directory.endsWith(part) ? directory.getParent() : null;
            }
        }
        // With a module declaration in sight, the compiler would not look at the class path.
        return directory == null || Files.exists(directory.resolve("module-info.java"))
                ? List.of()
                : List.of(directory);
    }

    /** The first class if it declares a main method, else the one named as the file, else any that declares one. */
    private static String mainClass(CompilationUnitTree unit, Path file) throws LaunchException {
        String chosen = null;
        boolean first = true;
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                String name = type.getSimpleName().toString();
                boolean inherits = type.getExtendsClause() != null
                        || !type.getImplementsClause().isEmpty();
                if ((first && declaresMain(type))
                        || (file.endsWith(name + ".java") && (inherits || declaresMain(type)))) {
                    return name;
                }
                if (chosen == null && declaresMain(type)) {
                    chosen = name;
                }
                first = false;
            }
        }
        if (chosen == null) {
            throw new LaunchException(
                    LaunchException.FAILURE, file + " has no main method. Name the file that starts the program.");
        }
        return chosen;
    }

    private static boolean declaresMain(ClassTree type) {
        for (Tree member : type.getMembers()) {
            if (member instanceof MethodTree method && method.getName().contentEquals("main")) {
                return true;
            }
        }
        return false;
    }

    /** The file that was named, whose public class may have any name. */
    private static final class MainSource extends SimpleJavaFileObject {
        private final Path file;

        MainSource(Path file) {
            super(file.toUri(), Kind.SOURCE);
            this.file = file;
        }

        @Override
        public String getName() {
            return file.toString();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            return new String(Files.readAllBytes(file), UTF_8);
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }
}
