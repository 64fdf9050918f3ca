package dev.jshmem.mca;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Collects what each source of parameters says, in the order of precedence that docs/parameters.md gives. */
final class Sources {
    /** Followed by a name: says "ORIGIN=VALUE", where oshrun has set Open MPI's variable for that name. */
    static final String GIVEN_PREFIX = "JSHMEM_GIVEN_";

    /** The ORIGIN of an option. It is one word, so that a dry run needs no quotes for it. */
    static final String COMMAND_LINE = "oshrun";

    /** What Open MPI calls the standard's SHMEM_SYMMETRIC_SIZE. */
    static final String HEAP_VARIABLE = "SHMEM_SYMMETRIC_HEAP_SIZE";

    private static final String USER_FILE = "/.jshmem/mca-params.conf";
    private static final String INSTALLATION_FILE = "/etc/jshmem-mca-params.conf";
    private static final String OPEN_MPI_FILE = "/.openmpi/mca-params.conf";

    /** Each maps names to settings. The strongest is first. */
    final List<Map<String, Setting>> all = new ArrayList<>();

    /** Settings of JShmem's own sources under names that only Open MPI has. */
    final List<Setting> foreign = new ArrayList<>();

    /** The user's file for Open MPI, which is not obeyed. Null once the user has a file for JShmem. */
    @Nullable
    String openMpiFile;

    Sources(Map<String, String> overrides, Properties properties, Map<String, String> environment) {
        addOverrides(overrides);
        addProperties(properties);
        addPrefixedVariables(environment);
        addStandardVariables(environment);
        addFiles(environment, properties.getProperty("jshmem.home"));
    }

    private Map<String, Setting> next() {
        all.add(new HashMap<>());
        return all.getLast();
    }

    private void addOverrides(Map<String, String> overrides) {
        Map<String, Setting> source = next();
        for (Map.Entry<String, String> override : overrides.entrySet()) {
            String name = override.getKey();
            if (!Parameters.isKnown(name)) {
                throw new IllegalArgumentException(Parameters.unknown(name));
            }
            source.put(name, new Setting(name, override.getValue(), "the map of Shmem.run", false));
        }
    }

    /** The program may have properties of its own that start like ours, so unknown ones pass. */
    private void addProperties(Properties properties) {
        Map<String, Setting> source = next();
        for (String property : properties.stringPropertyNames()) {
            String value = properties.getProperty(property);
            if (property.startsWith(Parameters.PROPERTY_PREFIX) && value != null) {
                String name = property.substring(Parameters.PROPERTY_PREFIX.length());
                source.put(name, new Setting(name, value, "-D".concat(property), false));
            }
        }
    }

    private void addPrefixedVariables(Map<String, String> environment) {
        Map<String, Setting> given = next();
        Map<String, Setting> own = next();
        Map<String, Setting> openMpis = next();
        for (Map.Entry<String, String> entry : environment.entrySet()) {
            String variable = entry.getKey();
            String value = entry.getValue();
            if (variable.startsWith(Parameters.OWN_PREFIX)) {
                addOwn(own, new Setting(variable.substring(Parameters.OWN_PREFIX.length()), value, variable, false));
            } else if (variable.startsWith(Parameters.ENVIRONMENT_PREFIX)) {
                String name = variable.substring(Parameters.ENVIRONMENT_PREFIX.length());
                String mark = environment.getOrDefault(GIVEN_PREFIX.concat(name), "");
                // If the two differ, a script around the PE has set the variable since.
                if (mark.endsWith("=".concat(value))) {
                    String origin = mark.substring(0, mark.length() - value.length() - 1);
                    origin = origin.equals(COMMAND_LINE) ? "oshrun's command line" : origin;
                    given.put(name, new Setting(name, value, origin, false));
                } else {
                    openMpis.put(name, new Setting(name, value, variable, !OpenMpiNames.isOursAlone(name)));
                }
            }
        }
    }

    private void addStandardVariables(Map<String, String> environment) {
        Map<String, Setting> source = next();
        for (Parameter parameter : Parameter.values()) {
            for (String variable : parameter.standardVariables()) {
                String value = environment.get(variable);
                if (value != null) {
                    // The standard turns its switches on by any value at all, even 0.
                    String meant = parameter.type() == Parameter.Type.FLAG ? "1" : value;
                    source.putIfAbsent(parameter.key(), new Setting(variable, meant, variable, false));
                }
            }
        }
        addOpenMpiVariable(source, Parameter.SYMMETRIC_SIZE, HEAP_VARIABLE, environment);
        addOpenMpiVariable(source, Parameter.JOB_TIMEOUT, "MPIEXEC_TIMEOUT", environment);
    }

    private static void addOpenMpiVariable(
            Map<String, Setting> source, Parameter parameter, String variable, Map<String, String> environment) {
        String value = environment.get(variable);
        if (value != null) {
            source.putIfAbsent(parameter.key(), new Setting(variable, value, variable, true));
        }
    }

    private void addFiles(Map<String, String> environment, @Nullable String installation) {
        String named = environment.getOrDefault(Parameters.FILES_VARIABLE, "");
        if (named.equals("off")) {
            return;
        }
        for (String path : named.replace(',', ':').split(":", -1)) {
            if (!path.isBlank()) {
                addFile(path.strip(), Parameters.FILES_VARIABLE + " file");
            }
        }
        String home = environment.get("HOME");
        if (home != null && !addIfPresent(home.concat(USER_FILE))) {
            openMpiFile = home.concat(OPEN_MPI_FILE);
        }
        if (installation != null) {
            addIfPresent(installation.concat(INSTALLATION_FILE));
        }
    }

    private boolean addIfPresent(String path) {
        boolean present = new File(path).exists();
        if (present) {
            addFile(path, "parameter file");
        }
        return present;
    }

    private void addFile(String path, String kind) {
        Map<String, Setting> source = next();
        for (TextFile.Line line : TextFile.read(path, kind)) {
            Assignment assignment = Assignment.of(line);
            Parameters.check(line, assignment.name(), assignment.value()); // even if a stronger source hides it
            addOwn(source, new Setting(assignment.name(), assignment.value(), line.place(), false));
        }
    }

    /** Only JShmem reads such a source, so an unknown name in it is a mistake. */
    private void addOwn(Map<String, Setting> source, Setting setting) {
        if (Parameters.isKnown(setting.name())) {
            source.put(setting.name(), setting);
        } else if (OpenMpiNames.isForeign(setting.name())) {
            foreign.add(setting);
        } else {
            throw setting.refuse(Parameters.unknown(setting.name()));
        }
    }
}
