package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Numbers;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns oshrun's arguments into a {@link JobSpec}. It is written by hand because picocli would double the time of a launch. */
public final class ArgumentParser {
    private static final String SEPARATOR = ":";

    private final Deque<String> rest = new ArrayDeque<>();
    private final Set<Option> given = new HashSet<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final List<String> exported = new ArrayList<>();
    private final List<ProgramSpec> parts = new ArrayList<>();
    private final List<Host> hosts = new ArrayList<>();
    private BindingSpec binding = BindingSpec.DEFAULT;
    private DebugSpec debugging = DebugSpec.NONE;
    private @Nullable String launcher;
    private String outputDirectory = "";
    private String controller = "";
    private int controllerWaitSeconds = 3;
    private int stdin;

    /** The option that is being read, and what followed its equals sign, until that is taken. */
    private String option = "";

    private @Nullable String attached;

    private ArgumentParser(List<String> arguments) {
        for (String argument : arguments) {
            rest.add(argument);
        }
    }

    /** Options end at the program: all that follows is the program's own, up to a colon. */
    public static JobSpec parse(List<String> arguments) throws LaunchException {
        return new ArgumentParser(arguments).takeJob();
    }

    private JobSpec takeJob() throws LaunchException {
        do {
            parts.add(takePart());
        } while (rest.poll() != null);
        if (!given.contains(Option.HELP) && !given.contains(Option.VERSION)) {
            checkParts();
        }
        return new JobSpec(
                given,
                parts,
                environment,
                exported,
                hosts,
                launcher,
                binding,
                debugging,
                outputDirectory,
                controller,
                controllerWaitSeconds,
                stdin);
    }

    private void checkParts() throws LaunchException {
        for (ProgramSpec part : parts) {
            if (parts.size() > 1 && (part.words().isEmpty() || part.pes().isEmpty())) {
                throw LaunchException.usage("each program around a ':' needs its own -np, as in: -np 1 A.java : -np 3"
                        + " B.java. If the colon is an argument, put -- before the program.");
            } else if (part.words().isEmpty()) {
                throw LaunchException.usage("name a program to run, as in: oshrun -np 2 App.java.");
            }
        }
    }

    /** Stops before a separator. */
    private ProgramSpec takePart() throws LaunchException {
        PartBuilder part = new PartBuilder();
        boolean literal = false;
        while (!part.jar && !literal && !rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String word = rest.removeFirst();
            literal = word.equals("--");
            if (!literal) {
                takeWord(word, part);
            }
        }
        if (part.jar && "--".equals(rest.peek())) {
            literal = true;
            rest.removeFirst();
        }
        while (!rest.isEmpty() && (literal || !rest.getFirst().equals(SEPARATOR))) {
            part.words.add(rest.removeFirst());
        }
        return part.build();
    }

    private void takeWord(String word, PartBuilder part) throws LaunchException {
        int equals = word.indexOf('=');
        option = equals < 0 ? word : word.substring(0, equals);
        attached = equals < 0 ? null : word.substring(equals + 1);
        Option known = Option.named(option);
        if (known != null) {
            take(known, part);
            given.add(known);
            if (attached != null) {
                throw LaunchException.usage(option + " takes no value, so leave out '=" + attached + "'.");
            }
        } else if (JvmOptions.takesValue(option)) {
            part.jvmOptions.add(option + "=" + value("a value"));
        } else if (JvmOptions.isComplete(word)) {
            part.jvmOptions.add(word);
        } else {
            throw LaunchException.usage("there is no option '" + option + "'." + Option.suggestion(option));
        }
    }

