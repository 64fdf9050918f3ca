package dev.jshmem.mca;

import java.io.File;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The values of the parameters in one PE, each from the strongest of the {@link Sources} that gives one. */
public final class Parameters {
    /** Of Open MPI's variables, which a site may have set with no thought of JShmem. */
    public static final String ENVIRONMENT_PREFIX = "OMPI_MCA_";

    /** Of JShmem's own variables, which win over Open MPI's. */
    public static final String OWN_PREFIX = "JSHMEM_MCA_";

    public static final String PROPERTY_PREFIX = "shmem.";

    /** Names further parameter files, or is {@code off} for none at all. */
    public static final String FILES_VARIABLE = "JSHMEM_PARAM_FILES";

    private final Sources sources;
    private final Map<Parameter, String> values = new EnumMap<>(Parameter.class);
    private final Map<Parameter, Setting> settings = new EnumMap<>(Parameter.class);

    /** For a parameter, the strongest inherited setting that cannot be followed. */
    private final Map<Parameter, Setting> ignored = new EnumMap<>(Parameter.class);

    private final List<String> notes = new ArrayList<>();

    /** The parameters whose preferences this host cannot follow, each with the reason. */
    private final Map<Parameter, String> obstacles;

    private Parameters(Sources sources, Map<Parameter, String> obstacles) {
        this.sources = sources;
        this.obstacles = obstacles;
        for (Map<String, Setting> source : sources.all) {
            if (!source.isEmpty()) {
                for (Parameter parameter : Parameter.values()) {
                    offer(parameter, source);
                }
            }
        }
    }

    /**
     * Reads this process's properties, environment and parameter files under the given overrides.
     *
     * @throws IllegalArgumentException if a name or a value that was meant for JShmem is wrong
     */
    public static Parameters resolve(Map<String, String> overrides) {
        return resolve(overrides, System.getProperties(), System.getenv());
    }

    /** As {@link #resolve(Map)}, from the given sources. They also say where the files are. */
    public static Parameters resolve(
            Map<String, String> overrides, Properties properties, Map<String, String> environment) {
        return new Parameters(new Sources(overrides, properties, environment), Map.of());
    }

    /**
     * The variables by which an option of oshrun, such as {@code --mca name value}, reaches the PEs and Open MPI's
     * launcher. They win over both prefixes, and a bad value in them is refused.
     */
    public static Map<String, String> variablesFor(String name, String value) {
        return variablesFor(name, value, Sources.COMMAND_LINE);
    }

    /** The same for a value that oshrun found in {@code origin}. */
    public static Map<String, String> variablesFor(String name, String value, String origin) {
        Map<String, String> variables = new TreeMap<>();
        variables.put(ENVIRONMENT_PREFIX + name, value);
        if (isKnown(name)) {
            variables.put(Sources.GIVEN_PREFIX + name, origin + "=" + value);
        }
        return variables;
    }

    /** Whether it is a parameter's key or one of its {@link Parameter#equivalents()}. */
    public static boolean isKnown(String name) {
        return OpenMpiNames.parameterOf(name) != null;
    }

    /** Whether a name that is not known looks like one of Open MPI's, and not like a slip in one of JShmem's. */
    public static boolean isForeign(String name) {
        return OpenMpiNames.isForeign(name);
    }

    /** Throws the refusal of a file's line if the name that it gives is mistyped, or the value is malformed. */
    public static void check(TextFile.Line line, String name, String value) {
        Setting setting = new Setting(name, value, line.place(), false);
        Parameter parameter = OpenMpiNames.parameterOf(name);
        if (parameter == null && !isForeign(name)) {
            throw line.refuse(unknown(name));
        } else if (parameter != null) {
            try {
                valueOf(parameter, setting, List.of(Map.of(name, setting)));
            } catch (IllegalArgumentException e) {
                throw line.refuse(e.getMessage() + ".");
            }
        }
    }

    /** The refusal of a name that no parameter has. */
    public static String unknown(String key) {
        return "there is no parameter " + TextFile.quoted(key) + "." + Spelling.suggestion(key, Parameter.keys())
                + " oshmem_info lists them.";
    }

    /** Whether any source gave a value. */
    public boolean isSet(Parameter parameter) {
        return values.containsKey(parameter);
    }

    /**
     * Whether the value is only a preference, because it came from Open MPI's variable or under Open MPI's name. Where
     * it cannot be followed, the job goes on with a note.
     */
    public boolean isPreference(Parameter parameter) {
        Setting setting = settings.get(parameter);
        return setting != null && setting.isPreferenceFor(parameter);
    }

    /** The same without any preference for this parameter, and with a note that ends in {@code reason}. */
    public Parameters ignoring(Parameter parameter, String reason) {
        Map<Parameter, String> more = new EnumMap<>(Parameter.class);
        more.putAll(obstacles);
        more.put(parameter, reason);
        return new Parameters(sources, more);
    }

    /** Where the value came from, such as a variable's name, or a file and a line. */
    public String origin(Parameter parameter) {
        Setting setting = settings.get(parameter);
        if (setting == null) {
            return "the default";
        }
        boolean renamed =
                !setting.name().equals(parameter.key()) && !setting.origin().endsWith(setting.name());
        return renamed ? setting.name() + " in " + setting.origin() : setting.origin();
    }

