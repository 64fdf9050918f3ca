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
import java.lang.module.ModuleFinder;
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

/** Compiles a source file together with the sources that it uses, by the rules of {@code java File.java}. */
final class SourceCompiler {
    private static final String VECTOR_API = "jdk.incubator.vector";

    /** @param repeatable false if an input was touched meanwhile, or if a job that took it from a cache would miss a message */
    record Outcome(CompiledProgram program, boolean repeatable) {}

    private SourceCompiler() {}

    static Outcome compile(Path file, String classPath, List<String> given) throws LaunchException, IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<String> options = new ArrayList<>(given);
        options.addAll(List.of("-cp", classPath));
        if (ModuleFinder.ofSystem().find(VECTOR_API).isPresent()) {
            options.add("--add-modules=" + VECTOR_API);
        }
        List<JavaFileObject> source = List.of(new MainSource(file));
        DiagnosticCollector<JavaFileObject> unreadable = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(unreadable, null, UTF_8)) {
            InputRecorder recorder = new InputRecorder(files);
            recorder.record(file.toFile());
            for (String entry : classPath.split(":", -1)) { // as given, since the compiler drops two links to one place
                recorder.record(new File(entry));
            }
            // The package decides where other sources lie, so it is read first. Errors show in the second pass.
            JavacTask parser = (JavacTask) compiler.getTask(Writer.nullWriter(), files, null, options, null, source);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packageName = Objects.toString(unit.getPackageName(), "");
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, sourcePath(file, packageName, recorder));

            ClassCollector classes = new ClassCollector(recorder);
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
            CompiledProgram program = new CompiledProgram(
                    classes.toJar(),
                    packageName.isEmpty() ? mainClass : packageName + "." + mainClass,
                    // Only if need be, since the module slows a JVM's start and makes it warn.
                    classes.uses(VECTOR_API) ? List.of("--add-modules=" + VECTOR_API) : List.of(),
                    recorder.inputs());
            return new Outcome(program, unreadable.getDiagnostics().isEmpty() && recorder.areInputsUntouched());
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage("the compiler refuses an option: " + e.getMessage() + ".");
        }
    }

    /** The compiler quotes the program's lines, whose strings may say anything. */
    private static String withoutLiterals(StringWriter messages) {
        return messages.toString().replaceAll("\".*", "");
    }

    /** The root of the file's package tree. A file that lies outside its package's directory stands alone. */
    private static List<Path> sourcePath(Path file, String packageName, InputRecorder recorder) {
        Path directory = file.toAbsolutePath().normalize().getParent();
        if (!packageName.isEmpty()) {
            for (String part : List.of(packageName.split("\\.", -1)).reversed()) {
                directory = directory != null && directory.endsWith(part) ? directory.getParent() : null;
            }
        }
        if (directory == null) {
            return List.of();
        }
        // With a module declaration in sight, the compiler would not look at the class path.
        Path declaration = directory.resolve("module-info.java");
        recorder.record(directory.toFile());
        recorder.record(declaration.toFile());
        return Files.exists(declaration) ? List.of() : List.of(directory);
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
