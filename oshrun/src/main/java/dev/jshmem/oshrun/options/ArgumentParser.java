package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.mca.TextFile;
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
    private static final String DIAGNOSIS_CLASS = "dev.jshmem.tools.diagnosis.Diagnosis";

    private final Deque<String> rest = new ArrayDeque<>();
    private final Set<Option> given = new HashSet<>();
    private final Map<String, String> tuned = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final List<String> exported = new ArrayList<>();
    private final List<ProgramSpec> parts = new ArrayList<>();
    private final HostOptions hosts = new HostOptions();
    private final PlacementOptions placement = new PlacementOptions();
    private final List<String> openMpiWords = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private DebugSpec debugging = DebugSpec.NONE;
    private @Nullable String launcher;
    private String appfile = "";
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
        return parse(arguments, Map.of());
    }

    /** The same, with the defaults for mapping and binding that an environment has. */
    public static JobSpec parse(List<String> arguments, Map<String, String> inherited) throws LaunchException {
        return new ArgumentParser(arguments).takeJob(inherited);
    }

    private JobSpec takeJob(Map<String, String> inherited) throws LaunchException {
        do {
            parts.add(takePart(new PartBuilder(parts.isEmpty())));
        } while (rest.poll() != null);
        if (given.contains(Option.APP)) {
            takeAppfile();
        }
        if (!given.contains(Option.HELP) && !given.contains(Option.VERSION)) {
            checkParts();
        }
        tuned.putAll(environment);
        leaveBtlToUcx(tuned);
        PlacementParameters.apply(placement, tuned, inherited, notes);
        return new JobSpec(
                given,
                parts,
                tuned,
                exported,
                hosts,
                launcher,
                openMpiWords,
                placement.mapping(),
                placement.binding(),
                debugging,
                outputDirectory,
                controller,
                controllerWaitSeconds,
                stdin,
                notes);
    }

    /**
     * A script that chooses UCX for Open MPI turns that library's other transports off. Such a list then counts as
     * inherited from Open MPI, so that the job runs whatever it leaves.
     */
    private static void leaveBtlToUcx(Map<String, String> variables) {
        String btl = Parameters.ENVIRONMENT_PREFIX + Parameter.BTL.key();
        String list = variables.getOrDefault(btl, "");
        if (list.startsWith("^")
                && ("ucx".equals(variables.get(Parameters.ENVIRONMENT_PREFIX + "pml"))
                        || "ucx".equals(variables.get(Parameters.ENVIRONMENT_PREFIX + "spml")))) {
            variables
                    .keySet()
                    .removeAll(
                            Parameters.variablesFor(Parameter.BTL.key(), list).keySet());
            variables.put(btl, list);
        }
    }

    private void takeAppfile() throws LaunchException {
        if (parts.size() > 1 || !parts.removeFirst().isBlank()) {
            throw LaunchException.usage("with --app, the programs and their -np, --wdir, -cp and JVM options go in "
                    + appfile + ", and not on the command line.");
        }
        String path = appfile;
        try {
            List<TextFile.Line> lines = TextFile.read(path, "appfile");
            for (TextFile.Line line : lines) {
                takeLine(line, lines.size() > 1);
            }
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
        if (parts.isEmpty()) {
            throw LaunchException.usage(path + " names no program. Write one on each line, as in: -np 2 App.java.");
        }
    }

    private void takeLine(TextFile.Line line, boolean oneOfSeveral) {
        rest.addAll(LineWords.of(line));
        appfile = "";
        try {
            parts.add(takePart(new PartBuilder(false)));
        } catch (LaunchException e) {
            throw line.refuse(e.withoutHint());
        }
        if (!appfile.isEmpty()) {
            throw line.refuse("an appfile cannot name another.");
        } else if (!rest.isEmpty()) {
            throw line.refuse(
                    "write one program on each line. If the colon is an argument, put -- before the program.");
        } else if (parts.getLast().words().isEmpty()
                || (oneOfSeveral && parts.getLast().pes().isEmpty())) {
            throw line.refuse("each line needs its -np and a program, as in: -np 2 App.java.");
        }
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
    private ProgramSpec takePart(PartBuilder part) throws LaunchException {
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
        if (given.contains(Option.DIAGNOSE)) {
            if (!part.words.isEmpty() || !part.first) {
                throw LaunchException.usage("--diagnose runs a program of its own. Leave yours out.");
            }
            part.classPath = "";
            part.words.add(DIAGNOSIS_CLASS);
        }
        return part.build();
    }

    private void takeWord(String word, PartBuilder part) throws LaunchException {
        int equals = word.indexOf('=');
        option = equals < 0 ? word : word.substring(0, equals);
        attached = equals < 0 ? null : word.substring(equals + 1);
        // With one dash, -verbose is the JVM's.
        Option known = option.equals("-verbose") ? null : Option.named(option);
        if (known != null) {
            take(known, part);
            given.add(known);
        } else if (JvmOptions.takesValue(option)) {
            part.jvmOptions.add(option + "=" + value("a value"));
        } else if (JvmOptions.isComplete(word)) {
            part.jvmOptions.add(word);
            return;
        } else {
            takeOther();
        }
        if (attached != null) {
            throw LaunchException.usage(option + " takes no value, so leave out '=" + attached + "'.");
        }
    }

    private void take(Option known, PartBuilder part) throws LaunchException {
        HostOptions itsHosts = part.first ? hosts : part.hosts;
        switch (known) {
            case NP ->
                part.pes = OptionalInt.of(Numbers.ofOption(option, value("a number of PEs"), 1, JobSpec.MAX_PES));
            case MCA -> setParameter(value("a name and a value"), value("a name and a value"));
            case TUNE -> tuned.putAll(TuneFile.read(text("a file")));
            case X -> export(value("a variable"), part);
            case WDIR -> part.directory = new File(text("a directory")).getAbsoluteFile();
            case CP -> part.classPath = value("a class path");
            case JAR -> part.jar = true;
            case APP -> {
                if (!appfile.isEmpty()) {
                    throw LaunchException.usage("give --app once, with all the programs in one file.");
                }
                appfile = text("a file");
            }
            case HOST -> itsHosts.list().addList(value("a list of hosts"), "--host");
            case HOSTFILE -> itsHosts.file().addFile(value("a file"));
            case LAUNCHER -> launcher = value("a launcher's name or path");
            case MAP_BY, RANK_BY, BIND_TO -> place(known, part, text("a unit, such as socket or core,"));
            case NPERNODE, PPN, CPUS_PER_PROC -> place(known, part, text("a number"));
            case RANKFILE -> place(known, part, text("a file"));
            case CPU_SET -> place(known, part, text("a list of cores"));
            case NOLOCAL, OVERSUBSCRIBE, NOOVERSUBSCRIBE, USE_HWTHREAD_CPUS -> placement.take(known, "");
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

    private void place(Option known, PartBuilder part, String value) throws LaunchException {
        String earlier = placement.lastValue(known);
        if (!part.first && earlier != null && !earlier.equals(value)) {
            notes.add(known + " is for all programs, so '" + value + "' counts and not '" + earlier
                    + "'. Use a rankfile" + " to place each in its own way.");
        }
        placement.take(known, value);
    }

    /** Takes one of mpirun's other options. */
    private void takeOther() throws LaunchException {
        String name = Option.withoutDashes(option);
        OtherOptions.Rule rule = name.contains(":") ? null : OtherOptions.named(name);
        if (rule == null) {
            throw LaunchException.usage("there is no option '" + option + "'." + Option.suggestion(option));
        }
        List<String> values = new ArrayList<>();
        while (values.size() < rule.values()) {
            values.add(value(rule.values() == 1 ? "a value" : "a name and a value"));
        }
        switch (rule.treatment()) {
            case SYNONYM -> readNext(rule.rewrite(values));
            case LIST -> readNext(OtherOptions.rewriteList(name, values.getFirst()));
            case FOR_OPEN_MPI -> {
                openMpiWords.add((name.length() == 1 ? "-" : "--") + name);
                openMpiWords.addAll(values);
            }
            case REFUSED -> throw LaunchException.usage(option + " is not offered: " + rule.text() + ".");
        }
    }

    private void readNext(List<String> words) {
        words.reversed().forEach(rest::addFirst);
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
            (part.first ? environment : part.environment).put(sides[0], sides[1]);
        }
        if (!pattern && (sides.length == 1 || part.first)) {
            exported.add(sides[0]);
        }
    }

    private void setParameter(String name, String value) throws LaunchException {
        if (!isWord(name)) {
            throw LaunchException.usage("'" + name + "' is no parameter name. Write --mca NAME VALUE.");
        }
        if (name.equals("mca_base_env_list")) { // Open MPI's other way to say -x
            for (String assignment : value.split(";", -1)) {
                readNext(assignment.isEmpty() ? List.of() : List.of("-x", assignment));
            }
        } else {
            environment.putAll(Parameters.variablesFor(name, value));
        }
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
        /** Whether it is the first of the command line, whose hosts and variables are for all. */
        final boolean first;

        final HostOptions hosts = new HostOptions();
        final Map<String, String> environment = new LinkedHashMap<>();
        final List<String> jvmOptions = new ArrayList<>();
        final List<String> words = new ArrayList<>();
        OptionalInt pes = OptionalInt.empty();

        @Nullable
        File directory;

        @Nullable
        String classPath;

        boolean jar;

        PartBuilder(boolean first) {
            this.first = first;
        }

        ProgramSpec build() {
            return new ProgramSpec(pes, hosts, environment, directory, jvmOptions, classPath, jar, words);
        }
    }
}