    /** The start of a message about a value, as the user gave it: {@code OMPI_MCA_btl is 'tcp'}. */
    public String statement(Parameter parameter) {
        Setting setting = settings.get(parameter);
        return setting == null ? parameter.key() + " is '" + text(parameter) + "'" : setting.statement();
    }

    public String text(Parameter parameter) {
        return values.getOrDefault(parameter, parameter.defaultValue());
    }

    /** A new list of the entries between the commas, stripped, without the blank ones. */
    public List<String> list(Parameter parameter) {
        List<String> entries = new ArrayList<>();
        for (String entry : text(parameter).split(",", -1)) {
            if (!entry.isBlank()) {
                entries.add(entry.strip());
            }
        }
        return entries;
    }

    public boolean flag(Parameter parameter) {
        return parseFlag(text(parameter));
    }

    public long number(Parameter parameter) {
        return parseNumber(text(parameter));
    }

    public long size(Parameter parameter) {
        return Sizes.parse(text(parameter));
    }

    /** A new list of sentences on the settings that are not followed, for one PE of the job to print. */
    public List<String> notes() {
        List<String> all = new ArrayList<>(notes);
        if (!sources.foreign.isEmpty()) {
            Set<String> names = new TreeSet<>();
            for (Setting setting : sources.foreign) {
                names.add(setting.name() + " (" + setting.origin() + ")");
            }
            all.add("ignoring Open MPI's parameters, which mean nothing here: " + String.join(", ", names) + ".");
        }
        String file = sources.openMpiFile;
        if (file != null && new File(file).isFile()) {
            all.addAll(OpenMpiFile.notes(file, this));
        }
        return all;
    }

    /** Those of the notes that come of {@link #ignoring}, and so may hold on one host and not on another. */
    public List<String> notesOfThisHost() {
        List<String> own = new ArrayList<>();
        for (Map.Entry<Parameter, String> obstacle : obstacles.entrySet()) {
            Setting setting = ignored.get(obstacle.getKey());
            if (setting != null) {
                own.add(ignoredNote(setting, obstacle.getValue()));
            }
        }
        return own;
    }

    /** Every parameter with its value, origin and meaning, for people. */
    public String describe() {
        return describe(List.of(Parameter.values()));
    }

    /** The same for some. */
    public String describe(List<Parameter> chosen) {
        StringBuilder text = new StringBuilder();
        for (Parameter parameter : chosen) {
            text.append(parameter.key() + " = " + valueAndOrigin(parameter) + "\n    " + parameter.meaning());
            if (!parameter.otherNames().isEmpty()) {
                text.append(" Also " + String.join(", ", parameter.otherNames()) + ".");
            }
            text.append('\n');
        }
        return text.toString();
    }

    private String valueAndOrigin(Parameter parameter) {
        Setting unused = ignored.get(parameter);
        if (unused != null && !isSet(parameter)) {
            return unused.value() + "    from " + unused.origin() + ", and ignored";
        }
        String value = text(parameter).isEmpty() ? "(unset)" : text(parameter);
        return value + (isSet(parameter) ? "    from " + origin(parameter) : "    by default");
    }

    /** Takes what a source says of a parameter, unless a stronger one has set it. */
    private void offer(Parameter parameter, Map<String, Setting> source) {
        Setting setting = source.get(parameter.key());
        for (String name : parameter.equivalents()) {
            setting = setting == null ? source.get(name) : setting;
        }
        if (setting == null || isSet(parameter)) {
            return;
        }
        String obstacle = obstacles.get(parameter);
        if (obstacle != null && setting.isPreferenceFor(parameter)) {
            if (OpenMpiNames.excludesMechanisms(setting)) {
                // To ignore it would bring back the mechanism that it leaves out.
                values.put(parameter, "none");
                settings.put(parameter, setting);
            } else {
                ignore(parameter, setting, obstacle);
            }
            return;
        }
        try {
            values.put(parameter, valueOf(parameter, setting, sources.all));
            settings.put(parameter, setting);
        } catch (IllegalArgumentException e) {
            if (!setting.inherited()) {
                throw setting.refuse(e.getMessage() + ".");
            }
            ignore(parameter, setting, e.getMessage() + ".");
        }
    }

    private void ignore(Parameter parameter, Setting setting, String reason) {
        if (ignored.putIfAbsent(parameter, setting) == null) {
            notes.add(ignoredNote(setting, reason));
        }
    }

    private static String ignoredNote(Setting setting, String reason) {
        return setting.statement() + ", which is ignored: " + reason;
    }

    /** Throws {@link IllegalArgumentException} with advice if the setting cannot be followed. */
    private static String valueOf(Parameter parameter, Setting setting, List<Map<String, Setting>> sources) {
        boolean translated = setting.inherited() || !setting.name().equals(parameter.key());
        String text = translated
                ? OpenMpiNames.translate(setting, sources)
                : setting.value().strip();
        switch (parameter.type()) {
            case FLAG -> parseFlag(text);
            case NUMBER -> parseNumber(text);
            case SIZE -> Sizes.parse(text);
            case TEXT -> {}
        }
        return text;
    }

    private static boolean parseFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "1", "true", "yes", "on" -> true;
            case "0", "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("write 1 or 0");
        };
    }

    private static long parseNumber(String text) {
        try {
            long number = Long.parseLong(text);
            if (number >= 0) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, like a negative number.
        }
        throw new IllegalArgumentException("write a whole number, 0 or more");
    }
}