    private void take(Option known, PartBuilder part) throws LaunchException {
        switch (known) {
            case NP ->
                part.pes = OptionalInt.of(Numbers.ofOption(option, value("a number of PEs"), 1, JobSpec.MAX_PES));
            case MCA -> setParameter(value("a name and a value"), value("a name and a value"));
            case X -> export(value("a variable"), part);
            case WDIR -> part.directory = new File(text("a directory")).getAbsoluteFile();
            case CP -> part.classPath = value("a class path");
            case JAR -> part.jar = true;
            case HOST -> HostSyntax.addList(value("a list of hosts"), hostList(Option.HOSTFILE));
            case HOSTFILE -> HostSyntax.addFile(value("a file"), hostList(Option.HOST));
            case LAUNCHER -> launcher = value("a launcher's name or path");
            case BIND_TO -> binding = binding.withBindTo(value("a unit, such as core or none"));
            case MAP_BY -> binding = binding.withMapBy(value("a unit, such as socket"));
            case OUTPUT_FILENAME -> outputDirectory = text("a directory");
            case STDIN -> stdin = reader(value("a PE, all or none"));
            case TIMEOUT -> setParameter(Parameter.JOB_TIMEOUT.key(), Integer.toString(seconds()));
            case CHECK -> setParameter(Parameter.CHECK.key(), "1");
            case PROFILE -> profile();
            case DEBUG -> debugging = debugging.withPes(value("PEs, such as 0,2-3 or all,"));
            case DEBUG_PORT ->
                debugging = debugging.withFirstPort(Numbers.ofOption(option, value("a port"), 1, DebugSpec.MAX_PORT));
            case CONTROLLER -> controller = text("a command");
            case CONTROLLER_WAIT -> controllerWaitSeconds = seconds();
            default -> {} // a switch, for which being given is all
        }
    }

    /** Open MPI reads both options together as a filter, and adding them up would surprise its users. */
    private List<Host> hostList(Option other) throws LaunchException {
        if (given.contains(other)) {
            throw LaunchException.usage("give --host or --hostfile, not both.");
        } else if (!parts.isEmpty()) {
            throw LaunchException.usage(
                    "give " + option + " before the first program. The programs fill the job's slots in order.");
        }
        return hosts;
    }

    private void profile() throws LaunchException {
        setParameter(Parameter.PROFILE.key(), "1");
        if (attached != null) {
            setParameter(Parameter.PROFILE_OUTPUT.key(), text("a path"));
        }
    }

    /** As in Open MPI, what stands before the first program is for all. Without a value, it is inherited anyway. */
    private void export(String assignment, PartBuilder part) throws LaunchException {
        String[] sides = assignment.split("=", 2);
        boolean pattern = sides.length == 1 && assignment.endsWith("*");
        if (!pattern && (!isWord(sides[0]) || Character.isDigit(sides[0].charAt(0)))) {
            throw LaunchException.usage("'" + sides[0] + "' is no variable's name. Write -x NAME or -x NAME=VALUE.");
        }
        if (sides.length == 2) {
            (parts.isEmpty() ? environment : part.environment).put(sides[0], sides[1]);
        }
        if (!pattern && (sides.length == 1 || parts.isEmpty())) {
            exported.add(sides[0]);
        }
    }

    private void setParameter(String name, String value) throws LaunchException {
        if (!isWord(name)) {
            throw LaunchException.usage("'" + name + "' is no parameter name. Write --mca NAME VALUE.");
        }
        environment.putAll(Parameters.variablesFor(name, value));
    }

    private int reader(String text) throws LaunchException {
        return switch (text) {
            case "none" -> JobSpec.STDIN_NONE;
            case "all" -> JobSpec.STDIN_ALL;
            default -> Numbers.ofOption(option + ", unless it is all or none,", text, 0, JobSpec.MAX_PES - 1);
        };
    }

    private int seconds() throws LaunchException {
        return Numbers.ofOption(option, value("a number of seconds"), 0, Integer.MAX_VALUE);
    }

    private String value(String what) throws LaunchException {
        String value = attached != null ? attached : rest.poll();
        attached = null;
        if (value == null) {
            throw LaunchException.usage(option + " needs " + what + " after it.");
        }
        return value;
    }

    /** A value that must not be blank. */
    private String text(String what) throws LaunchException {
        String value = value(what);
        if (value.isBlank()) {
            throw LaunchException.usage(option + " needs " + what + " after it.");
        }
        return value;
    }

    private static boolean isWord(String name) {
        boolean wellFormed = !name.isEmpty();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            wellFormed &= c == '_' || (c < 128 && Character.isLetterOrDigit(c));
        }
        return wellFormed;
    }

    /** The program that is being read. */
    private static final class PartBuilder {
        final Map<String, String> environment = new LinkedHashMap<>();
        final List<String> jvmOptions = new ArrayList<>();
        final List<String> words = new ArrayList<>();
        OptionalInt pes = OptionalInt.empty();

        @Nullable
        File directory;

        @Nullable
        String classPath;

        boolean jar;

        ProgramSpec build() {
            return new ProgramSpec(pes, environment, directory, jvmOptions, classPath, jar, words);
        }
    }
}
