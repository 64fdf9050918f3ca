package dev.jshmem.oshrun.program;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.MemoryFile;
import dev.jshmem.oshrun.options.ProgramSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The program of a job, as the user gave it.
 *
 * @param name a source file, a main class, a jar or a command
 * @param directory the PEs' working directory, if it is not the launcher's
 */
public record Application(
        List<String> jvmOptions,
        @Nullable String classPath,
        boolean jar,
        String name,
        List<String> arguments,
        @Nullable File directory) {
    public static Application of(ProgramSpec part) {
        List<String> words = part.words();
        return new Application(
                part.jvmOptions(),
                part.classPath(),
                part.jar(),
                words.getFirst(),
                words.subList(1, words.size()),
                part.directory());
    }

    public boolean isJava() {
        return jar || classPath != null || name.endsWith(".java");
    }

    /**
     * Returns what each PE runs, after compiling a source file. Java programs go through oshjava, which alone knows
     * a PE's flags. Whatever can be found wrong now is, so that it is said once.
     *
     * @param shared where compiled classes go if other hosts need them
     * @param variables what is added to the PEs' environment
     */
    public List<String> command(Path home, @Nullable SharedJar shared, Map<String, String> variables)
            throws LaunchException, IOException {
        if (directory != null && !(directory.isDirectory() && directory.canExecute())) {
            throw new LaunchException(
                    LaunchException.FAILURE, "--wdir: there is no directory " + directory + " to enter.");
        }
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(variables);
        List<String> command = new ArrayList<>();
        if (isJava()) {
            command.add(home.resolve("bin/oshjava").toString());
            command.addAll(jvmOptions);
            command.addAll(javaProgram(shared, environment));
        } else {
            command.add(requireCommand(environment));
        }
        command.addAll(arguments);
        return command;
    }

    private List<String> javaProgram(@Nullable SharedJar shared, Map<String, String> environment)
            throws LaunchException, IOException {
        if (jar) {
            if (classPath != null) {
                throw LaunchException.usage("-jar would ignore -cp. Write -cp " + name + ":PATH MainClass.");
            }
            return List.of("-jar", requireFile());
        }
        StringJoiner entries = new StringJoiner(":");
        for (String entry :
                (classPath != null ? classPath : environment.getOrDefault("CLASSPATH", "")).split(":", -1)) {
            entries.add(located(entry));
        }
        String userPath = entries.toString();
        if (!name.endsWith(".java")) {
            return List.of("-cp", userPath, name);
        }
        CompiledProgram compiled =
                SourceProgram.classesOf(Path.of(requireFile()), userPath, jvmOptions, ProgramCache.of(environment));
        String classes =
                shared == null ? MemoryFile.publish("oshrun-classes", compiled.jar()) : shared.write(compiled.jar());
        List<String> words = new ArrayList<>(compiled.jvmOptions());
        words.addAll(List.of("-cp", classes + ":" + (userPath.isEmpty() ? "." : userPath), compiled.mainClass()));
        return words;
    }

    /** A relative path is looked for in the PEs' directory, as by Open MPI, and then in the launcher's. */
    private String located(String path) {
        if (directory == null || path.startsWith("/")) {
            return path;
        }
        File there = new File(directory, path);
        boolean exists = new File(directory, path.endsWith("*") ? path.substring(0, path.length() - 1) : path).exists();
        return exists ? there.getPath() : new File(path).getAbsolutePath();
    }

    private String requireFile() throws LaunchException {
        File file = new File(located(name));
        if (!file.isFile() || !file.canRead()) {
            throw new LaunchException(
                    LaunchException.NOT_FOUND, "there is no readable file " + file.getAbsolutePath() + ".");
        }
        return file.getPath();
    }

    private String requireCommand(Map<String, String> environment) throws LaunchException {
        String command = name.contains("/") ? located(name) : name;
        if (find(command, environment) == null) {
            if (name.endsWith(".jar")) {
                throw LaunchException.usage("to run a jar, write -jar " + name + ".");
            }
            if (name.contains("/") && new File(command).exists()) {
                throw new LaunchException(LaunchException.NOT_EXECUTABLE, name + " is not an executable file.");
            }
            String advice = new File(located(name)).isFile()
                    ? "For the file in this directory, write ./" + name + "."
                    : "If it is a Java class, put -cp PATH before it.";
            throw new LaunchException(LaunchException.NOT_FOUND, "found no command '" + name + "'. " + advice);
        }
        if (!jvmOptions.isEmpty()) {
            throw LaunchException.usage(
                    jvmOptions.getFirst() + " is a JVM option, but '" + name + "' is a command. Give it to that.");
        }
        return command;
    }

    /** Searches as a shell with this environment does, and returns an absolute path. */
    public static @Nullable File find(String command, Map<String, String> environment) {
        if (command.contains("/")) {
            File file = new File(command);
            return file.isFile() && file.canExecute() ? file.getAbsoluteFile() : null;
        }
        for (String directory :
                environment.getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
            File found = find((directory.isEmpty() ? "." : directory) + "/" + command, environment);
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
